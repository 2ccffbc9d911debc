package main

import (
	"encoding/json"
	"log"
	"reflect"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type schema = extensionsv1.JSONSchemaProps

var anyObject = schema{Type: "object", XPreserveUnknownFields: new(true)}

// ownEncodings are the types that are not written as their Go fields.
var ownEncodings = map[reflect.Type]schema{
	reflect.TypeFor[resource.Quantity]():    {XIntOrString: true},
	reflect.TypeFor[intstr.IntOrString]():   {XIntOrString: true},
	reflect.TypeFor[metav1.Duration]():      {Type: "string"},
	reflect.TypeFor[metav1.Time]():          {Type: "string", Format: "date-time"},
	reflect.TypeFor[runtime.RawExtension](): {XPreserveUnknownFields: new(true)},
}

// shootCRD describes the Shoot's Go type. Gardener serves Shoots itself, so it ships no CRD.
func shootCRD() string {
	root := schema{Type: "object", Properties: map[string]schema{
		"spec":   schemaOf(reflect.TypeFor[v1beta1.ShootSpec]()),
		"status": anyObject,
	}}
	text, err := json.Marshal(extensionsv1.CustomResourceDefinition{Spec: extensionsv1.CustomResourceDefinitionSpec{
		Group: v1beta1.GroupName,
		Names: extensionsv1.CustomResourceDefinitionNames{Kind: "Shoot"},
		Versions: []extensionsv1.CustomResourceDefinitionVersion{{
			Name:    v1beta1.SchemeGroupVersion.Version,
			Storage: true,
			Schema:  &extensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root},
		}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	return string(text)
}

func schemaOf(goType reflect.Type) schema {
	if encoding, ok := ownEncodings[goType]; ok {
		return encoding
	}
	switch goType.Kind() {
	case reflect.Pointer:
		return schemaOf(goType.Elem())
	case reflect.Slice:
		return schema{Type: "array", Items: &extensionsv1.JSONSchemaPropsOrArray{Schema: new(schemaOf(goType.Elem()))}}
	case reflect.Map:
		return schema{Type: "object", AdditionalProperties: &extensionsv1.JSONSchemaPropsOrBool{Schema: new(schemaOf(goType.Elem()))}}
	case reflect.Struct:
		return structSchema(goType)
	case reflect.String:
		return schema{Type: "string"}
	case reflect.Bool:
		return schema{Type: "boolean"}
	case reflect.Float32, reflect.Float64:
		return schema{Type: "number"}
	default:
		return schema{Type: "integer"}
	}
}

func structSchema(goType reflect.Type) schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for _, field := range reflect.VisibleFields(goType) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		object.Properties[name] = schemaOf(field.Type)
		if options == "" {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

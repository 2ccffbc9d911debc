package main

import (
	"context"
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kinds "k8s.io/apimachinery/pkg/runtime/schema"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

type schema = extensionsv1.JSONSchemaProps

// server does to one kind what the API server does with its CRD, by the API server's own code.
type server struct {
	schema     *schema
	structural *structuralschema.Structural
	shapes     validation.SchemaValidator
	rules      *cel.Validator
}

func newServers(crds []string) (map[kinds.GroupVersionKind]*server, error) {
	servers := map[kinds.GroupVersionKind]*server{}
	for _, text := range crds {
		var crd extensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal([]byte(text), &crd); err != nil {
			return nil, fmt.Errorf("reading a CRD: %w", err)
		}
		for _, version := range crd.Spec.Versions {
			if !version.Storage {
				continue
			}
			served, err := newServer(version.Schema.OpenAPIV3Schema)
			if err != nil {
				return nil, fmt.Errorf("CRD %s: %w", crd.Name, err)
			}
			servers[kinds.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}] = served
		}
	}
	return servers, nil
}

func newServer(root *schema) (*server, error) {
	var internal apiextensions.JSONSchemaProps
	if err := extensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(root, &internal, nil); err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	shapes, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, err
	}
	return &server{root, structural, shapes, cel.NewValidator(structural, true, celconfig.PerCallLimit)}, nil
}

// complete drops unknown fields and fills in defaults. It returns the paths of what it dropped.
func (s *server) complete(object map[string]any) []string {
	options := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	unknown := pruning.PruneWithOptions(object, s.structural, true, options)
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structural)
	defaulting.Default(object, s.structural)
	return unknown
}

// validate checks an update, including the rules on what may change.
func (s *server) validate(object, stored map[string]any) error {
	faults := validation.ValidateCustomResource(nil, object, s.shapes)
	faults = append(faults, listtype.ValidateListSetsAndMaps(nil, s.structural, object)...)
	if len(faults) == 0 {
		faults, _ = s.rules.Validate(context.Background(), nil, s.structural, object, stored, celconfig.RuntimeCELCostBudget)
	}
	return faults.ToAggregate()
}

package main

import (
	"encoding/json"
	"slices"

	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// place is a field that the schema allows, whether or not the base has it.
type place struct {
	field  string
	schema *schema
	// value is nil if the base lacks the field.
	value any
	// path leads to the field or, if the base lacks its parents, to the outermost missing one.
	path []any
	// wrap builds those missing parents around a value. It is nil if none is missing.
	wrap func(any) any
}

func (p place) change(value any) change {
	if p.wrap != nil {
		value = p.wrap(value)
	}
	return change{p.path, value}
}

// inside returns the place of a member, given how to build this place around that member.
func (p place) inside(step any, suffix string, member *schema, value any, around func(any) any) place {
	child := place{field: p.field + suffix, schema: member, value: value, path: p.path}
	if around == nil {
		child.path = append(slices.Clone(p.path), step)
	} else {
		child.wrap = func(inner any) any { return p.change(around(inner)).value }
	}
	return child
}

// walker lists every edit of one base, in an order that depends only on its inputs.
type walker struct {
	plan  *plan
	edits []edit
}

func editsOf(plan *plan, root *schema, object map[string]any) []edit {
	texts := schema{Type: "object", AdditionalProperties: &extensionsv1.JSONSchemaPropsOrBool{Schema: &schema{Type: "string"}}}
	writable := schema{Type: "object", Properties: map[string]schema{
		// A CRD leaves the metadata to the API server.
		"metadata": {Type: "object", Properties: map[string]schema{"labels": texts, "annotations": texts}},
		"spec":     root.Properties["spec"],
	}}
	w := walker{plan: plan}
	w.visitMembers(place{field: "$", schema: &writable, value: object})
	// No update can take away a whole section.
	return slices.DeleteFunc(w.edits, func(e edit) bool { return e.field == "$.metadata" || e.field == "$.spec" })
}

func (w *walker) add(at place, how string, attempts ...any) {
	w.addEdit(at, how, at.wrap != nil, attempts)
}

func (w *walker) addEdit(at place, how string, isRemote bool, attempts []any) {
	added := edit{how: how, field: at.field, isRemote: isRemote}
	for _, value := range attempts {
		added.attempts = append(added.attempts, at.change(value))
	}
	w.edits = append(w.edits, added)
}

func (w *walker) visit(at place) {
	if w.plan.isUnseen(at.field) {
		return
	}
	if at.schema.Type == "" && !at.schema.XIntOrString {
		at.schema = schemaLike(at.value)
	}
	how := "set"
	if at.value != nil {
		how = "change"
		w.add(at, "remove", removal{})
		for _, spelling := range respellings(at.schema, at.value) {
			w.add(at, "respell", spelling)
		}
	}
	w.add(at, "empty", emptyValue(at.schema))
	if at.schema.Default != nil {
		w.add(at, "default", parsed(*at.schema.Default))
	}
	planned := mostExact(w.plan.Values, at.field)
	for _, value := range planned {
		w.addEdit(at, how, false, []any{value})
	}
	for _, choice := range at.schema.Enum {
		w.add(at, how, parsed(choice))
	}
	switch at.schema.Type {
	case "object":
		w.visitMembers(at)
	case "array":
		w.visitItems(at)
	default:
		if len(planned) == 0 && len(at.schema.Enum) == 0 {
			w.add(at, how, otherScalars(at.schema, at.value)...)
		}
	}
}

func (w *walker) visitMembers(at place) {
	object, isPresent := at.value.(map[string]any)
	member := func(key string, memberSchema *schema) place {
		var around func(any) any
		if !isPresent {
			around = func(inner any) any { return with(w.requiredMembers(at.field, at.schema), key, inner) }
		}
		return at.inside(key, "."+key, memberSchema, object[key], around)
	}
	for _, key := range sortedKeys(at.schema.Properties) {
		w.visit(member(key, new(at.schema.Properties[key])))
	}
	if at.schema.AdditionalProperties == nil || at.schema.AdditionalProperties.Schema == nil {
		return
	}
	entry := at.schema.AdditionalProperties.Schema
	for _, key := range sortedKeys(with(object, "example.com/extra", nil)) {
		w.visit(member(key, entry))
	}
	planned := mostExact(w.plan.Entries, at.field)
	for _, key := range sortedKeys(planned) {
		for _, value := range planned[key] {
			w.addEdit(member(key, entry), "set", false, []any{value})
		}
	}
}

func (w *walker) visitItems(at place) {
	items, _ := at.value.([]any)
	itemSchema := at.schema.Items.Schema
	for index, item := range items {
		w.visit(at.inside(index, "[]", itemSchema, item, nil))
	}
	appended := func(item any) any { return append(slices.Clone(items), item) }
	if len(items) > 0 {
		w.add(at, "repeat", appended(items[0]))
	}
	if len(items) > 1 {
		w.add(at, "reorder", slices.Concat(items[1:], items[:1]))
	}
	if !w.plan.isUnseen(at.field + "[]") {
		w.add(at, "set", appended(w.sample(at.field+"[]", itemSchema)))
	}
	w.visit(at.inside(nil, "[]", itemSchema, nil, appended))
}

// sample is the smallest value that the schema is likely to accept.
func (w *walker) sample(field string, of *schema) any {
	planned := mostExact(w.plan.Values, field)
	switch {
	case len(planned) > 0:
		return planned[0]
	case len(of.Enum) > 0:
		return parsed(of.Enum[0])
	case of.Type == "array":
		return []any{w.sample(field+"[]", of.Items.Schema)}
	case of.Type == "object":
		return w.requiredMembers(field, of)
	default:
		return append(otherScalars(of, nil), emptyValue(of))[0]
	}
}

func (w *walker) requiredMembers(field string, of *schema) map[string]any {
	object := map[string]any{}
	for _, key := range of.Required {
		object[key] = w.sample(field+"."+key, new(of.Properties[key]))
	}
	return object
}

// schemaLike describes a value for which the CRD has no schema.
func schemaLike(value any) *schema {
	switch value.(type) {
	case map[string]any:
		return &schema{Type: "object", AdditionalProperties: &extensionsv1.JSONSchemaPropsOrBool{Schema: &schema{}}}
	case []any:
		return &schema{Type: "array", Items: &extensionsv1.JSONSchemaPropsOrArray{Schema: &schema{}}}
	case bool:
		return &schema{Type: "boolean"}
	case int64:
		return &schema{Type: "integer"}
	default:
		return &schema{Type: "string"}
	}
}

func parsed(value extensionsv1.JSON) any {
	return json.RawMessage(value.Raw)
}

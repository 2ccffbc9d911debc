package main

import (
	"encoding/json"
	"slices"

	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// removal stands for "no value" in a change.
type removal struct{}

// change puts a value at a path of map keys and list indexes.
type change struct {
	path  []any
	value any
}

// edit is one thing that a person might do to an object.
type edit struct {
	how   string
	field string
	// attempts are tried in turn until one is accepted, since a schema does not tell every rule.
	attempts []change
	// isRemote marks an edit inside a block that the base lacks. There are too many to try all.
	isRemote bool
}

// apply returns the changed value and leaves the given one as it is. It fails if the path leads
// nowhere, which happens when an earlier change of a combination took its parent away.
func (c change) apply(value any) (any, bool) {
	if len(c.path) == 0 {
		return c.value, true
	}
	rest := change{c.path[1:], c.value}
	switch parent := value.(type) {
	case map[string]any:
		if key, isKey := c.path[0].(string); isKey {
			child, ok := rest.apply(parent[key])
			return with(parent, key, child), ok
		}
	case []any:
		if index, isIndex := c.path[0].(int); isIndex && index < len(parent) {
			child, ok := rest.apply(parent[index])
			if child == (removal{}) {
				return slices.Delete(slices.Clone(parent), index, index+1), ok
			}
			return slices.Replace(slices.Clone(parent), index, index+1, child), ok
		}
	}
	return nil, false
}

// with returns a copy of the map in which the key has the value.
func with(object map[string]any, key string, value any) map[string]any {
	result := map[string]any{key: value}
	for name, member := range object {
		if name != key {
			result[name] = member
		}
	}
	if value == (removal{}) {
		delete(result, key)
	}
	return result
}

// encode cannot fail, since every value here was decoded from JSON or is a plain literal.
func encode(value any) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// decode reads whole numbers as integers, which the API server's validation relies on.
func decode(text []byte) (object map[string]any, err error) {
	err = kubejson.Unmarshal(text, &object)
	return object, err
}

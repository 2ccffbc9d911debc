package main

import (
	"maps"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// plan is what a schema cannot tell about one system. It names a field by the end of its path,
// such as `machine.image.version` or `taints[]`. A whole path starts with `$`.
type plan struct {
	// Sampled is how many edits to record, for each base, inside blocks that the base lacks.
	Sampled int `json:"sampled"`
	// Combined is how many edits of several fields at once to record for each base.
	Combined int `json:"combined"`
	// Unseen are the fields whose effect the oracle cannot see. They are not edited.
	Unseen []string `json:"unseen"`
	// Values are realistic values for fields, upstream's unwritten defaults among them.
	Values map[string][]any `json:"values"`
	// Entries are realistic keys for maps, each with its values.
	Entries map[string]map[string][]any `json:"entries"`
	// Bases are the objects on whose edits the rules are mended.
	Bases []base `json:"bases"`
	// HeldOut are the objects that test the finished rules. One that shows a fault moves to Bases.
	HeldOut []base `json:"heldOut"`
}

type base struct {
	Name    string                     `json:"name"`
	Object  *unstructured.Unstructured `json:"object"`
	Related *unstructured.Unstructured `json:"related"`
}

func readPlan(path string) (*plan, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var result plan
	return &result, yaml.UnmarshalStrict(text, &result)
}

func names(ending, field string) bool {
	return field == ending || strings.HasSuffix(field, "."+ending)
}

func (p *plan) isUnseen(field string) bool {
	return slices.ContainsFunc(p.Unseen, func(ending string) bool { return names(ending, field) })
}

// mostExact returns the item whose key names the field most fully.
func mostExact[T any](table map[string]T, field string) T {
	var best string
	for ending := range table {
		if names(ending, field) && len(ending) > len(best) {
			best = ending
		}
	}
	return table[best]
}

func sortedKeys[T any](table map[string]T) []string {
	return slices.Sorted(maps.Keys(table))
}

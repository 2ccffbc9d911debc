package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// everydayTexts has one text of each form that fields commonly ask for.
var everydayTexts = []string{
	"alpha", "7m", "3Gi", "7", "15%", "example.com/alpha", "https://alpha.example.com", "/var/alpha",
	"192.0.2.7", "198.51.100.0/24", "0640", "Alpha", "6f1c2a9e-3b7d-4c58-9a10-5e2d8b7f4c31",
}

var lastNumber = regexp.MustCompile(`(\d+)(\D*)$`)

func emptyValue(of *schema) any {
	switch of.Type {
	case "object":
		return map[string]any{}
	case "array":
		return []any{}
	case "string":
		return ""
	case "boolean":
		return false
	default:
		return 0
	}
}

// otherScalars lists values that fit the schema and differ from the current one, nearest first.
func otherScalars(of *schema, current any) []any {
	number, isNumber := current.(int64)
	switch {
	case of.Type == "boolean":
		return []any{current != true}
	case isNumber:
		return []any{number + 1, number - 1}
	case of.Minimum != nil:
		return []any{int64(*of.Minimum) + 2, int64(*of.Minimum)}
	case of.Type == "integer" || of.Type == "number":
		return []any{3, 90, 4000}
	case of.Format == "date-time":
		return []any{"2031-05-06T07:08:09Z"}
	}
	texts := everydayTexts
	if text, isText := current.(string); isText {
		texts = slices.Concat([]string{nextText(text)}, texts)
	}
	// A pattern that Go cannot read is left to the server's validation.
	pattern, unreadable := regexp.Compile(of.Pattern)
	var values []any
	for _, text := range texts {
		if text != current && (unreadable != nil || pattern.MatchString(text)) {
			values = append(values, text)
		}
	}
	return values
}

// nextText raises the last number in a text, as the edit of a version or a size does.
func nextText(text string) string {
	if parts := lastNumber.FindStringSubmatch(text); parts != nil {
		if number, err := strconv.Atoi(parts[1]); err == nil {
			return fmt.Sprintf("%s%0*d%s", strings.TrimSuffix(text, parts[0]), len(parts[1]), number+1, parts[2])
		}
	}
	return text + "x"
}

// respellings lists other ways to write what a person would take for the same value.
func respellings(of *schema, value any) []any {
	if number, isNumber := value.(int64); isNumber && of.XIntOrString {
		return []any{strconv.FormatInt(number, 10), fmt.Sprintf("%dm", number*1000)}
	}
	text, _ := value.(string)
	var spellings []any
	if quantity, err := resource.ParseQuantity(text); err == nil {
		spellings = append(spellings, strconv.FormatFloat(quantity.AsApproximateFloat64(), 'f', -1, 64))
		if whole, isWhole := quantity.AsInt64(); isWhole && of.XIntOrString {
			spellings = append(spellings, whole)
		}
		if strings.HasSuffix(text, "Gi") {
			spellings = append(spellings, fmt.Sprintf("%dMi", quantity.Value()>>20))
		} else {
			spellings = append(spellings, fmt.Sprintf("%dm", quantity.MilliValue()))
		}
	}
	if duration, err := time.ParseDuration(text); err == nil && !of.XIntOrString {
		spellings = append(spellings, duration.String(), fmt.Sprintf("%.0fs", duration.Seconds()))
	}
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		spellings = append(spellings, instant.In(time.FixedZone("", 3600)).Format(time.RFC3339))
	}
	if version, hasPrefix := strings.CutPrefix(text, "v1."); hasPrefix {
		spellings = append(spellings, "1."+version)
	}
	if strings.Contains(text, "\n") {
		spellings = append(spellings, text+"\n")
	}
	return spellings
}

package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// arguments is a tool's input schema.
type arguments struct{ schema *jsonschema.Schema }

// portableSchema avoids what hosts drop or reject, such as a list of types.
func portableSchema(t reflect.Type) *jsonschema.Schema {
	schema := must(jsonschema.ForType(t, nil))
	schema.AdditionalProperties = nil // decode enforces this, at no cost in tokens
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		if types := property.Types; len(types) > 0 {
			property.Type, property.Types = types[len(types)-1], nil // the first is "null"
		}
		if values := field.Tag.Get("enum"); values != "" {
			for value := range strings.SplitSeq(values, ",") {
				property.Enum = append(property.Enum, value)
			}
		}
	}
	return schema
}

// decode validates raw, one argument at a time so that the error can name the
// argument and its cure, and stores it in into.
func (a arguments) decode(raw json.RawMessage, into any) error {
	schema := a.schema
	var given object
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return a.refuse("the arguments must be a JSON object")
	}
	maps.DeleteFunc(given, func(name string, value any) bool {
		// Some models fill in every optional argument, with null or "".
		property := schema.Properties[name]
		return value == nil || value == "" && property != nil && property.Enum != nil
	})
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property := schema.Properties[name]
		if property == nil {
			return a.refuse("there is no argument %.40q", name)
		}
		if must(property.Resolve(nil)).Validate(given[name]) != nil {
			return a.refuse("%q must be %s, not %.40s", name, expectation(property), mustEncode(given[name]))
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return a.refuse("%q is required", name)
		}
	}
	return json.Unmarshal(mustEncode(given), into)
}

func (a arguments) refuse(format string, values ...any) error {
	schema := a.schema
	names := slices.Clone(schema.PropertyOrder)
	for i, name := range names {
		if slices.Contains(schema.Required, name) {
			names[i] += " (required)"
		}
	}
	accepted := "This tool takes no arguments"
	if len(names) > 0 {
		accepted = "This tool takes " + strings.Join(names, ", ")
	}
	return fmt.Errorf("%s. Nothing changed. %s; correct the call and send it again", fmt.Sprintf(format, values...), accepted)
}

func expectation(property *jsonschema.Schema) string {
	switch {
	case property.Enum != nil:
		return "one of " + string(mustEncode(property.Enum))
	case property.Type == "boolean":
		return "true or false"
	case property.Type == "array":
		return "an array of " + property.Items.Type + "s"
	default:
		return "a JSON " + property.Type
	}
}

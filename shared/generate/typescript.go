package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func typeScript(wire *wirePackage) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\n", notice)
	for _, c := range wire.constants {
		fmt.Fprintf(&out, "\n%sexport const %s = %q;\n", docComment("", c.comment), c.name, c.value)
	}
	for _, name := range slices.Sorted(maps.Keys(wire.schema.Defs)) {
		def := wire.schema.Defs[name]
		fmt.Fprintf(&out, "\n%sexport type %s = %s;\n", docComment("", def.Description), name, typeOf(def))
	}
	return out.String()
}

func typeOf(s *jsonschema.Schema) string {
	switch {
	case s.Ref != "":
		return strings.TrimPrefix(s.Ref, refPrefix)
	case s.Enum != nil:
		return join(s.Enum, " | ", func(value any) string { return fmt.Sprintf("%q", value) })
	case s.AnyOf != nil:
		return "(" + join(s.AnyOf, " | ", typeOf) + ")"
	case s.Items != nil:
		return typeOf(s.Items) + "[]"
	case s.AdditionalProperties != nil:
		return "Record<string, " + typeOf(s.AdditionalProperties) + ">"
	case s.Type == "object":
		return objectType(s)
	case s.Type == "integer":
		return "number"
	case s.Type == "":
		return "unknown"
	}
	return s.Type
}

func objectType(s *jsonschema.Schema) string {
	var out strings.Builder
	for _, embedded := range s.AllOf {
		out.WriteString(typeOf(embedded) + " & ")
	}
	out.WriteString("{\n")
	for _, name := range s.PropertyOrder {
		property := s.Properties[name]
		if !slices.Contains(s.Required, name) {
			name += "?"
		}
		fmt.Fprintf(&out, "%s  %s: %s;\n", docComment("  ", property.Description), name, strings.ReplaceAll(typeOf(property), "\n", "\n  "))
	}
	return out.String() + "}"
}

func docComment(indent, text string) string {
	if text == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(text, "*/", `*\/`) + " */\n"
}

func join[T any](items []T, separator string, render func(T) string) string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return strings.Join(rendered, separator)
}

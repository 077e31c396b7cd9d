package tools_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"ticklist/server/internal/mcp"
	"ticklist/server/internal/tools"
	"ticklist/server/test/harness"
)

// definitions needs no service, because listing the tools must not touch one.
func definitions(options tools.Options, caller mcp.Caller) []mcp.ToolDefinition {
	return tools.NewServer(nil, options).ToolDefinitions(caller)
}

func schemaOf(t *testing.T, tool mcp.ToolDefinition) (schema jsonschema.Schema) {
	harness.Check(t, json.Unmarshal(tool.InputSchema, &schema))
	return schema
}

// The definitions are public API: review a change to this snapshot as one.
func TestDefinitionsSnapshot(t *testing.T) {
	raw, err := json.Marshal(definitions(tools.Options{}, mcp.Caller{Apps: true}))
	harness.Check(t, err)
	wantGolden(t, "testdata/definitions.snap", []byte(indented(t, raw)+"\n"))
}

func TestWhoIsOfferedWhat(t *testing.T) {
	const seven = "list-todos add-todo toggle-todo update-todo remove-todo next-todo undo-todo"
	for _, c := range []struct {
		readOnly, apps bool
		want           string
	}{{false, false, seven}, {false, true, seven + " checklist-tick"}, {true, false, "list-todos"}, {true, true, "list-todos"}} {
		var names []string
		for _, tool := range definitions(tools.Options{ReadOnly: c.readOnly}, mcp.Caller{Apps: c.apps}) {
			names = append(names, tool.Name)
			if !c.apps && tool.Meta != nil {
				t.Errorf("%s costs a client without Apps %v", tool.Name, tool.Meta)
			}
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestEveryToolIsAnnotatedAndPortable(t *testing.T) {
	for _, tool := range definitions(tools.Options{}, mcp.Caller{Apps: true}) {
		// A host takes a missing hint for the worst.
		readOnly, saysReadOnly := tool.Annotations["readOnlyHint"]
		_, saysDestructive := tool.Annotations["destructiveHint"]
		openWorld, saysOpenWorld := tool.Annotations["openWorldHint"]
		if !saysReadOnly || !saysOpenWorld || openWorld || readOnly != (tool.Name == "list-todos") || !readOnly && !saysDestructive {
			t.Errorf("%s has the annotations %v", tool.Name, tool.Annotations)
		}
		if tool.Title == "" || tool.Description == "" {
			t.Errorf("%s has no title or no description", tool.Name)
		}
		if schema := schemaOf(t, tool); schema.Type != "object" || schema.Properties["file"] == nil {
			t.Errorf("%s does not take an object with a file", tool.Name)
		}
		wantPortable(t, tool.Name, tool.InputSchema)
	}
}

// wantPortable allows only what every host passes on to its model.
func wantPortable(t *testing.T, name string, raw json.RawMessage) {
	var keywords map[string]json.RawMessage
	harness.Check(t, json.Unmarshal(raw, &keywords))
	for keyword := range maps.Keys(keywords) {
		if !slices.Contains([]string{"type", "properties", "required", "description", "enum", "items"}, keyword) {
			t.Errorf("%s uses %s", name, keyword)
		}
	}
	switch string(keywords["type"]) {
	case `"string"`, `"boolean"`:
	case `"array"`:
		wantPortable(t, name+"[]", keywords["items"])
	case `"object"`:
		var properties map[string]json.RawMessage
		harness.Check(t, json.Unmarshal(keywords["properties"], &properties))
		for property, schema := range properties {
			wantPortable(t, name+"."+property, schema)
		}
	default:
		t.Errorf("%s has the type %s", name, keywords["type"])
	}
}

const referenceIntro = `# Tools

<!-- Generated from the definitions by: go test ./server/internal/tools -update -->

These are the tools of the MCP server ` + "`to-do`" + `, in the words that an agent gets. Those are short, because a model pays for them in every request. [Working with agents](agents.md) explains the replies, keywords, resources and prompts.

Every tool takes ` + "`file`" + `: a workspace folder's name, or the path of another list. With ` + "`--read-only`" + `, only ` + "`list-todos`" + ` is offered.
`

func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceIntro)
	for _, tool := range definitions(tools.Options{}, mcp.Caller{}) {
		effect := "Changes the file."
		if tool.Annotations["readOnlyHint"] {
			effect = "Only reads."
		} else if tool.Annotations["destructiveHint"] {
			effect = "Changes the file, and can take text out of it."
		}
		fmt.Fprintf(&page, "\n## `%s`\n\n%s\n\n%s\n\n| Argument | Type | Meaning |\n| --- | --- | --- |\n", tool.Name, tool.Description, effect)
		schema := schemaOf(t, tool)
		for _, name := range slices.SortedFunc(maps.Keys(schema.Properties), func(a, b string) int {
			return strings.Index(string(tool.InputSchema), `"`+a+`":{`) - strings.Index(string(tool.InputSchema), `"`+b+`":{`)
		}) {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, typeOf(schema, name), schema.Properties[name].Description)
		}
	}
	wantGolden(t, "../../../docs/tools.md", []byte(page.String()))
}

func typeOf(schema jsonschema.Schema, name string) string {
	property := schema.Properties[name]
	described := property.Type
	if property.Items != nil {
		described += " of " + property.Items.Type + "s"
	}
	if property.Enum != nil {
		described = "`" + strings.ReplaceAll(strings.Trim(fmt.Sprint(property.Enum), "[]"), " ", "`, `") + "`"
	}
	if slices.Contains(schema.Required, name) {
		described += ", required"
	}
	return described
}

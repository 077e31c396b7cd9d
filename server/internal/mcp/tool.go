package mcp

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
)

// A Tool is declared once: Handle derives its schema from the handler's argument type.
type Tool struct {
	Name, Title, Description string

	// The annotations. Every tool is declared to work in a closed world.
	ReadOnly, Destructive, Idempotent bool

	// App is the ui:// resource that renders the result in clients with MCP Apps.
	App string
	// AppOnly keeps the tool from the model: only an App sees and calls it.
	AppOnly bool

	Handler Handler
}

// A Result is a tool's reply.
type Result struct {
	Text    string
	IsError bool
	// Meta becomes _meta, which reaches an App and not the model.
	Meta map[string]any
}

// A Handler is a tool's function together with its argument schema.
type Handler struct {
	arguments arguments
	run       func(context.Context, Caller, json.RawMessage) (Result, error)
}

// Handle wraps a function whose arguments are the fields of the struct A:
//
//	Status string `json:"status,omitempty" jsonschema:"The description." enum:"open,done"`
//
// A field without omitempty is required. A pointer tells "absent" from the zero
// value; null counts as absent. Arguments that do not fit never reach run. An
// error becomes an isError result that reads "Failed: " and the error's text.
func Handle[A any](run func(context.Context, Caller, A) (Result, error)) Handler {
	arguments := arguments{portableSchema(reflect.TypeFor[A]())}
	return Handler{arguments, func(ctx context.Context, caller Caller, raw json.RawMessage) (Result, error) {
		var decoded A
		if err := arguments.decode(raw, &decoded); err != nil {
			return Result{}, err
		}
		return run(ctx, caller, decoded)
	}}
}

// A ToolDefinition is one entry of tools/list.
type ToolDefinition struct {
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations map[string]bool `json:"annotations"`
	Meta        map[string]any  `json:"_meta,omitempty"`
}

// ToolDefinitions returns what tools/list answers to caller.
func (s *Server) ToolDefinitions(caller Caller) []ToolDefinition {
	definitions := []ToolDefinition{}
	for _, tool := range s.config.Tools {
		if s.offers(tool, caller) {
			definitions = append(definitions, tool.definition(caller))
		}
	}
	return definitions
}

func (s *Server) offers(tool Tool, caller Caller) bool {
	return (tool.ReadOnly || !s.config.ReadOnly) && (caller.Apps || !tool.AppOnly)
}

func (t Tool) definition(caller Caller) ToolDefinition {
	// Definitions cost tokens in every request, so hints without meaning are left out.
	hints := map[string]bool{"readOnlyHint": t.ReadOnly, "openWorldHint": false}
	if !t.ReadOnly {
		hints["destructiveHint"] = t.Destructive
		if t.Idempotent {
			hints["idempotentHint"] = true
		}
	}
	definition := ToolDefinition{
		Name: t.Name, Title: t.Title, Description: t.Description,
		InputSchema: mustEncode(t.Handler.arguments.schema), Annotations: hints,
	}
	ui := object{}
	if t.App != "" {
		ui["resourceUri"] = t.App
	}
	if t.AppOnly {
		ui["visibility"] = []string{"app"}
	}
	if caller.Apps && len(ui) > 0 {
		definition.Meta = object{"ui": ui}
	}
	return definition
}

func (s *Server) listTools(_ context.Context, c *call) (object, error) {
	return page(c, "tools", s.ToolDefinitions(c.caller))
}

func (s *Server) callTool(ctx context.Context, c *call) (object, error) {
	at := slices.IndexFunc(s.config.Tools, func(t Tool) bool { return t.Name == c.params.Name })
	if at < 0 || !s.offers(s.config.Tools[at], c.caller) {
		if s.config.ReadOnly {
			return nil, invalidParams("Unknown tool %.80q: this server is read-only; tools/list names its tools", c.params.Name)
		}
		return nil, invalidParams("Unknown tool %.80q; tools/list names the tools", c.params.Name)
	}
	result, err := s.config.Tools[at].Handler.run(ctx, c.caller, c.params.Arguments)
	if err != nil {
		result = Result{Text: "Failed: " + err.Error(), IsError: true}
	}
	reply := object{"content": []textContent{text(result.Text)}}
	if result.IsError {
		reply["isError"] = true
	}
	if len(result.Meta) > 0 {
		reply["_meta"] = result.Meta
	}
	return reply, nil
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func text(s string) textContent { return textContent{"text", s} }

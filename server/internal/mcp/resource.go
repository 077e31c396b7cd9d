package mcp

import (
	"context"
	"errors"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// AppMIMEType is the type of a resource that holds an MCP App.
const AppMIMEType = "text/html;profile=mcp-app"

// ErrNoResource means that a URI names nothing.
var ErrNoResource = errors.New("resource not found")

// A Resource is one entry of resources/list.
type Resource struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	MIMEType    string `json:"mimeType,omitempty"`
	// Size is in bytes.
	Size        *int                `json:"size,omitempty"`
	Annotations ResourceAnnotations `json:"annotations,omitzero"`
	Meta        map[string]any      `json:"_meta,omitempty"`
}

// ResourceAnnotations are a resource's hints for the client.
type ResourceAnnotations struct {
	LastModified time.Time `json:"lastModified,omitzero"`
}

// Contents is the text of a resource. An empty URI means the one requested.
type Contents struct {
	URI      string         `json:"uri"`
	MIMEType string         `json:"mimeType,omitempty"`
	Text     string         `json:"text"`
	Meta     map[string]any `json:"_meta,omitempty"`
}

// A Template describes a family of resources by an RFC 6570 URI template.
// Config.ReadResource serves them.
type Template struct {
	URITemplate string `json:"uriTemplate"`
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	MIMEType    string `json:"mimeType,omitempty"`

	Complete Completer `json:"-"`
}

func (s *Server) listResources(ctx context.Context, c *call) (object, error) {
	if s.config.ListResources == nil {
		return page(c, "resources", []Resource{})
	}
	resources, err := s.config.ListResources(ctx, c.caller)
	if err != nil {
		return nil, err
	}
	return page(c, "resources", resources)
}

func (s *Server) listTemplates(_ context.Context, c *call) (object, error) {
	return page(c, "resourceTemplates", s.config.Templates)
}

func (s *Server) readResource(ctx context.Context, c *call) (object, error) {
	uri := c.params.URI
	if err := checkURI(uri); err != nil {
		return nil, err
	}
	contents, err := Contents{}, ErrNoResource
	if s.config.ReadResource != nil {
		contents, err = s.config.ReadResource(ctx, c.caller, uri)
	}
	if errors.Is(err, ErrNoResource) {
		missing := &jsonrpc2.Error{Code: codeNoResource, Message: err.Error()}
		if c.modern {
			missing.Code = jsonrpc2.CodeInvalidParams
		}
		missing.SetError(object{"uri": uri})
		return nil, missing
	}
	if err != nil {
		return nil, err
	}
	if contents.URI == "" {
		contents.URI = uri
	}
	return object{"contents": []Contents{contents}}, nil
}

const maxURIBytes = 16 << 10

func checkURI(uri string) error {
	if uri == "" || len(uri) > maxURIBytes {
		return invalidParams(`"uri" is required, and holds at most 16 KiB`)
	}
	return nil
}

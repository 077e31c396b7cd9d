package mcp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/sourcegraph/jsonrpc2"
)

// Revisions that open with initialize are "legacy"; the stateless one is "modern".
const (
	modernRevision = "2026-07-28"
	newestLegacy   = "2025-11-25"
	batchRevision  = "2025-03-26"
)

var revisions = []string{modernRevision, newestLegacy, "2025-06-18", batchRevision, "2024-11-05"}

func isLegacy(revision string) bool { return slices.Contains(revisions[1:], revision) }

func unsupportedRevision(requested string) *jsonrpc2.Error {
	err := fault(codeUnsupportedVersion, "Unsupported protocol version")
	err.SetError(object{"supported": revisions, "requested": requested})
	return err
}

const (
	metaServerInfo     = "io.modelcontextprotocol/serverInfo"
	metaSubscriptionID = "io.modelcontextprotocol/subscriptionId"
	appsExtension      = "io.modelcontextprotocol/ui"
)

// requestMeta is what a modern request says in place of a handshake.
type requestMeta struct {
	Revision     *string       `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities *capabilities `json:"io.modelcontextprotocol/clientCapabilities"`
	ClientInfo   clientInfo    `json:"io.modelcontextprotocol/clientInfo"`

	// Hosts' own keys, in any era. One of another type must not fail the request.
	Thread any `json:"threadId"`
	Chat   any `json:"vscode.conversationId"`
}

type clientInfo struct{ Name string }

type capabilities struct {
	Roots      *struct{}
	Extensions map[string]json.RawMessage
}

// A client is what initialize, or a modern request, says about the other side.
type client struct {
	revision    string
	name        string
	apps, roots bool
}

const maxNameRunes = 100

func describeClient(revision string, info clientInfo, can capabilities) client {
	var ui struct{ MIMETypes []string }
	name := []rune(info.Name)
	return client{
		revision: revision,
		name:     string(name[:min(len(name), maxNameRunes)]),
		apps:     json.Unmarshal(can.Extensions[appsExtension], &ui) == nil && slices.Contains(ui.MIMETypes, AppMIMEType),
		roots:    can.Roots != nil,
	}
}

func (s *Server) initialize(_ context.Context, c *call) (object, error) {
	revision := c.params.ProtocolVersion
	if revision == "" {
		return nil, invalidParams(`"protocolVersion" is required`)
	}
	if !isLegacy(revision) {
		revision = newestLegacy
	}
	c.session.setClient(describeClient(revision, c.params.ClientInfo, c.params.Capabilities))
	result := s.introduction(c)
	result["protocolVersion"], result["serverInfo"] = revision, s.info()
	return result, nil
}

func (s *Server) discover(_ context.Context, c *call) (object, error) {
	result := s.introduction(c)
	result["supportedVersions"] = revisions
	return result, nil
}

func (s *Server) introduction(c *call) object {
	offered := object{
		"tools":       object{"listChanged": true},
		"prompts":     object{},
		"resources":   object{"listChanged": true, "subscribe": true},
		"completions": object{},
		"extensions":  object{appsExtension: object{}},
	}
	if !c.modern {
		offered["logging"] = object{}
	}
	result := object{"capabilities": offered}
	if s.config.Instructions != "" {
		result["instructions"] = s.config.Instructions
	}
	return result
}

func (s *Server) info() object {
	info := object{"name": s.config.Name, "version": s.config.Version}
	if s.config.Title != "" {
		info["title"] = s.config.Title
	}
	return info
}

// setLogLevel has nothing to set: the log goes to stderr, never to the client.
func (*Server) setLogLevel(_ context.Context, c *call) (object, error) {
	levels := []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
	if !slices.Contains(levels, c.params.Level) {
		return nil, invalidParams(`"level" must be one of %q`, levels)
	}
	return object{}, nil
}

package mcp

import (
	"context"
	"log"
	"maps"
	"runtime/debug"

	"github.com/sourcegraph/jsonrpc2"
)

type trait int

const (
	legacyOnly trait = 1 << iota
	// cacheable results carry cache hints in the modern era.
	cacheable
	// usesRoots marks an answer that depends on the workspace.
	usesRoots
	// mayAsk marks a method that may answer input_required in the modern era.
	mayAsk
	// watched marks an answer that the client keeps until it is notified.
	watched
)

type method struct {
	answer func(*Server, context.Context, *call) (object, error)
	traits trait
}

// methods lacks subscriptions/listen, which outlives its turn: see listen.
var methods = map[string]method{
	"initialize":               {(*Server).initialize, legacyOnly},
	"ping":                     {(*Server).ping, legacyOnly},
	"logging/setLevel":         {(*Server).setLogLevel, legacyOnly},
	"server/discover":          {(*Server).discover, cacheable},
	"tools/list":               {(*Server).listTools, cacheable},
	"tools/call":               {(*Server).callTool, usesRoots | mayAsk},
	"prompts/list":             {(*Server).listPrompts, cacheable},
	"prompts/get":              {(*Server).getPrompt, usesRoots | mayAsk},
	"completion/complete":      {(*Server).complete, usesRoots},
	"resources/list":           {(*Server).listResources, cacheable | usesRoots | watched},
	"resources/templates/list": {(*Server).listTemplates, cacheable},
	"resources/read":           {(*Server).readResource, cacheable | usesRoots | mayAsk},
	"resources/subscribe":      {(*Server).subscribe, legacyOnly | usesRoots | watched},
	"resources/unsubscribe":    {(*Server).unsubscribe, legacyOnly},
}

func (c *call) has(t trait) bool { return methods[c.method].traits&t != 0 }

func (*Server) ping(context.Context, *call) (object, error) { return object{}, nil }

// dispatch answers one request, of either era, from either transport.
func (s *Server) dispatch(ctx context.Context, c *call) *reply {
	answer, err := s.attempt(ctx, c)
	if err != nil {
		return failure(c.id, err)
	}
	return answer
}

func (s *Server) attempt(ctx context.Context, c *call) (_ *reply, err error) {
	defer recoverAsFault(c, &err)
	method, known := methods[c.method]
	if !known || c.modern && c.has(legacyOnly) {
		return nil, fault(jsonrpc2.CodeMethodNotFound, "Method not found: %.80s", c.method)
	}
	if c.has(watched) && !c.modern && !c.session.anonymous {
		s.notifier.start()
	}
	result, err := method.answer(s, ctx, c)
	if err != nil {
		return nil, err
	}
	if c.modern {
		s.modernize(result, "complete")
		if c.has(cacheable) {
			result["ttlMs"], result["cacheScope"] = 0, "private"
		}
	}
	return success(c.id, result), nil
}

// recoverAsFault, when deferred, makes a panic cost one request and not the server.
func recoverAsFault(c *call, err *error) {
	if cause := recover(); cause != nil {
		log.Printf("panic in %s: %v\n%s", c.method, cause, debug.Stack())
		*err = fault(jsonrpc2.CodeInternalError, "Internal error in %s; the server's log has the details", c.method)
	}
}

// modernize adds what every modern result carries.
func (s *Server) modernize(result object, resultType string) object {
	meta := object{metaServerInfo: s.info()}
	if own, ok := result["_meta"].(object); ok {
		maps.Copy(meta, own)
	}
	result["resultType"], result["_meta"] = resultType, meta
	return result
}

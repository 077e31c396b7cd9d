// Package mcp serves the Model Context Protocol, revisions 2024-11-05 to
// 2026-07-28, on stdio and Streamable HTTP. A transport only moves messages;
// one dispatcher answers them all.
//
// It must never know what a task or a list is: tools, resources and prompts
// arrive through Config.
package mcp

import (
	"context"
	"crypto/rand"
)

// Config is everything a server offers. Only Name and Version are required.
type Config struct {
	Name, Title, Version string
	Instructions         string

	Tools []Tool
	// ReadOnly withholds every tool that is not itself marked ReadOnly.
	ReadOnly bool

	Prompts   []Prompt
	Templates []Template

	// ListResources returns all resources in a stable order; the server pages them.
	ListResources func(context.Context, Caller) ([]Resource, error)
	// ReadResource returns ErrNoResource, plain or wrapped, for a URI it does not serve.
	ReadResource func(ctx context.Context, caller Caller, uri string) (Contents, error)
	// Watch starts watching the resources, returns once no change can be missed,
	// and stops when ctx ends. It is first called when a client could be
	// notified, and again with a new ctx when the client's roots change. Each
	// URI is read once as it is subscribed to, so the watch may grow with reads.
	Watch func(ctx context.Context, changed ChangeFunc)
}

// A ChangeFunc tells clients that the resource list changed, and tells the
// subscribers of each URI that affects accepts that it was updated. It never
// waits for a client.
type ChangeFunc func(affects func(uri string) bool)

// A Caller is the client behind a request.
type Caller struct {
	// ID is "conversation:" and the host's key for it, where the host says which.
	// Otherwise it is the same for all requests of one stdio process or one HTTP
	// session, and HTTP requests without a session share one for each client name.
	ID string
	// Name is what the client calls itself: untrusted text, possibly empty.
	Name string
	// Apps reports whether the client renders MCP Apps.
	Apps bool
}

const idLength = 12

// A Server answers MCP requests on one transport.
type Server struct {
	config   Config
	id       string
	notifier notifier
}

// NewServer does no I/O.
func NewServer(config Config) *Server {
	return &Server{
		config:   config,
		id:       rand.Text()[:idLength],
		notifier: notifier{watch: config.Watch, listeners: map[*listener]struct{}{}},
	}
}

// Package tools is everything an agent sees: the tools, resources and prompts,
// their wording, and the checklist that chat draws.
//
// It must never know how a list is parsed, found or written, nor which transport
// or protocol revision carries a request: those belong to service and mcp.
package tools

import (
	"ticklist/server/internal/mcp"
	"ticklist/server/internal/service"
)

// Options are the choices that the command line makes for a server.
type Options struct {
	Version string
	// ReadOnly offers only what reads.
	ReadOnly bool
	// Folder is that of the default list, where a flag has fixed it.
	Folder string
}

// front holds what the handlers share.
type front struct {
	service  *service.Service
	pager    service.Pager
	readOnly bool
}

// NewServer returns the MCP server of the lists that svc keeps. It does no I/O.
func NewServer(svc *service.Service, options Options) *mcp.Server {
	f := &front{service: svc, readOnly: options.ReadOnly}
	return mcp.NewServer(mcp.Config{
		Name: "to-do", Title: "to-do", Version: options.Version,
		Instructions: instructions(options), ReadOnly: options.ReadOnly,
		Tools: f.tools(), Prompts: f.prompts(), Templates: f.templates(),
		ListResources: f.listResources, ReadResource: f.readResource, Watch: f.watch,
	})
}

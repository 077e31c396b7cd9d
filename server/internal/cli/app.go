package cli

import (
	"ticklist/server/internal/service"
	"ticklist/server/internal/workspace"
)

// app holds what every command shares: the root's flags and standard output.
type app struct {
	roots []string
	file  string
	lists []string
	out   *printer
}

func (a *app) workspace() (*workspace.Workspace, error) {
	return workspace.New(workspace.Config{Roots: a.roots, File: a.file, Lists: a.lists})
}

func (a *app) service() (*service.Service, error) {
	ws, err := a.workspace()
	if err != nil {
		return nil, err
	}
	return service.New(ws), nil
}

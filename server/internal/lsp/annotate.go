package lsp

import (
	"context"
	"slices"

	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/shared"
)

// The editor lays out every lens and diagnostic of a file after each keystroke, so a huge list gets only its first.
const (
	mostLenses      = 100
	mostDiagnostics = 500
)

// A page is an open list at one version.
type page struct {
	file string
	doc  *todo.Doc
	mapper
}

func (o *openList) page() (page, error) {
	doc, err := o.buffer.Doc()
	if err != nil {
		return page{}, err
	}
	return page{o.list.Link, doc, newMapper(doc.Source())}, nil
}

// inDocument answers null for a document that is not a list, or cannot be read, which a diagnostic then says.
func inDocument[Item any](s *server, items func(page, documentParams) []Item) func(context.Context, documentParams) ([]Item, error) {
	return func(_ context.Context, params documentParams) ([]Item, error) {
		if o := s.opened(params.TextDocument.URI); o != nil {
			if p, err := o.page(); err == nil {
				return items(p, params), nil
			}
		}
		return nil, nil
	}
}

func lenses(p page, _ documentParams) []codeLens {
	var lenses []codeLens
	for task := range p.doc.Tasks() {
		if !task.Ready("") {
			continue
		}
		subject := shared.TaskParams{Target: shared.Target{File: p.file, Task: task.ID()}}
		start := command{"Start with Copilot", "ticklist.startWithCopilot", []any{subject}}
		if lenses = append(lenses, codeLens{p.lineRange(task.Line() - 1), start}); len(lenses) == mostLenses {
			break
		}
	}
	return lenses
}

func hints(p page, params documentParams) []inlayHint {
	var hints []inlayHint
	for _, section := range p.doc.Sections() {
		line := section.Line() - 1
		if line < params.Range.Start.Line || line > params.Range.End.Line {
			continue
		}
		if count := view.ProgressOf(section); count.Total() > 0 {
			hints = append(hints, inlayHint{p.lineRange(line).End, count.InWords(), true})
		}
	}
	return hints
}

// publishDiagnostics sends only what differs from the last time.
func (s *server) publishDiagnostics() {
	current := map[string][]diagnostic{}
	for uri := range s.underlined {
		current[uri] = []diagnostic{}
	}
	for _, o := range s.openLists() {
		current[o.uri] = o.diagnostics()
	}
	for uri, found := range current {
		if !slices.Equal(found, s.underlined[uri]) {
			s.notify("textDocument/publishDiagnostics", diagnosticsParams{uri, found})
		}
		if len(found) == 0 {
			delete(current, uri)
		}
	}
	s.underlined = current
}

func (o *openList) diagnostics() []diagnostic {
	p, err := o.page()
	if err != nil {
		return []diagnostic{{Severity: severityWarning, Source: "Ticklist", Message: err.Error()}}
	}
	problems := p.doc.Problems()
	found := make([]diagnostic, min(len(problems), mostDiagnostics))
	for i := range found {
		found[i] = diagnostic{p.lineRange(problems[i].Line - 1), severityWarning, "Ticklist", problems[i].Message}
		if problems[i].Kind == todo.NotATask {
			found[i].Severity = severityInformation
		}
	}
	return found
}

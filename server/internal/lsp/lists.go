package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/server/internal/workspace"
	"ticklist/shared"
)

// discover finds the workspace's lists again. An open one counts even beyond the bounds of the search.
func (s *server) discover() (changed bool) {
	lists := s.service.Workspace().Discover()
	open := s.openLists()
	slices.SortFunc(open, func(a, b *openList) int { return strings.Compare(a.uri, b.uri) })
	for _, o := range open {
		if !slices.ContainsFunc(lists, func(list workspace.List) bool { return list.Path == o.list.Path }) {
			lists = append(lists, o.list)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	changed, s.lists = !slices.Equal(s.lists, lists), lists
	return changed
}

// keepDiscovering finds what no editor reports: a worktree, or a list that came together with its folder.
// In a large workspace it rests for longer, to stay near a hundredth of one core.
func (s *server) keepDiscovering() {
	const shortestRest, longestRest = 2 * time.Second, 20 * time.Second
	for rest := shortestRest; ; {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(rest):
		}
		started := time.Now()
		if s.discover() {
			s.redraw.Request()
		}
		rest = min(max(shortestRest, 100*time.Since(started)), longestRest)
	}
}

func (s *server) knownLists() []workspace.List {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lists
}

type fileEvents struct {
	Changes []document `json:"changes"`
}

// didChangeFiles hears of lists that came or went. Each save by rename looks like that too, and needs no search.
func (s *server) didChangeFiles(events fileEvents) {
	for _, event := range events.Changes {
		path, _ := pathOf(event.URI)
		if !slices.ContainsFunc(s.knownLists(), func(list workspace.List) bool { return list.Link == path }) {
			s.rediscover.Request()
		}
	}
	s.redraw.Request()
}

// read returns a list as the person sees it, and spares this editor's own buffers the way through the socket.
func (s *server) read(ctx context.Context, file string) (service.Snapshot, error) {
	list, err := s.service.Workspace().Resolve(file)
	if err != nil {
		return service.Snapshot{}, err
	}
	for _, o := range s.openLists() {
		if o.list.Path == list.Path && o.buffer.Unsaved() {
			doc, err := o.buffer.Doc()
			return service.Snapshot{List: list, Doc: doc, Exists: true}, err
		}
	}
	return s.service.Read(ctx, file)
}

func (s *server) Lists(context.Context, shared.ListsParams) ([]shared.EditorList, error) {
	lists, own := []shared.EditorList{}, len(s.service.Workspace().Defaults())
	for i, list := range s.knownLists() {
		_, err := os.Stat(list.Path)
		if exists := err == nil; exists || i < own {
			lists = append(lists, shared.EditorList{File: list.Link, Name: inert(shortName(list)), Exists: exists})
		}
	}
	return lists, nil
}

// shortName starts a worktree's list at the worktree's folder, as a side bar cuts off the end of an absolute path.
func shortName(list workspace.List) string {
	relative, err := filepath.Rel(filepath.Dir(list.Root), list.Link)
	if err != nil || !filepath.IsAbs(list.Name) || !filepath.IsLocal(relative) {
		return list.Name
	}
	return filepath.ToSlash(relative)
}

// announce tells the editor that what it draws is out of date.
func (s *server) announce() {
	s.notify("ticklist/changed", s.status())
	if s.enabled(diagnostics) {
		s.publishDiagnostics()
	}
}

// status counts the folders' own lists. The others, which are often copies in worktrees, count only in their absence.
func (s *server) status() shared.EditorStatus {
	lists, _ := s.Lists(s.ctx, shared.ListsParams{})
	own := len(s.service.Workspace().Defaults())
	var sum view.Progress
	var lines []string
	var doing []todo.Task
	conflict := false
	for i, list := range lists {
		if i == own && sum.Total() > 0 {
			break
		}
		snap, err := s.read(s.ctx, list.File)
		if err != nil || snap.Doc.Len() == 0 {
			continue
		}
		conflict = conflict || snap.Doc.Conflict() > 0
		count := view.ProgressOf(snap.Doc)
		sum = sum.Plus(count)
		lines = append(lines, list.Name+": "+count.InWords())
		for task := range snap.Doc.Tasks() {
			if task.Status() == todo.Doing && !task.Aside() {
				doing = append(doing, task)
			}
		}
	}
	if sum.Total() == 0 {
		return shared.EditorStatus{Lists: lists}
	}

	text := sum.String()
	if conflict {
		text += " · " + inConflict
	}
	if len(doing) > 0 {
		text += " · " + mdtext.Shorten(doing[0].Title(), 60)
	}
	if len(doing) > 1 {
		text += fmt.Sprintf(" +%d", len(doing)-1)
	}
	for _, task := range doing[:min(len(doing), 10)] {
		lines = append(lines, "In progress: "+mdtext.Shorten(task.Text(), 100))
	}
	return shared.EditorStatus{Lists: lists, Text: inert(text), Tooltip: inert(strings.Join(lines, "\n"))}
}

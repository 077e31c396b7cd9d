package service

import (
	"context"
	"maps"
	"slices"
	"sync"

	"ticklist/server/internal/store"
	"ticklist/server/internal/workspace"
)

// watch is one caller's subscription to changes on disk.
type watch struct {
	watcher *store.Watcher

	mu    sync.Mutex
	lists map[string]workspace.List // by Link
}

// Watch calls changed, from one goroutine and until ctx ends, whenever the
// content of a list changes on disk. It covers the default lists, and every
// other from the first time that it is read or written. It returns once it is watching.
func (s *Service) Watch(ctx context.Context, changed func(workspace.List)) {
	w := &watch{lists: map[string]workspace.List{}}
	w.watcher = store.NewWatcher(func(link string) {
		w.mu.Lock()
		list := w.lists[link]
		w.mu.Unlock()
		changed(list)
	})
	s.mu.Lock()
	s.watchers[w] = struct{}{}
	s.mu.Unlock()
	w.cover(s.workspace.Defaults()...)
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		delete(s.watchers, w)
		s.mu.Unlock()
		w.watcher.Close()
	})
}

// SetClientRoots takes the folders that an MCP client offers, and watches their lists.
func (s *Service) SetClientRoots(folders []string) {
	s.workspace.SetClientRoots(folders)
	s.cover(s.workspace.Defaults()...)
}

func (s *Service) resolve(file string) (workspace.List, error) { return s.Default(file) }

func (s *Service) cover(lists ...workspace.List) {
	s.mu.Lock()
	watchers := slices.Collect(maps.Keys(s.watchers))
	s.mu.Unlock()
	for _, w := range watchers {
		w.cover(lists...)
	}
}

func (w *watch) cover(lists ...workspace.List) {
	// A client could name any number of lists that do not exist.
	const maxLists = 2048
	w.mu.Lock()
	defer w.mu.Unlock()
	known := len(w.lists)
	for _, list := range lists {
		if len(w.lists) < maxLists {
			w.lists[list.Link] = list
		}
	}
	if len(w.lists) > known {
		w.watcher.SetPaths(slices.Collect(maps.Keys(w.lists)))
	}
}

package workspace

import (
	"slices"
	"time"

	"ticklist/server/internal/checkout"
)

// discovery is what one search found, and for how long that will do.
type discovery struct {
	roots *[]root
	lists []List
	until time.Time
}

// Recent is Discover's answer of the last ten seconds, or minutes in a large
// repository, for a hint that is not worth a search each time.
func (w *Workspace) Recent() []List {
	roots, last := w.roots.Load(), w.recent.Load()
	if last == nil || last.roots != roots || time.Now().After(last.until) {
		life := 10 * time.Second
		if slices.ContainsFunc(*roots, w.isLarge) {
			life = 5 * time.Minute
		}
		last = &discovery{roots, w.Discover(), time.Now().Add(life)}
		w.recent.Store(last)
	}
	return slices.Clone(last.lists)
}

// Several reports whether more than one list may be about. In a large repository it takes that for granted.
func (w *Workspace) Several() bool {
	return slices.ContainsFunc(*w.roots.Load(), w.isLarge) || len(w.Recent()) > 1
}

// Foreseen gives the lists that git tracks in large repositories. They can be read while a Search looks for new ones.
func (w *Workspace) Foreseen() (lists []List) {
	roots := *w.roots.Load()
	for _, r := range roots {
		if top, err := realPath(r.dir); err == nil && w.isLarge(r) {
			names, _ := checkout.TrackedFiles(top) // the search does without git if need be
			lists = append(lists, w.listsAmong(roots, r, top, names).lists...)
		}
	}
	return lists
}

// isLarge reports whether a search of the root would take longer than a change.
func (w *Workspace) isLarge(r root) bool {
	c, found := checkout.Of(r.dir)
	return found && c.Large() && !w.isHomeOrTop(c.Top)
}

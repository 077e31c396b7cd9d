package workspace

import (
	"slices"

	"ticklist/server/internal/checkout"
)

// worktrees returns the checkouts of the roots' repositories, each root's own first.
func (w *Workspace) worktrees(roots []root) []root {
	var found []root
	for _, r := range roots {
		dir, err := realPath(r.dir)
		if err != nil {
			continue
		}
		repository, _ := checkout.RepositoryOf(dir)
		for _, c := range repository.Checkouts {
			known := slices.ContainsFunc(found, func(other root) bool { return sameFile(other.dir, c.Top) })
			if !known && !w.isHomeOrTop(c.Top) {
				found = append(found, root{dir: c.Top})
			}
		}
	}
	return found
}

package workspace

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// reach bounds a search below one root.
type reach struct{ depth, folders, lists int }

// Discover returns the roots' default lists, existing or not, then the other
// lists in the roots, shallow ones first, then those of the other worktrees.
// A list beyond its bounds can still be named.
func (w *Workspace) Discover() []List {
	return w.search(reach{depth: 6, folders: 2000, lists: 100})
}

// Several reports whether more than one list is about, so that replies have to
// name theirs. It is cheap enough for every request: it looks only as deep as
// spec tools put their lists, and remembers the answer for a while.
func (w *Workspace) Several() bool {
	const memory = 10 * time.Second
	if len(*w.roots.Load()) > 1 {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.countedAt) > memory {
		w.several = len(w.search(reach{depth: 3, folders: 100, lists: 2})) > 1
		w.countedAt = time.Now()
	}
	return w.several
}

func (w *Workspace) search(bounds reach) []List {
	roots := *w.roots.Load()
	lists := w.Defaults()
	add := func(file string) {
		if len(lists) >= bounds.lists {
			return
		}
		if list, err := w.find(roots, file); err == nil && isFile(list.Path) {
			lists = appendNew(lists, list)
		}
	}
	for _, r := range roots {
		if !w.isHomeOrTop(r.dir) { // on macOS, walking the home folder raises privacy prompts
			w.walk(r.dir, bounds, add)
		}
	}
	for _, worktree := range w.worktrees(roots) {
		add(worktree.dir)
	}
	return lists
}

// walk visits the lists below top, level by level. It follows no symlink.
func (w *Workspace) walk(top string, bounds reach, visit func(file string)) {
	queue := []string{"."}
	for next := 0; next < len(queue); next++ {
		entries, _ := os.ReadDir(filepath.Join(top, queue[next])) // an unreadable folder offers no lists
		for _, entry := range entries {
			relative := path.Join(queue[next], entry.Name())
			if !entry.IsDir() {
				if w.isListName(relative) {
					visit(filepath.Join(top, relative))
				}
			} else if len(queue) < bounds.folders && strings.Count(relative, "/") < bounds.depth && !isForeign(entry.Name()) {
				queue = append(queue, relative)
			}
		}
	}
}

// isForeign reports whether a folder holds other people's code or a tool's output.
func isForeign(name string) bool {
	if strings.HasPrefix(name, ".") {
		return !slices.Contains([]string{".kiro", ".github", ".vscode"}, name)
	}
	return slices.Contains([]string{"node_modules", "vendor", "third_party", "target", "dist", "venv", "__pycache__"}, name)
}

func isFile(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ticklist/server/internal/checkout"
)

// Discover returns the roots' default lists, existing or not, then the other
// lists in the roots, shallow ones first, then the other worktrees' default lists.
// It searches anew each time. A list that it does not offer can still be named.
func (w *Workspace) Discover() []List {
	roots := *w.roots.Load()
	lists := w.Defaults()
	for _, r := range roots {
		lists = append(lists, w.listsIn(roots, r, true)...)
	}
	for _, worktree := range w.worktrees(roots) {
		if list, err := w.find(roots, worktree.dir); err == nil && isFile(list.Path) {
			lists = append(lists, list)
		}
	}
	return distinct(lists)
}

// discovery is what one search found, and when.
type discovery struct {
	lists []List
	at    time.Time
}

// Recent is Discover's answer of the last ten seconds, for a hint that is not worth a search each time.
func (w *Workspace) Recent() []List {
	last := w.recent.Load()
	if last == nil || time.Since(last.at) > 10*time.Second {
		last = &discovery{w.Discover(), time.Now()}
		w.recent.Store(last)
	}
	return slices.Clone(last.lists)
}

// Several reports whether more than one list is about.
func (w *Workspace) Several() bool { return len(w.Recent()) > 1 }

// Candidates returns the lists that could stand in for a default list that does not exist.
func (w *Workspace) Candidates(missing List) []List {
	roots, r := *w.roots.Load(), root{dir: missing.Root}
	if i := slices.IndexFunc(roots, func(other root) bool { return other.dir == r.dir }); i >= 0 {
		r = roots[i]
	}
	return w.listsIn(roots, r, false)
}

// listsIn returns the lists that a root offers, with or without those of repositories inside it.
func (w *Workspace) listsIn(roots []root, r root, nested bool) (lists []List) {
	top, err := realPath(r.dir)
	if err != nil || w.isHomeOrTop(top) { // on macOS, walking the home folder raises privacy prompts
		return nil
	}
	found := w.search(top, "", nested)
	slices.SortFunc(found, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	hasTasks := map[string]bool{}
	for _, relative := range found {
		if strings.EqualFold(path.Base(relative), "tasks.md") {
			hasTasks[path.Dir(relative)] = true
		}
	}
	for _, relative := range found {
		if strings.EqualFold(path.Base(relative), "plan.md") && hasTasks[path.Dir(relative)] {
			continue // the design that those tasks come from
		}
		link, target := filepath.Join(r.dir, relative), filepath.Join(top, relative)
		if info, err := os.Lstat(target); err == nil && info.Mode().IsRegular() {
			lists = append(lists, List{Path: target, Link: link, Name: displayName(roots, r, link), Root: r.dir})
		} else if list, err := w.find(roots, link); err == nil && isFile(list.Path) {
			lists = append(lists, list)
		}
	}
	return distinct(lists)
}

// search returns the paths below top, with slashes, of the lists in one of its folders.
func (w *Workspace) search(top, folder string, nested bool) (found []string) {
	dir := filepath.Join(top, folder)
	names, listed := w.gitFiles(dir)
	if !listed {
		names = walk(dir)
	}
	for _, name := range names {
		if folder != "" {
			name = folder + name
		}
		if strings.HasSuffix(name, "/") {
			// A .git file marks a worktree, which holds copies, or a submodule, which is vendored.
			if nested && isOffered(name) && isFolder(filepath.Join(top, name, ".git")) {
				found = append(found, w.search(top, name, nested)...)
			}
		} else if w.isListName(name) && isOffered(name) {
			found = append(found, name)
		}
	}
	return found
}

// gitFiles lists nothing outside a project's repository, nor in a folder that it ignores as a whole.
func (w *Workspace) gitFiles(dir string) (names []string, listed bool) {
	c, found := checkout.Of(dir)
	if !found || w.isHomeOrTop(c.Top) {
		return nil, false
	}
	names, err := checkout.Files(dir)
	return names, err == nil && (len(names) > 0 || c.Top == dir)
}

// walk stands in for checkout.Files, within bounds. It goes level by level, and follows no symlink.
func walk(top string) (names []string) {
	const maxDepth, maxFolders = 6, 2000
	queue := []string{""}
	for next := 0; next < len(queue); next++ {
		entries, _ := os.ReadDir(filepath.Join(top, queue[next])) // an unreadable folder offers no lists
		if next > 0 && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
			names = append(names, queue[next])
			continue
		}
		for _, entry := range entries {
			name := queue[next] + entry.Name()
			if !entry.IsDir() {
				names = append(names, name)
			} else if len(queue) < maxFolders && strings.Count(name, "/") < maxDepth && isOffered(name+"/") {
				queue = append(queue, name+"/")
			}
		}
	}
	return names
}

var (
	// setAside are the folders of other people's code, a tool's output, samples and finished work.
	setAside = []string{
		"node_modules", "vendor", "third_party", "third-party", "target", "dist", "venv", "__pycache__",
		"templates", "testdata", "fixtures", "archive", "archived", "archives", "_archive",
	}
	// ownHidden are the hidden folders in which people and their tools keep lists.
	ownHidden = []string{".agent", ".agents", ".claude", ".cursor", ".github", ".kiro", ".ralph", ".specify", ".vscode"}
)

// isOffered judges the folders on a path. A feature may have any name.
func isOffered(relative string) bool {
	parent := ""
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(relative)), "/") {
		isFeature := parent == "specs" && !strings.Contains(folder, "archive")
		hidden := folder != "." && strings.HasPrefix(folder, ".")
		if hidden && !slices.Contains(ownHidden, folder) || slices.Contains(setAside, folder) && !isFeature {
			return false
		}
		parent = folder
	}
	return true
}

func distinct(lists []List) []List {
	seen := map[string]bool{}
	return slices.DeleteFunc(lists, func(list List) bool {
		known := seen[list.Path]
		seen[list.Path] = true
		return known
	})
}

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

// Found is the outcome of a search for lists. One that it does not offer can still be named.
type Found struct {
	// Lists are the roots' default lists, existing or not, then the other lists in
	// the roots, shallow ones first, then the other worktrees' default lists.
	Lists []List
	// Candidates are those that could stand in for the first root's default list.
	Candidates []List
	// Partial names the folders outside git that were too large to search whole.
	Partial []string
}

// Search looks through the roots anew.
func (w *Workspace) Search() Found {
	held := w.roots.Load()
	roots, found, files := *held, Found{Lists: w.Defaults()}, 0
	for i, r := range roots {
		own := w.search(roots, r)
		found.Lists, files = append(found.Lists, own.lists...), files+own.files
		if i == 0 {
			found.Candidates = own.lists
		}
		if own.partial {
			found.Partial = append(found.Partial, r.dir)
		}
		for inner := own.repositories; len(inner) > 0; inner = inner[1:] {
			more := w.searchBelow(roots, r, inner[0])
			found.Lists, files, inner = append(found.Lists, more.lists...), files+more.files, append(inner, more.repositories...)
		}
	}
	for _, worktree := range w.worktrees(roots) {
		if list, err := w.find(roots, worktree.dir); err == nil && isFile(list.Path) {
			found.Lists = append(found.Lists, list)
		}
	}
	if found.Lists = distinct(found.Lists); files > manyFiles {
		w.recent.Store(&discovery{held, slices.Clone(found.Lists), time.Now().Add(5 * time.Minute)})
	}
	return found
}

// Discover is the lists of a Search.
func (w *Workspace) Discover() []List { return w.Search().Lists }

// manyFiles is where a search begins to take longer than a change.
const manyFiles = 5000

// discovery is what one search found, and for how long that will do.
type discovery struct {
	roots *[]root
	lists []List
	until time.Time
}

// Recent is Discover's answer of the last ten seconds, for a hint that is not worth a search each
// time. In a large workspace it is that of the last minutes, so that no reply waits for one.
func (w *Workspace) Recent() []List {
	roots, last := w.roots.Load(), w.recent.Load()
	if last != nil && last.roots == roots && time.Now().Before(last.until) {
		return slices.Clone(last.lists)
	}
	lists := w.Discover()
	w.recent.CompareAndSwap(last, &discovery{roots, slices.Clone(lists), time.Now().Add(10 * time.Second)})
	return lists
}

// Several reports whether more than one list is about.
func (w *Workspace) Several() bool { return len(w.Recent()) > 1 }

// Candidates returns the lists that could stand in for a default list that does
// not exist. Among them are those that git tracks and may be replacing just now.
func (w *Workspace) Candidates(missing List) []List {
	roots, r := *w.roots.Load(), root{dir: missing.Root}
	if i := slices.IndexFunc(roots, func(other root) bool { return other.dir == r.dir }); i >= 0 {
		r = roots[i]
	}
	found := w.search(roots, r)
	return append(found.lists, found.gone...)
}

// findings are what a folder offers, apart from the repositories inside it.
type findings struct {
	lists        []List
	gone         []List   // tracked, and not on disk
	repositories []string // below the root, each with a final slash
	files        int      // how many were looked at
	partial      bool
}

func (w *Workspace) search(roots []root, r root) findings { return w.searchBelow(roots, r, "") }

// searchBelow takes a folder of the root with a final slash, or none.
func (w *Workspace) searchBelow(roots []root, r root, folder string) (found findings) {
	top, err := realPath(r.dir)
	if err != nil || w.isHomeOrTop(top) { // on macOS, walking the home folder raises privacy prompts
		return found
	}
	names, listed := w.gitFiles(filepath.Join(top, folder))
	if !listed {
		names, found.partial = walk(filepath.Join(top, folder))
	}
	found.files = len(names)
	for i, name := range names {
		names[i] = folder + name
		// A .git file marks a worktree, which holds copies, or a submodule, which is vendored.
		if strings.HasSuffix(name, "/") && isOffered(name) && isFolder(filepath.Join(top, names[i], ".git")) {
			found.repositories = append(found.repositories, names[i])
		}
	}
	for _, relative := range w.offered(names) {
		link, target := filepath.Join(r.dir, relative), filepath.Join(top, relative)
		list := List{Path: target, Link: link, Name: displayName(roots, r, link), Root: r.dir}
		if info, err := os.Lstat(target); err != nil {
			found.gone = append(found.gone, list)
		} else if info.Mode().IsRegular() {
			found.lists = append(found.lists, list)
		} else if list, err := w.find(roots, link); err == nil && isFile(list.Path) {
			found.lists = append(found.lists, list)
		}
	}
	found.lists = distinct(found.lists)
	return found
}

// offered picks the lists among a root's files, shallow ones first.
func (w *Workspace) offered(names []string) []string {
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.HasSuffix(name, "/") || !w.isListName(name) || !isOffered(name)
	})
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	hasTasks := map[string]bool{}
	for _, name := range names {
		if strings.EqualFold(path.Base(name), "tasks.md") {
			hasTasks[path.Dir(name)] = true
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.EqualFold(path.Base(name), "plan.md") && hasTasks[path.Dir(name)] // the design that those tasks come from
	})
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
func walk(top string) (names []string, partial bool) {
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
			switch {
			case !entry.IsDir():
				names = append(names, name)
			case !isOffered(name + "/"):
			case len(queue) < maxFolders && strings.Count(name, "/") < maxDepth:
				queue = append(queue, name+"/")
			default:
				partial = true
			}
		}
	}
	return names, partial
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

// Package workspace decides which file a request means, and whether Ticklist
// may touch it. It only looks at names: it never opens a list, writes nothing,
// and knows nothing of Markdown or of any protocol.
package workspace

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// DefaultName is the list of a folder, in any letter case.
const DefaultName = "TODO.md"

// Config is what the user said when starting Ticklist.
type Config struct {
	Roots   []string // workspace folders
	File    string   // another default list; relative to each root, or without roots to WorkDir
	Lists   []string // globs that name further lists
	WorkDir string   // the process's own when empty
	Home    string   // the user's own when empty
}

// List is a file that Ticklist may read and write. It need not exist.
type List struct {
	Path string // absolute, after symlinks: the file to read, lock and replace
	Link string // absolute, as the user knows it
	Name string // for replies; Resolve accepts it
	Root string // the workspace folder or git worktree that it belongs to
}

// Workspace is safe for concurrent use.
type Workspace struct {
	config Config
	roots  atomic.Pointer[[]root]

	mu        sync.Mutex
	several   bool
	countedAt time.Time
}

// New checks the configuration. A missing folder is reported by Resolve, so
// that it does not take a server's other folders down with it.
func New(config Config) (*Workspace, error) {
	for _, glob := range config.Lists {
		if _, err := path.Match(filepath.ToSlash(glob), ""); err != nil {
			return nil, fmt.Errorf("--lists %q is not a valid glob: %w", glob, err)
		}
	}
	workDir, err := filepath.Abs(config.WorkDir)
	if err != nil {
		return nil, fmt.Errorf("cannot tell the working directory: %w", err)
	}
	config.WorkDir = workDir
	if config.Home == "" {
		config.Home, _ = os.UserHomeDir() // without one there is no home to protect
	}
	w := &Workspace{config: config}
	if config.File != "" {
		w.config.File = w.expandHome(config.File)
	}
	switch {
	case len(config.Roots) > 0:
		w.setRoots(config.Roots)
	case config.File != "":
		w.config.File = absolute(workDir, w.config.File)
		w.setRoots([]string{w.projectOf(w.config.File)})
	default:
		w.setRoots(nil)
	}
	return w, nil
}

// FollowsClient reports whether a client's roots would be used, which they are
// unless a flag has named the folders or the file.
func (w *Workspace) FollowsClient() bool {
	return len(w.config.Roots) == 0 && w.config.File == ""
}

// SetClientRoots takes the folders, as paths, that an MCP client offers. With
// none, the working directory decides again.
func (w *Workspace) SetClientRoots(folders []string) {
	if w.FollowsClient() {
		w.setRoots(folders)
	}
}

// Roots returns the workspace folders, the default one first.
func (w *Workspace) Roots() []string {
	var folders []string
	for _, r := range *w.roots.Load() {
		folders = append(folders, r.dir)
	}
	return folders
}

// Defaults returns the default list of each root, whether it exists or not.
func (w *Workspace) Defaults() []List {
	roots := *w.roots.Load()
	var lists []List
	for _, r := range roots {
		if list, err := w.defaultList(roots, r); err == nil {
			lists = appendNew(lists, list)
		}
	}
	return lists
}

// MayCreate says why a list that does not exist yet must not be made. Hosts
// often start servers in the home folder or at the top of the disk, where
// nobody would look for a project's list.
func (w *Workspace) MayCreate(list List) error {
	folder := filepath.Dir(list.Path)
	if !w.isHomeOrTop(folder) {
		return nil
	}
	isList := func(other List) bool { return other.Path == list.Path }
	if !w.FollowsClient() && slices.ContainsFunc(w.Defaults(), isList) {
		return nil
	}
	return fmt.Errorf("%s is not a project folder, so no list was created there: "+
		"run Ticklist in the project, or start it with --root DIR or --file PATH", folder)
}

func appendNew(lists []List, list List) []List {
	if slices.ContainsFunc(lists, func(other List) bool { return other.Path == list.Path }) {
		return lists
	}
	return append(lists, list)
}

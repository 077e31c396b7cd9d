package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ticklist/server/internal/checkout"
)

// root is a folder whose lists may be used: a workspace folder or a worktree.
type root struct {
	dir  string
	name string // empty for a worktree
}

func (w *Workspace) setRoots(folders []string) {
	if len(folders) == 0 {
		folders = []string{w.nearestProject()}
	}
	var roots []root
	for _, folder := range folders {
		dir := absolute(w.config.WorkDir, w.expandHome(folder))
		if !slices.ContainsFunc(roots, func(r root) bool { return sameName(r.dir, dir) }) {
			roots = append(roots, root{dir: dir})
		}
	}
	for i := range roots {
		roots[i].name = shortestName(roots, i)
	}
	w.roots.Store(&roots)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.countedAt = time.Time{}
}

// shortestName is the folder's name, after as many of its parents as tell it
// from the other roots.
func shortestName(roots []root, index int) string {
	full := filepath.ToSlash(roots[index].dir)
	for cut := strings.LastIndexByte(full, '/'); cut > 0; cut = strings.LastIndexByte(full[:cut], '/') {
		tail := full[cut:]
		shared := slices.ContainsFunc(roots, func(other root) bool {
			return other.dir != roots[index].dir && strings.HasSuffix(filepath.ToSlash(other.dir), tail)
		})
		if !shared && tail != "/" {
			return tail[1:]
		}
	}
	return strings.TrimSuffix(full, "/")
}

// nearestProject is the closest folder at or above the working directory that
// has a list or is a git root. A repository of dotfiles in the home folder does
// not make everything below it one project.
func (w *Workspace) nearestProject() string {
	for dir := range upward(w.config.WorkDir) {
		if hasList(dir) || checkout.IsTop(dir) && !w.isHomeOrTop(dir) {
			return dir
		}
	}
	return w.config.WorkDir
}

// projectOf is the root for a list that was named without one.
func (w *Workspace) projectOf(file string) string {
	if c, found := checkout.Of(file); found && !w.isHomeOrTop(c.Top) {
		return c.Top
	}
	for dir := range upward(filepath.Dir(file)) {
		if isFolder(dir) {
			return dir
		}
	}
	return filepath.Dir(file)
}

func hasList(dir string) bool {
	file, err := spelling(filepath.Join(dir, DefaultName))
	if err != nil {
		return true // several, in fact
	}
	_, err = os.Lstat(file)
	return err == nil
}

func (w *Workspace) isHomeOrTop(dir string) bool {
	return filepath.Dir(dir) == dir || sameFile(dir, w.config.Home)
}

// expandHome reads a leading ~, which no shell has done for a host's
// configuration file or an agent's argument.
func (w *Workspace) expandHome(file string) string {
	if w.config.Home != "" && (file == "~" || strings.HasPrefix(filepath.ToSlash(file), "~/")) {
		return filepath.Join(w.config.Home, file[1:])
	}
	return file
}

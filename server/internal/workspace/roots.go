package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ticklist/server/internal/checkout"
)

// root is a folder whose lists may be used: a workspace folder or a worktree.
type root struct {
	dir  string
	name string // empty for a worktree
}

func (w *Workspace) setRoots(folders []string) {
	if len(folders) == 0 {
		folders = []string{w.nearestProject(w.config.WorkDir)}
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

// nearestProject is the closest folder at or above start that has a TODO.md or is a git root, or else
// that has another general list.
// A repository of dotfiles in the home folder does not make everything below it one project.
func (w *Workspace) nearestProject(start string) string {
	for dir := range upward(start) {
		if hasFile(filepath.Join(dir, DefaultName)) || checkout.IsTop(dir) && !w.isHomeOrTop(dir) {
			return dir
		}
	}
	for dir := range upward(start) {
		isThere := func(name string) bool { return !strings.Contains(name, "/") && hasFile(filepath.Join(dir, name)) }
		if !w.isHomeOrTop(dir) && slices.ContainsFunc(generalLists, isThere) {
			return dir
		}
	}
	return start
}

// projectOfClient is the project that a client's root lies in: some name the folder that they were started in.
func (w *Workspace) projectOfClient(folder string) string {
	if project := w.nearestProject(folder); isFolder(folder) && !w.isHomeOrTop(project) {
		return project
	}
	return folder
}

// windowRoot is the editor's folder that holds the working directory, or a worktree or repository inside that.
func (w *Workspace) windowRoot() (dir string, found bool) {
	if len(w.config.Window.Roots) == 0 {
		return "", false
	}
	for above := range upward(w.config.WorkDir) {
		if dir == "" && checkout.IsTop(above) {
			dir = above
		}
		if slices.ContainsFunc(w.config.Window.Roots, func(r string) bool { return sameFile(r, above) }) {
			return cmp.Or(dir, above), true
		}
	}
	return "", false
}

// pluginFolders matches where agent hosts and editors install plugins.
var pluginFolders = regexp.MustCompile(`/\.(claude|codex|copilot|cursor|gemini|vscode[^/]*)/([a-z]+-)?(plugins|extensions)/`)

// isPlugin reports whether dir belongs to a host's plugin, where some hosts start its server.
// The repository in which a plugin is written is a project like any other.
func isPlugin(dir string) bool {
	has := func(manifest string) bool { return isFile(filepath.Join(dir, manifest)) }
	manifests := []string{".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "gemini-extension.json"}
	return pluginFolders.MatchString(filepath.ToSlash(dir)+"/") || slices.ContainsFunc(manifests, has) && !checkout.IsTop(dir)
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

// hasFile takes any letter case.
func hasFile(file string) bool {
	file, err := spelling(file)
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

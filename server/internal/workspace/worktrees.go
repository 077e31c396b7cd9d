package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func isGitRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// gitRoot is the top of the checkout that holds dir, or "".
func gitRoot(dir string) string {
	for above := range upward(dir) {
		if isGitRoot(above) {
			return above
		}
	}
	return ""
}

// worktrees returns the checkouts of the roots' repositories, each root's own
// first. It reads git's files, so git need not be installed.
func (w *Workspace) worktrees(roots []root) []root {
	var found []root
	for _, r := range roots {
		dir, err := realPath(r.dir)
		if err != nil {
			continue
		}
		for _, top := range checkouts(gitRoot(dir)) {
			known := slices.ContainsFunc(found, func(other root) bool { return sameFile(other.dir, top) })
			if !known && !w.isHomeOrTop(top) {
				found = append(found, root{dir: top})
			}
		}
	}
	return found
}

// checkouts trusts a link between a repository and a worktree only where both
// ends name each other: one end alone is stale, or came with an archive.
func checkouts(top string) []string {
	if top == "" {
		return nil
	}
	tops := []string{top}
	repository := gitDir(top)
	if common := pathIn(filepath.Join(repository, "commondir"), ""); common != "" {
		if !sameFile(linkedCheckout(repository), top) || !sameFile(filepath.Join(repository, "..", ".."), common) {
			return tops
		}
		repository = common
		if filepath.Base(common) == ".git" { // a bare repository has no main checkout
			tops = append(tops, filepath.Dir(common))
		}
	} else if !isFolder(filepath.Join(top, ".git")) {
		return tops // a submodule, or a pointer that nothing confirms
	}
	entries, _ := os.ReadDir(filepath.Join(repository, "worktrees")) // most repositories have none
	for _, entry := range entries {
		if linked := linkedCheckout(filepath.Join(repository, "worktrees", entry.Name())); linked != "" {
			tops = append(tops, linked)
		}
	}
	return tops
}

func gitDir(top string) string {
	dotGit := filepath.Join(top, ".git")
	if target := pathIn(dotGit, "gitdir:"); target != "" {
		return target
	}
	return dotGit
}

// linkedCheckout is the worktree of one entry under .git/worktrees, or "".
func linkedCheckout(entry string) string {
	dotGit := pathIn(filepath.Join(entry, "gitdir"), "")
	if dotGit == "" || !sameFile(gitDir(filepath.Dir(dotGit)), entry) {
		return ""
	}
	return filepath.Dir(dotGit)
}

// pathIn reads one of git's files that hold a single path, or returns "".
func pathIn(file, prefix string) string {
	const longestPath = 32 << 10
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > longestPath {
		return ""
	}
	content, _ := os.ReadFile(file)
	target, found := strings.CutPrefix(string(content), prefix)
	if target = strings.TrimSpace(target); !found || target == "" {
		return ""
	}
	return absolute(filepath.Dir(file), target)
}

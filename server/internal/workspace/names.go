package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// isListName reports whether a path below a root, with slashes, names a list.
func (w *Workspace) isListName(relative string) bool {
	parts := strings.Split(strings.ToLower(relative), "/")
	if slices.Contains(parts, ".git") {
		return false
	}
	name := parts[len(parts)-1]
	isDefault := w.config.File != "" && sameName(relative, w.config.File) // of a worktree
	if name == "todo.md" || name == "tasks.md" || isDefault {
		return true
	}
	return slices.ContainsFunc(w.config.Lists, func(glob string) bool {
		glob = strings.ToLower(filepath.ToSlash(glob))
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob // as in .gitignore
		}
		return matchParts(strings.Split(strings.TrimPrefix(path.Clean(glob), "/"), "/"), parts)
	})
}

// matchParts is path.Match with ** for any number of folders.
func matchParts(glob, parts []string) bool {
	if len(glob) == 0 || len(parts) == 0 {
		return len(glob) == len(parts)
	}
	if glob[0] == "**" {
		return matchParts(glob[1:], parts) || matchParts(glob, parts[1:]) || len(glob) == 1
	}
	matched, _ := path.Match(glob[0], parts[0]) // New has checked the syntax
	return matched && matchParts(glob[1:], parts[1:])
}

func isMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(file)))
}

func stem(file string) string {
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

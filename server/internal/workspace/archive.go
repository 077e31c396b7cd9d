package workspace

import (
	"fmt"
	"path/filepath"
)

// ResolveArchive returns the file that a person has named to take finished work. Unlike a list it may have any
// Markdown name, such as DONE.md. No agent's request may come here.
func (w *Workspace) ResolveArchive(file string) (List, error) {
	if !isMarkdown(file) {
		return List{}, fmt.Errorf("%q is not a Markdown file: give a name such as DONE.md", file)
	}
	wider := &Workspace{config: w.config, chosen: compile([]string{"*" + filepath.Ext(file)})}
	wider.roots.Store(w.roots.Load())
	list, err := wider.find(*w.roots.Load(), file)
	if err == nil && isInstructions(list.Path) {
		return List{}, fmt.Errorf("%q is not a place for tasks: it holds instructions for agents", file)
	}
	return list, err
}

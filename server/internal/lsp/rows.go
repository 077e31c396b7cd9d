package lsp

import (
	"cmp"
	"strings"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/shared"
)

const (
	longestLabel   = 200
	longestTooltip = 1000
)

func (o outline) sectionRow(section todo.Section, firstUnfinished bool) shared.TreeNode {
	return shared.TreeNode{
		ID:          address{file: o.file, section: o.refs[section.Index()]}.String(),
		Kind:        "section",
		Target:      shared.Target{File: o.file, Section: sectionPath(section), SectionRef: o.refs[section.Index()], Line: section.Line()},
		Label:       cmp.Or(mdtext.Shorten(section.Title(), longestLabel), "(no title)"),
		Description: view.ProgressOf(section).String(),
		Tooltip:     mdtext.Shorten(section.Title(), longestTooltip) + "\n" + view.ProgressOf(section).InWords(),
		Children:    true,
		Expanded:    firstUnfinished || o.doc.Len() <= openUpTo && anyToDo(section.Tasks()),
	}
}

func (o outline) taskRow(task todo.Task) shared.TreeNode {
	state, count := view.StateOf(task), view.ProgressInside(task)
	var details []string
	if count.Total() > 0 {
		details = append(details, count.String())
	}
	if owner := task.Meta().Owner; owner != "" {
		details = append(details, "@"+owner)
	}
	if state.Reason != "" {
		details = append(details, state.Reason)
	}
	id := task.ID()
	return shared.TreeNode{
		ID:          address{file: o.file, task: id}.String(),
		Kind:        "task",
		Target:      shared.Target{File: o.file, Task: id, Line: task.Line()},
		Label:       cmp.Or(mdtext.Shorten(task.Title(), longestLabel), "(no text)"),
		Description: mdtext.Shorten(strings.Join(details, " · "), longestLabel),
		Tooltip:     mdtext.Shorten(strings.TrimSpace(task.Text()+"\n\n"+task.Notes()), longestTooltip),
		State:       state.Name,
		Children:    len(o.shown(task.Subtasks())) > 0,
		Expanded:    o.doc.Len() <= openUpTo && task.Status() != todo.Done,
	}
}

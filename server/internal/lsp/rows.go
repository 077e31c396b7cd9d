package lsp

import (
	"cmp"
	"strings"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/todo"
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
		Description: progressOf(section.Totals()).String(),
		Tooltip:     mdtext.Shorten(section.Title(), longestTooltip) + "\n" + progressOf(section.Totals()).inWords(),
		Children:    true,
		Expanded:    firstUnfinished || o.doc.Len() <= openUpTo && anyToDo(section.Tasks()),
	}
}

func (o outline) taskRow(task todo.Task) shared.TreeNode {
	state, why := stateOf(task)
	var count progress
	for subtask := range task.Subtasks() {
		if count.total++; subtask.Status() == todo.Done {
			count.done++
		}
	}
	var details []string
	if count.total > 0 {
		details = append(details, count.String())
	}
	if owner := task.Meta().Owner; owner != "" {
		details = append(details, "@"+owner)
	}
	if why != "" {
		details = append(details, why)
	}
	if !task.Boxed() && o.doc.Totals().Boxed() > 0 {
		details = append(details, "no box") // which is why the counts leave it out
	}
	id := task.ID()
	return shared.TreeNode{
		ID:          address{file: o.file, task: id}.String(),
		Kind:        "task",
		Target:      shared.Target{File: o.file, Task: id, Line: task.Line()},
		Label:       cmp.Or(mdtext.Shorten(task.Title(), longestLabel), "(no text)"),
		Description: mdtext.Shorten(strings.Join(details, " · "), longestLabel),
		Tooltip:     mdtext.Shorten(strings.TrimSpace(task.Text()+"\n\n"+task.Notes()), longestTooltip),
		State:       state,
		Children:    len(o.shown(task.Subtasks())) > 0,
		Expanded:    o.doc.Len() <= openUpTo && task.Status() != todo.Done,
	}
}

// stateOf gives a TreeNode's state, and the words that say it where a checkbox cannot.
func stateOf(task todo.Task) (state, why string) {
	switch status := task.Status(); {
	case status == todo.Doing:
		return status.String(), "in progress"
	case status == todo.Other:
		return status.String(), "[" + task.Mark() + "]"
	case status == todo.Done:
		return status.String(), ""
	case task.Ready(""):
		return "ready", ""
	}
	var labels []string
	for _, blocker := range task.Blockers() {
		labels = append(labels, blocker.Label)
	}
	if len(labels) > 0 {
		return "blocked", "needs " + strings.Join(labels, ", ")
	}
	return "open", ""
}

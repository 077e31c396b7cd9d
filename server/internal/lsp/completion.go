package lsp

import (
	"strings"

	"ticklist/server/internal/todo"
)

// completions offers the other tasks' labels where the cursor ends "needs:" or "needs:a,".
func completions(p page, params documentParams) []completionItem {
	cursor := p.offset(params.Position)
	line := p.position(cursor).Line
	before := string(p.text[p.lines[line]:cursor])
	listed, isNeeds := strings.CutPrefix(before[strings.LastIndexAny(before, " \t")+1:], "needs:")
	own, inTask := p.doc.TaskAt(line + 1)
	if !isNeeds || !inTask {
		return nil
	}
	labels := strings.Split(listed, ",")
	typed := textRange{p.position(cursor - len(labels[len(labels)-1])), p.position(cursor)}
	offered := map[string]bool{}
	for _, label := range labels[:len(labels)-1] {
		offered[label] = true
	}

	const referenceKind = 18
	var items []completionItem
	for task := range p.doc.Tasks() {
		for _, label := range task.Meta().Labels {
			if task != own && !offered[label] {
				offered[label] = true
				items = append(items, completionItem{label, referenceKind, todo.Shorten(task.Title(), longestLabel), textEdit{typed, label}})
			}
		}
	}
	return items
}

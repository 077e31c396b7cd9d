package lsp

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"ticklist/server/internal/mdtext"
)

// completions offers the other tasks' labels where the cursor ends "needs:" or "needs:a,".
// Enter accepts whatever is suggested, so nothing is once a label stands there in full.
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
			if task != own && label == labels[len(labels)-1] {
				return nil
			}
			if task != own && !offered[label] {
				offered[label] = true
				items = append(items, completionItem{label, referenceKind, mdtext.Shorten(task.Title(), longestLabel), textEdit{typed, label}, ""})
			}
		}
	}
	// From here on the editor filters by itself. No label matches a filter that stops short of it.
	for i, item := range items {
		for end := range item.Label {
			if _, size := utf8.DecodeRuneInString(item.Label[end:]); end >= len(labels[len(labels)-1]) && offered[item.Label[:end+size]] {
				items[i].FilterText = cmp.Or(item.Label[:end], " ")
				break
			}
		}
	}
	return items
}

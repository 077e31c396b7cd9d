package todo

import (
	"strings"

	"ticklist/server/internal/mdtext"
)

// move takes a task with all that it holds to a destination, and gives its new index.
func (w *draft) move(t Task, to destination) (int, error) {
	d, target := t.doc, to.task()
	if below, ok := t.below(); to.before == t.index || to.after == t.index || ok && to.before == below.index {
		return t.index, nil
	}
	if target >= 0 && t.holds(d.Task(target)) {
		return 0, Refuse("%q cannot move inside itself. Name a task outside it.", mdtext.Excerpt(t.text()))
	}
	if slots := d.slots(to); slots[0].at == t.end() && slots[0].depth == t.Depth() && slots[0].headings == 0 && to.before < 0 {
		return t.index, nil
	}
	if !t.Boxed() && to.isUnderBox(d) {
		if err := w.box(t, t.Status()); err != nil {
			return 0, err
		}
		t = w.doc.Task(t.index)
	}
	for _, index := range []*int{&to.before, &to.after, &to.parent} {
		if *index > t.index {
			*index -= 1 + t.Descendants()
		}
	}
	return w.moveAll([]Task{t}, to)
}

// moveAll moves tasks to a destination that is given as it will be once they have left.
func (w *draft) moveAll(tasks []Task, to destination) (int, error) {
	entries := make([]entry, len(tasks))
	for i, t := range tasks {
		entries[i].lines = t.restyled
		for inner := range t.subtree() {
			moved := inner.shape()
			moved.depth -= t.Depth()
			entries[i].shapes = append(entries[i].shapes, moved)
		}
	}
	// Where the last line has no break, removing it would take the break above along, and the kind of that would be lost.
	var lentBreak string
	if d, last := w.doc, tasks[len(tasks)-1]; last.end() == len(d.src) && !mdtext.StartsLine(d.src, len(d.src)) {
		lentBreak = d.eolNear(len(d.src))
		if err := w.try(plan{edits: []Edit{{Start: len(d.src), End: len(d.src), Text: lentBreak}}}); err != nil {
			return 0, err
		}
		for i, t := range tasks {
			tasks[i] = w.doc.Task(t.index)
		}
	}
	eol := w.doc.eolNear(0)
	if err := w.remove(tasks); err != nil {
		return 0, err
	}
	w.doc.lostEOL = eol
	at, err := w.insert(entries, to)
	if err == nil && lentBreak != "" {
		err = w.try(plan{edits: []Edit{{Start: len(mdtext.TrimEOL(w.doc.src)), End: len(w.doc.src), Text: ""}}})
	}
	return at, err
}

func (to destination) isUnderBox(d *Doc) bool {
	outer, ok := d.Task(to.task()), to.task() >= 0
	if ok && to.parent < 0 {
		outer, ok = outer.Parent()
	}
	return ok && outer.Boxed()
}

// restyled gives the task's lines in another style, with their content as it is.
func (t Task) restyled(to style, cautious bool) []string {
	from, quotes := t.style(), int(t.item().quotes)
	lines := mdtext.SplitLines(t.doc.src[t.start():t.end()])
	lines[0] = to.String() + lines[0][t.item().content:]
	sameWidth := len(from.marker+from.pad) == len(to.marker+to.pad)
	for i, line := range lines[1:] {
		rest, prefixed := strings.CutPrefix(line, from.prefix)
		switch {
		case mdtext.IsBlank([]byte(line), quotes):
			if from.blank() != to.blank() {
				lines[i+1] = to.blank()
			}
		case !cautious && prefixed && (sameWidth || strings.HasPrefix(rest, "\t")):
			lines[i+1] = to.prefix + rest
		default:
			// Tabs become spaces here, because what a tab is worth depends on where it starts.
			content := mdtext.Dedent(line, quotes, mdtext.Width(from.inside()))
			text := strings.TrimLeft(content, " \t")
			margin := mdtext.Width(from.inside()+content[:len(content)-len(text)]) - mdtext.Width(from.inside())
			lines[i+1] = to.inside() + strings.Repeat(" ", margin) + text
		}
	}
	return lines
}

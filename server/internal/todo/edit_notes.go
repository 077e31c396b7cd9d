package todo

import (
	"bytes"
	"iter"
	"strings"

	"ticklist/server/internal/mdtext"
)

// Notes is the task's content other than its first line and its subtasks, without indentation.
func (t Task) Notes() string {
	if mdtext.LineEnd(t.doc.src, t.start()) == t.end() {
		return ""
	}
	quotes, column := int(t.item().quotes), mdtext.Width(t.style().inside())
	var parts []string
	for from, to := range t.noteSpans() {
		if from >= t.bodyStart() {
			column = 0
		}
		var lines []string
		for line := range bytes.Lines(t.doc.src[from:to]) {
			lines = append(lines, mdtext.UnescapeLine(strings.TrimRight(mdtext.Dedent(string(line), quotes, column), " \t\r\n")))
		}
		if part := strings.Trim(strings.Join(lines, "\n"), "\n"); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

// noteSpans yields the runs of lines before, between and after the subtasks. Some may be empty.
func (t Task) noteSpans() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := mdtext.LineEnd(t.doc.src, t.start())
		for subtask := range t.Subtasks() {
			if !yield(from, subtask.start()) {
				return
			}
			from = subtask.end()
		}
		if body := max(from, t.bodyStart()); yield(from, body) && body < t.end() {
			yield(body, t.end())
		}
	}
}

// note appends a note to t's own content.
func (w *draft) note(t Task, note string) error {
	note, err := cleanNote(note)
	if err != nil || note == "" {
		return err
	}
	d, style := t.doc, t.style()
	at, lastLine := mdtext.LineEnd(d.src, t.start()), ""
	for from, to := range t.noteSpans() {
		if end := mdtext.SkipBlanksBack(d.src, to, from, int(t.item().quotes)); end > from {
			at, lastLine = end, string(d.src[mdtext.LineStart(d.src, end-1):end])
		}
	}
	want := t.shape()
	var attempts []plan
	attempt := func(notes string, lines ...string) {
		want.notes = t.Notes() + "\n" + notes
		edits := []Edit{d.replaceLines(at, at, lines)}
		attempts = append(attempts, plan{edits: edits, changed: map[int]shape{t.index: want}})
	}

	if at > t.bodyStart() {
		attempt(note, append([]string{""}, mdtext.NoteLines(note, true)...)...)
		attempt(note, append([]string{""}, mdtext.EscapeAll(note)...)...)
	}
	// Notes kept as bullets get one more.
	content := strings.TrimLeft(lastLine, "> \t")
	if mdtext.MarkerLength([]byte(content)) == 1 && !strings.Contains(note, "\n") && t.Boxed() {
		bullet := content[:1] + " "
		if escaped := mdtext.EscapeLine(note); mdtext.MarkerLength([]byte(note)) == 0 {
			attempt(bullet+escaped, lastLine[:len(lastLine)-len(content)]+bullet+escaped)
		}
	}
	for _, lines := range [][]string{mdtext.NoteLines(note, t.Boxed()), mdtext.EscapeAll(note)} {
		lines = mdtext.Indent(lines, style.inside())
		blank := []string{style.blank()}
		attempt(note, lines...)
		attempt(note, append(blank, lines...)...)
		attempt(note, append(lines, blank...)...)
	}
	return w.try(attempts...)
}

package todo

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// WholeTitle is Title together with the lines that its sentence wraps to.
func (t Task) WholeTitle() string {
	return strings.Join(append([]string{t.Title()}, t.wrappedLines()...), " ")
}

// wrappedLines are the first lines of the notes, as far as they go on with the text.
func (t Task) wrappedLines() (lines []string) {
	at, last := mdtext.LineEnd(t.doc.src, t.start()), t.Text()
	for note := range strings.Lines(t.Notes()) {
		note = strings.TrimSpace(note)
		end := mdtext.LineEnd(t.doc.src, at)
		if note == "" || strings.Trim(string(t.doc.src[at:end]), " \t\r\n>") != note || !wrapsTo(last, note) {
			break
		}
		lines, last, at = append(lines, note), note, end
	}
	return lines
}

// wrapsTo tells a wrapped sentence from a note, which Markdown does not: the line stops in mid-air,
// or is full and the next one does not start anew.
func wrapsTo(line, next string) bool {
	const fullLine = 56
	words, _ := fields.Cut(line)
	if words == "" || mdtext.BlockSyntaxAt(next) >= 0 {
		return false
	}
	lastWord, nextWord := words[strings.LastIndexByte(words, ' ')+1:], next[:fields.WordEnd(next, 0)]
	end, _ := utf8.DecodeLastRuneInString(lastWord)
	if strings.ContainsRune(",—–(", end) || slices.Contains(strings.Fields("a an and as at by for from in into of on or that the to with"), lastWord) && !startsAnew(nextWord) {
		return true
	}
	// A claim puts its owner at the end of the first line, even in the middle of a sentence.
	closed := fields.Without(line, func(f fields.Field) bool { return f.Kind == fields.Owner }) != words
	return !closed && !strings.ContainsRune(".!?", end) && len(words)+len(nextWord) >= fullLine && !startsAnew(nextWord)
}

func startsAnew(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && word != strings.ToUpper(word) || strings.ContainsRune("[*_", first) || strings.HasSuffix(word, ":")
}

// unwrap takes away the lines that a title wraps to, as a new one is to replace it all.
func (w *draft) unwrap(t Task) error {
	lines := t.wrappedLines()
	if len(lines) == 0 {
		return nil
	}
	start := mdtext.LineEnd(w.doc.src, t.start())
	end, want := start, t.shape()
	for range lines {
		start, end = end, mdtext.LineEnd(w.doc.src, end)
		_, want.notes, _ = strings.Cut(want.notes, "\n")
	}
	edit := Edit{Start: t.Span().TextEnd, End: start + len(mdtext.TrimEOL(w.doc.src[start:end]))}
	return w.try(plan{edits: []Edit{edit}, changed: map[int]shape{t.index: want}})
}

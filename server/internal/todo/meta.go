package todo

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Meta is what a task's text says about it.
type Meta struct {
	Tags     []string
	Owner    string
	Due      string
	Priority string
	Labels   []string // the names by which other tasks can need it
	Needs    []string
}

// Meta reads the task's tags, owner, date, priority, labels and dependencies.
func (t Task) Meta() Meta { return readMeta(t.Text()) }

func readMeta(text string) Meta {
	var meta Meta
	if label := leadingLabel(text); label != "" {
		meta.Labels = []string{label}
	}
	var buffer [usualFields]field
	for _, f := range readFields(text, buffer[:0]) {
		switch f.kind {
		case tagField:
			meta.Tags = append(meta.Tags, f.value)
		case ownerField:
			meta.Owner = f.value
		case dueField:
			meta.Due = f.value
		case priorityField:
			meta.Priority = f.value
		case labelField:
			meta.Labels = append(meta.Labels, f.value)
		case needsField:
			meta.Needs = append(meta.Needs, strings.FieldsFunc(f.value, func(r rune) bool { return r == ',' })...)
		default:
		}
	}
	return meta
}

const usualFields = 16

// Title is the text without its owner, id: label, dependencies and done date.
func (t Task) Title() string { return title(t.Text()) }

func title(text string) string { return without(text, field.isBookkeeping) }

// Key is the title without case or spacing. It is what stays the same while a
// task is ticked, claimed or moved, and twins share it.
func (t Task) Key() string { return fold(title(t.Text())) }

// without takes some fields out of a text, each with the space before it.
func without(text string, unwanted func(field) bool) string {
	var kept strings.Builder
	end := 0
	for _, f := range readFields(text, nil) {
		if !unwanted(f) {
			kept.WriteString(text[end:f.end])
		}
		end = f.end
	}
	return strings.TrimSpace(kept.String())
}

// withField puts a word in the place of a text's last field of one kind, or at its end. With no word, all of the kind go.
func withField(text string, kind fieldKind, word string) string {
	if word == "" {
		return without(text, func(f field) bool { return f.kind == kind })
	}
	for _, f := range slices.Backward(readFields(text, nil)) {
		if f.kind == kind {
			// Of several names the last is the owner, and the others are the author's.
			return without(text[:f.start]+word+text[f.end:], func(other field) bool {
				return other.kind == kind && other.start < f.start && kind != ownerField
			})
		}
	}
	return withWord(text, word)
}

// withWord puts a word at the end of a text, ahead of what has to stay last.
func withWord(text, word string) string {
	at := len(text)
	for _, f := range slices.Backward(readFields(text, nil)) {
		// The first field stays first: a leading ✅ is also a plain task's status.
		if f.kind == wordField || f.start == 0 && f.kind != anchorField {
			break
		}
		// Obsidian Tasks reads its emoji back from the end of the line.
		if f.kind == anchorField || !startsWithEmoji(word) && (f.kind == ownerField || startsWithEmoji(text[f.start:])) {
			at = f.start
		}
	}
	return strings.TrimSpace(strings.TrimRightFunc(text[:at], unicode.IsSpace) + " " + word + " " + text[at:])
}

func startsWithEmoji(field string) bool { return field[0] >= utf8.RuneSelf }

// fold makes texts equal that differ only in case, Unicode form or spacing.
func fold(text string) string { return string(appendFolded(nil, text)) }

func appendFolded(into []byte, text string) []byte {
	start, pending := len(into), false
	for i := range len(text) {
		c := text[i]
		switch {
		case c >= utf8.RuneSelf:
			folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
			return append(into[:start], strings.Join(strings.Fields(folded), " ")...)
		case isSpace(c):
			pending = len(into) > start
			continue
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		}
		if pending {
			into, pending = append(into, ' '), false
		}
		into = append(into, c)
	}
	return into
}

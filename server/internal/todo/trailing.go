package todo

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// Field is a tag, owner, date, priority, label or dependency.
type Field struct {
	Name string // equal for two values of one field, and of no other meaning
	Text string // as written, with the space before it
}

// CutFields splits a task's text into its words and the fields that follow them.
func CutFields(text string) (words string, trailing []Field) {
	fields := readFields(text, nil)
	end := len(text)
	for i := len(fields) - 1; i > 0 && fields[i].kind != wordField; i-- {
		f := fields[i]
		name := strconv.Itoa(int(f.kind))
		switch f.kind {
		case tagField:
			name += f.value
		case dateField:
			emoji, _ := utf8.DecodeRuneInString(text[f.start:])
			name += string(emoji)
		default:
		}
		end = fields[i-1].end
		trailing = append(trailing, Field{name, text[end:f.end]})
	}
	slices.Reverse(trailing)
	return text[:end], trailing
}

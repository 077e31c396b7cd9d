package todo

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// Status is how far a task has come.
type Status int

// Other stands for the marks on whose meaning tools disagree. It counts as not done.
const (
	Open Status = iota
	Doing
	Done
	Other
)

func (s Status) String() string { return [...]string{"open", "doing", "done", "other"}[s] }

// ParseStatus reads one of the statuses that Ticklist writes.
func ParseStatus(name string) (Status, error) {
	for _, status := range []Status{Open, Doing, Done} {
		if strings.EqualFold(name, status.String()) {
			return status, nil
		}
	}
	return Open, Refuse("%q is not a status. Use open, doing or done.", mdtext.Excerpt(name))
}

// mark is the character inside a box.
type mark uint16

const noBox mark = 0

func markFor(status Status) mark { return [...]mark{' ', '/', 'x'}[status] }

func (m mark) String() string { return string(rune(m)) }

func (m mark) box() string { return "[" + m.String() + "]" }

func statusOf(m mark) Status {
	switch m {
	case ' ', '\u00a0':
		return Open
	case '/':
		return Doing
	case 'x', 'X', '✓', '√':
		return Done
	}
	return Other
}

// looksFinished reports whether a plain task's text is struck through or led by ✅.
func looksFinished(text string) bool {
	if strings.HasPrefix(text, "✅") {
		return true
	}
	for _, pair := range [][2]string{{"~~", "~~"}, {"~", "~"}, {"<del>", "</del>"}, {"<s>", "</s>"}, {"<strike>", "</strike>"}} {
		rest, opened := strings.CutPrefix(text, pair[0])
		if !opened {
			continue
		}
		struck, after, closed := strings.Cut(rest, pair[1])
		if !closed {
			// The stroke may run on over a wrapped line; a lone tilde is more likely a path or "about".
			return pair[0] != "~"
		}
		// Words that go straight on ("~~Monday~~ Tuesday") are a correction; a remark is set off.
		after = fields.Title(after)
		remark, _ := utf8.DecodeRuneInString(after)
		return struck != "" && struck == strings.TrimRight(struck, " ") &&
			(!unicode.IsLetter(remark) || len(struck) >= len(after) || strings.Contains(strings.ToLower(after), "done"))
	}
	return false
}

// resemblesTask reports whether a line that is no task was probably meant as one.
func resemblesTask(line []byte) bool {
	if bytes.IndexByte(line, '[') < 0 {
		return false
	}
	line = bytes.TrimLeftFunc(line, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsDigit(r) || strings.ContainsRune(">-+*.)•–—"+mdtext.BOM+"\u200b\u200e\u200f", r)
	})
	line, opened := bytes.CutPrefix(line, []byte("["))
	inside, rest, closed := bytes.Cut(line, []byte("]"))
	if !opened || !closed || len(rest) == 0 || bytes.ContainsAny(rest[:1], "([:\r\n") {
		return false
	}
	switch string(bytes.TrimSpace(inside)) {
	case "", "x", "X", "✓", "√", "✔":
		return true
	}
	return false
}

// resemblesHeading reports whether a line starts with "#" signs in a way that no tag does.
func resemblesHeading(line []byte) bool {
	return bytes.HasPrefix(line, []byte("##")) && len(bytes.Trim(line, "# \t\r\n")) > 0 || bytes.HasPrefix(line, []byte("#\u00a0"))
}

// hasFalseBullet reports whether a line starts with a word processor's bullet, or with a no-break space after a real one.
func hasFalseBullet(line []byte) bool {
	const noBreakSpace = "\u00a0"
	line = bytes.TrimLeft(line, " \t"+noBreakSpace)
	if marker, _, found := bytes.Cut(line, []byte(noBreakSpace)); found && len(marker) > 0 && mdtext.MarkerLength(marker) == len(marker) {
		return true
	}
	first, size := utf8.DecodeRune(line)
	next, _ := utf8.DecodeRune(line[size:])
	return (first == '•' || first == '–') && unicode.IsSpace(next)
}

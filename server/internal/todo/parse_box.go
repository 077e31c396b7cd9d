package todo

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticklist/server/internal/mdtext"
)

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

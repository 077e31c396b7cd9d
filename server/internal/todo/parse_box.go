package todo

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// typedIntoBox matches a word that landed after a task's dash, just before its box, or inside that.
var typedIntoBox = regexp.MustCompile(`^(-\pL+ \[[ xX]\]|\pL+\[ \]|\[\pL+ \]|\[ \pL+\]) `)

// resemblesTask reports whether a line that is no task was probably meant as one.
func resemblesTask(line []byte) bool {
	if bytes.IndexByte(line, '[') < 0 {
		return false
	}
	if typedIntoBox.Match(line) {
		return true
	}
	line = bytes.TrimLeftFunc(line, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsDigit(r) || strings.ContainsRune(">-+*.)•–—"+mdtext.BOM+"\u200b\u200e\u200f", r)
	})
	line, opened := bytes.CutPrefix(bytes.TrimPrefix(line, []byte(`\`)), []byte("["))
	inside, rest, closed := bytes.Cut(line, []byte("]"))
	inside = bytes.TrimSuffix(inside, []byte(`\`))
	if !opened || !closed || len(rest) == 0 || bytes.ContainsAny(rest[:1], "([:\r\n") {
		return false
	}
	switch string(bytes.TrimSpace(inside)) {
	case "", "x", "X", "✓", "√", "✔":
		return true
	}
	return false
}

// resemblesStatus reports whether a plain task starts with a box that is not read, or another tool's word for one.
func resemblesStatus(text []byte) bool {
	word, _, _ := bytes.Cut(text, []byte(" "))
	if bytes.HasPrefix(word, []byte("[")) && bytes.HasSuffix(word, []byte("]")) {
		word = bytes.ToUpper(word)
	}
	switch string(bytes.Trim(word, "[]*:")) {
	case "DONE", "DOING", "WIP", "CANCELLED", "CANCELED", "SKIPPED", "N/A", "☐", "☑", "☑️", "☒":
		return true
	}
	return resemblesTask(text)
}

// holdsGluedBox reports whether another task has run into a text, as in "Write docs- [ ] Update logo".
// An escaped dash is meant as text.
func holdsGluedBox(text string) bool {
	for at := 0; strings.Contains(text[at:], "- ["); at++ {
		at = fields.WordEnd(text, at)
		if rest := text[at:]; rest == "" {
			break
		} else if _, length := mdtext.ReadBox([]byte(rest[1:])); length > 0 && strings.HasSuffix(text[:at], "-") && !strings.HasSuffix(text[:at], `\-`) {
			return true
		}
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

package mdtext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// OneLine joins the lines of a text with spaces.
func OneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	kept := lines[:0]
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, " ")
}

const excerptBytes = 80

// Excerpt shortens a text for use inside a sentence.
func Excerpt(text string) string { return Shorten(OneLine(text), excerptBytes) }

// Shorten cuts a text after at most limit bytes, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Fold makes texts equal that differ only in case, Unicode form or spacing.
func Fold(text string) string { return string(AppendFolded(nil, text)) }

func AppendFolded(into []byte, text string) []byte {
	start, pending := len(into), false
	into = slices.Grow(into, len(text))
	for i := range len(text) {
		c := text[i]
		switch {
		case c >= utf8.RuneSelf:
			folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
			return append(into[:start], strings.Join(strings.Fields(folded), " ")...)
		case IsSpace(c):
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

func IsOrnament(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

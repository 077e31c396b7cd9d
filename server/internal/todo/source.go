package todo

import (
	"bytes"
	"unicode/utf8"
)

const bom = "\uFEFF"

func bomLength(src []byte) int { return len(src) - len(bytes.TrimPrefix(src, []byte(bom))) }

// checkText refuses a file that is not text as Ticklist reads it, judging by src[from:to].
func checkText(src []byte, from, to int) error {
	if len(src) > MaxFileBytes {
		return Refuse("The list is past the limit of 32 MiB a file. Move part of it to another file.")
	}
	text := src[from:to]
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return Refuse("The file is not UTF-8: line %d holds a zero byte, as UTF-16 does. Save it as UTF-8.", lineNumber(src, from+at))
	}
	if !utf8.Valid(text) {
		line := lineNumber(src, from)
		for candidate := range bytes.Lines(text) {
			if !utf8.Valid(candidate) {
				break
			}
			line++
		}
		return Refuse("The file is not UTF-8: line %d is in another encoding, such as Latin-1 or UTF-16. Save it as UTF-8.", line)
	}
	if at := loneCarriageReturn(text); at >= 0 {
		return Refuse("Line %d ends in a carriage return alone (CR). Save the file with LF or CRLF line ends.", lineNumber(src, from+at))
	}
	return nil
}

// loneCarriageReturn finds a CR that stands as a line break before a list item
// or a heading. Any other is just a character of its line.
func loneCarriageReturn(text []byte) int {
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], '\r')
		if i < 0 {
			return -1
		}
		at += i + 1
		rest := bytes.TrimLeft(text[at:], " \t")
		if markerLength(rest) > 0 || bytes.HasPrefix(rest, []byte("#")) {
			return at - 1
		}
	}
}

// bodyStart is the offset after the BOM and any YAML or TOML front matter.
func bodyStart(src []byte) int {
	start := bomLength(src)
	first := lineEnd(src, start)
	fence := string(bytes.TrimRight(src[start:first], " \t\r\n"))
	if fence != "---" && fence != "+++" {
		return start
	}
	// After a blank line only a "key:" tells front matter from a horizontal rule.
	if content := skipBlanks(src, first, 0); content > first && !startsWithKey(src[content:lineEnd(src, content)]) {
		return start
	}
	for at := first; at < len(src); {
		end := lineEnd(src, at)
		if line := bytes.TrimRight(src[at:end], " \t\r\n"); string(line) == fence || string(line) == "..." {
			return end
		}
		at = end
	}
	return start
}

func startsWithKey(line []byte) bool {
	key, _, found := bytes.Cut(line, []byte(":"))
	return found && len(key) > 0 && !bytes.ContainsAny(key, " #*")
}

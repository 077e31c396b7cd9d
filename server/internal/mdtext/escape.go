package mdtext

import "strings"

// EscapeLine puts a backslash before whatever would make a line start a Markdown block.
func EscapeLine(line string) string {
	if at := BlockSyntaxAt(line); at >= 0 {
		return line[:at] + `\` + line[at:]
	}
	return line
}

// UnescapeLine undoes escapeLine, and leaves every other backslash alone.
func UnescapeLine(line string) string {
	if at := strings.IndexByte(line, '\\'); at >= 0 {
		if plain := line[:at] + line[at+1:]; BlockSyntaxAt(plain) == at {
			return plain
		}
	}
	return line
}

// BlockSyntaxAt is the offset of the character that makes a line more than text, or -1.
func BlockSyntaxAt(line string) int {
	text := strings.TrimLeft(line, " \t")
	at := len(line) - len(text)
	if n := MarkerLength([]byte(text)); n > 0 {
		return at + n - 1
	}
	if text == "" {
		return -1
	}
	_, box := ReadBox([]byte(text))
	afterHashes := strings.TrimLeft(text, "#")
	switch {
	case box > 0, text[0] == '>', text[0] == '<', fenceOf(text) != "", strings.HasPrefix(text, CommentFence),
		text[0] == '#' && (afterHashes == "" || IsSpace(afterHashes[0])),
		text[0] == '[' && strings.Contains(text, "]:"),
		strings.Trim(text, "-=*_| \t") == "":
		return at
	}
	return -1
}

// fenceOf is the run of backticks or tildes that makes a line a code fence, or "".
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
}

func EscapeAll(note string) []string {
	lines := strings.Split(note, "\n")
	for i, line := range lines {
		lines[i] = EscapeLine(strings.TrimRight(line, " \t"))
	}
	return lines
}

// NoteLines is escapeAll, but keeps the Markdown that can only be a note:
// closed code fences and, under a box, bullets of plain text.
func NoteLines(note string, underBox bool) []string {
	raw, lines := strings.Split(note, "\n"), EscapeAll(note)
	closes := true
	for i := 0; i < len(raw); i++ {
		text := strings.TrimLeft(raw[i], " \t")
		if n := MarkerLength([]byte(text)); underBox && n > 0 && strings.TrimSpace(text[n:]) != "" && BlockSyntaxAt(text[n:]) < 0 {
			lines[i] = raw[i]
		}
		if fenceOf(raw[i]) == "" || !closes {
			continue
		}
		end := closingFence(raw, i)
		if closes = end > i; closes {
			copy(lines[i:end+1], raw[i:])
			i = end
		}
	}
	return lines
}

// closingFence is the line that closes the fence at lines[open], or -1.
func closingFence(lines []string, open int) int {
	fence := fenceOf(lines[open])
	if strings.Contains(lines[open][len(fence):], "`") {
		return -1
	}
	for i := open + 1; i < len(lines); i++ {
		if line := strings.TrimSpace(lines[i]); strings.HasPrefix(line, fence) {
			if strings.TrimRight(lines[i], " \t") != fenceOf(line) {
				return -1
			}
			return i
		}
	}
	return -1
}

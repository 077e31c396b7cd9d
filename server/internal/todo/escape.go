package todo

import (
	"strings"
	"unicode/utf8"
)

// oneLine joins the lines of a text with spaces.
func oneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	kept := lines[:0]
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, " ")
}

func checkInput(what, text string) error {
	switch {
	case len(text) > MaxTextBytes:
		return Refuse("The %s is past the limit of 64 KiB. Shorten it, or link to a file that holds the rest.", what)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return Refuse("The %s is not UTF-8 text. Send it again without the stray bytes.", what)
	}
	return nil
}

func cleanName(name string) (string, error) {
	if err := checkInput("name", name); err != nil {
		return "", err
	}
	if name = oneLine(name); name == "" {
		return "", Refuse("The name is empty. Say in a few words what is to be done.")
	}
	return name, nil
}

func cleanNote(note string) (string, error) {
	if err := checkInput("note", note); err != nil {
		return "", err
	}
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(note)), nil
}

// escapeLine puts a backslash before whatever would make a line start a Markdown block.
func escapeLine(line string) string {
	if at := blockSyntaxAt(line); at >= 0 {
		return line[:at] + `\` + line[at:]
	}
	return line
}

// unescapeLine undoes escapeLine, and leaves every other backslash alone.
func unescapeLine(line string) string {
	if at := strings.IndexByte(line, '\\'); at >= 0 {
		if plain := line[:at] + line[at+1:]; blockSyntaxAt(plain) == at {
			return plain
		}
	}
	return line
}

// blockSyntaxAt is the offset of the character that makes a line more than text, or -1.
func blockSyntaxAt(line string) int {
	text := strings.TrimLeft(line, " \t")
	at := len(line) - len(text)
	if n := markerLength([]byte(text)); n > 0 {
		return at + n - 1
	}
	if text == "" {
		return -1
	}
	box, _ := readBox([]byte(text))
	afterHashes := strings.TrimLeft(text, "#")
	switch {
	case box != noBox, text[0] == '>', text[0] == '<', fenceOf(text) != "", strings.HasPrefix(text, commentFence),
		text[0] == '#' && (afterHashes == "" || isSpace(afterHashes[0])),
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

func escapeAll(note string) []string {
	lines := strings.Split(note, "\n")
	for i, line := range lines {
		lines[i] = escapeLine(strings.TrimRight(line, " \t"))
	}
	return lines
}

// noteLines is escapeAll, but keeps the Markdown that can only be a note:
// closed code fences and, under a box, bullets of plain text.
func noteLines(note string, underBox bool) []string {
	raw, lines := strings.Split(note, "\n"), escapeAll(note)
	closes := true
	for i := 0; i < len(raw); i++ {
		text := strings.TrimLeft(raw[i], " \t")
		if n := markerLength([]byte(text)); underBox && n > 0 && strings.TrimSpace(text[n:]) != "" && blockSyntaxAt(text[n:]) < 0 {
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

package mdtext

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// LastLineJoinsBlock reports whether a text's last line is only more of the table, quote, bullet, code or HTML above
// it. One that starts a block or a bullet, or goes on with an outermost paragraph, is not.
func LastLineJoinsBlock(text []byte) bool {
	root, err := ParseBlocks(text, 0, len(text))
	if err != nil {
		return true
	}
	last := LineStart(text, len(TrimEOL(text)))
	for node := root.LastChild(); node != nil; node = node.LastChild() {
		inList := node.Kind() == ast.KindList || node.Kind() == ast.KindListItem
		switch start := BlockStart(node); {
		case start >= last && (inList || node.Parent() == root):
			return false
		case node.Kind() == ast.KindParagraph && node.Parent() == root:
			return holdsTableRule(text[start:])
		case !inList:
			return true
		}
	}
	return true
}

// holdsTableRule finds the line under a table's head. CommonMark reads a table as a paragraph.
func holdsTableRule(paragraph []byte) bool {
	for line := range bytes.Lines(paragraph) {
		if bytes.ContainsRune(line, '|') && bytes.ContainsRune(line, '-') && len(bytes.Trim(line, "|-: \t\r\n")) == 0 {
			return true
		}
	}
	return false
}

// Unindent takes a list item's further lines out of its block quotes and its indentation, which ends at a column.
// Any further indentation becomes spaces, as what a tab is worth depends on where it starts. Code keeps its tabs.
func Unindent(lines []string, quotes, column int) (unindented []string, hasCode bool) {
	text := []byte("The item's first line\n")
	for _, line := range lines {
		content := Dedent(line, quotes, column)
		words := strings.TrimLeft(content, " \t")
		margin := Width(strings.Repeat(" ", column)+content[:len(content)-len(words)]) - column
		unindented = append(unindented, strings.Repeat(" ", margin)+words)
		text = append(append(text, unindented[len(unindented)-1]...), '\n')
	}
	if !strings.Contains(strings.Join(lines, ""), "\t") {
		return unindented, false
	}
	root, err := ParseBlocks(text, 0, len(text))
	if err != nil {
		return unindented, false
	}
	at, counted := -1, 0
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if code, ok := node.(*ast.CodeBlock); ok && entering {
			for _, line := range code.Value.Segments() {
				at, counted = at+CountLines(text[counted:line.Start]), line.Start
				if margin := text[LineStart(text, line.Start):line.Start]; IsBlank(margin, 0) {
					unindented[at] = string(margin) + Dedent(lines[at], quotes, column+len(margin))
				}
				hasCode = true
			}
		}
		return ast.WalkContinue, nil
	})
	return unindented, hasCode
}

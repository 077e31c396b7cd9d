package todo

import (
	"bytes"
	"ticklist/server/internal/mdtext"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

func (s *scanner) notice(offset int, kind lineFaultKind) {
	s.lineFaults = append(s.lineFaults, lineFault{s.position(offset), kind})
}

func (s *scanner) inspectProse(node ast.Node, lines []text.Segment, in nesting) {
	if node.PreviousSibling() == nil && node.Parent().Kind() == ast.KindListItem && len(lines) > 0 &&
		mdtext.LineStart(s.src, s.base+lines[0].Start) <= s.base+node.Parent().Pos() {
		lines = lines[1:]
	}
	texts := make([][]byte, len(lines))
	for i, segment := range lines {
		texts[i] = s.src[s.base+segment.Start : s.base+segment.Stop]
	}
	formAt, form, hasForm := formOfParagraph(texts)
	for i, line := range texts {
		start := s.base + lines[i].Start
		switch {
		case bytes.HasPrefix(line, []byte("<<<<<<<")) && mdtext.LineStart(s.src, start) == start:
			s.notice(start, conflictMarker)
		case resemblesTask(line) || !in.underBox && hasFalseBullet(line):
			s.notice(start, strayBox)
		case holdsGluedBox(util.BytesToReadOnlyString(line)):
			s.notice(start, gluedBox)
		case resemblesHeading(line) && mdtext.LineStart(s.src, start) == start:
			s.notice(start, crampedHeading)
		case hasForm && i == formAt && in.top && s.step < 0 && node.Kind() == ast.KindParagraph:
			s.notice(start, form)
		}
	}
}

// inspectVerbatim notices task lines that code or HTML swallowed by what looks like accident.
func (s *scanner) inspectVerbatim(node ast.Node, end int) {
	start := s.base + node.Pos()
	block := bytes.TrimRight(s.src[start:end], "> \t\r\n")
	kind := neverClosed
	switch node := node.(type) {
	case *ast.CodeBlock:
		if node.CodeBlockKind == ast.CodeBlockKindIndented {
			kind = indentedAsCode
		} else if bytes.HasSuffix(block, block[:min(len(block), len("```"))]) {
			return
		}
	case *ast.HTMLBlock:
		if node.HTMLBlockKind == ast.HTMLBlockKind6 || node.HTMLBlockKind == ast.HTMLBlockKind7 {
			kind = insideHTML
		} else if !bytes.HasPrefix(block, []byte("<!--")) || bytes.Contains(s.src[start:end], []byte("-->")) {
			return
		}
	}
	at := start
	for line := range bytes.Lines(block) {
		if resemblesTask(line) || kind == insideHTML && resemblesHeading(line) {
			if kind == neverClosed {
				at = start
			}
			s.notice(at, kind)
			return
		}
		at += len(line)
	}
}

package todo

import (
	"bytes"
	"fmt"
	"slices"

	"ticklist/server/internal/mdtext"

	"github.com/yuin/goldmark/v2/ast"
)

// slotsForList starts a new list, with its heading if it has one, below the text that ends above an offset.
func (d *Doc) slotsForList(offset int, title []string) []slot {
	at := mdtext.SkipBlanksBack(d.src, offset, d.body, 0)
	s := slot{at: at, style: defaultStyle, countsUp: true}
	if d.Len() > 0 {
		model := d.Task(max(d.itemsBefore(at)-1, 0)).ancestorAt(0)
		s.style, s.spacing, s.countsUp = model.style().first(), model.spacing(), model.countsUp()
		s.style.prefix = ""
	}
	if above := countBefore(d.headings, at) - 1; above >= 0 && title == nil && d.headings[above].end() == at {
		s.lead = blanks(s.style, d.gapUnderHeadings())
	} else if at > mdtext.BOMLength(d.src) {
		s.lead = blanks(s.style, 1)
	}
	if title != nil {
		s.lead, s.headings = slices.Concat(s.lead, title, blanks(s.style, d.gapUnderHeadings())), 1
	}
	if at < len(d.src) && mdtext.SkipBlanks(d.src, at, 0) == at {
		s.trail = blanks(s.style, 1)
	}
	return []slot{s}
}

// gapUnderHeadings is the number of blank lines that the file leaves between a heading and its list.
func (d *Doc) gapUnderHeadings() int {
	return d.headingGap.get(func() int {
		for _, h := range d.headings {
			if i := d.itemsBefore(h.end()); i < d.Len() && mdtext.SkipBlanks(d.src, h.end(), 0) == d.Task(i).start() {
				return d.Task(i).gapAbove()
			}
		}
		return 1
	})
}

func (d *Doc) slotsInNewSection(to destination) []slot {
	sections, level := d.Sections(), d.mainLevel()
	from, end := 0, len(sections)
	if to.section >= 0 {
		outer := sections[to.section]
		from, end, level = outer.index+1, outer.after, min(outer.Level()+1, deepestLevel)
	}
	// Finished work stays last, unless this is where it is to go.
	for i := end - 1; i >= from && (to.first || sections[i].isArchive() && (!sections[i].done || !meansDone(to.newSection))); i-- {
		if sections[i].Level() <= level && !sections[i].isTitle() {
			end = i
		}
	}
	if to.newLevel > 0 {
		level, end = to.newLevel, to.newAbove
	}
	title := d.headingLines(to.newSection, level)
	start := d.body
	if end > 0 {
		start, _ = sections[end-1].own()
	}
	return d.slotsForList(d.footerStart(start, d.headingStart(end)), title)
}

// newSectionRemark says that a section was made, since its maker may have meant one that is there.
func (d *Doc) newSectionRemark(title string) string {
	if similar := d.sectionsNamed(title, partOfTitle, mistypes); len(similar) > 0 {
		return fmt.Sprintf("The section %q is new. If you meant %q, undo and give that.", mdtext.Excerpt(title), mdtext.Excerpt(similar[0].Title()))
	}
	return fmt.Sprintf("The section %q is new.", mdtext.Excerpt(title))
}

// mainLevel is the level of the file's main sections: the highest, but for a lone title above them all.
func (d *Doc) mainLevel() int {
	const usual = 2
	sections := d.Sections()
	if len(sections) == 0 {
		return usual
	}
	if title := sections[0]; title.isTitle() {
		if sections = sections[1:]; len(sections) == 0 {
			return title.Level() + 1
		}
	}
	return slices.MinFunc(sections, func(a, b Section) int { return a.Level() - b.Level() }).Level()
}

// FooterStart is where the file's footer starts, with the blank lines above it, or else the file's end.
func (d *Doc) FooterStart() int {
	from := d.body
	if len(d.headings) > 0 {
		from = d.headings[len(d.headings)-1].end()
	}
	start := d.footerStart(from, len(d.src))
	if start == len(d.src) {
		return start
	}
	return mdtext.SkipBlanksBack(d.src, start, from, 0)
}

// footerStart is where the content of a stretch of text ends. Below it stand
// only a rule with what follows that, link definitions and comments.
func (d *Doc) footerStart(from, to int) int {
	if last, ok := d.anchorBefore(to); ok {
		from = max(from, last.offset())
	}
	root, err := mdtext.ParseBlocks(d.src, from, to)
	if err != nil {
		return to
	}
	lastTask := d.itemsBefore(to) - 1
	footer, trailing := to, true
	for node := root.LastChild(); node != nil; node = node.PreviousSibling() {
		start := mdtext.LineStart(d.src, from+mdtext.BlockStart(node))
		if lastTask >= 0 && start <= d.Task(lastTask).start() {
			break
		}
		trailing = trailing && isFooterBlock(node, d.src[start:mdtext.LineEnd(d.src, start)])
		if trailing || node.Kind() == ast.KindThematicBreak {
			footer = start
		}
	}
	return footer
}

func isFooterBlock(node ast.Node, firstLine []byte) bool {
	if html, ok := node.(*ast.HTMLBlock); ok {
		return html.HTMLBlockKind == ast.HTMLBlockKind2
	}
	return node.Kind() == ast.KindParagraph && firstLine[0] == '[' && bytes.Contains(firstLine, []byte("]:"))
}

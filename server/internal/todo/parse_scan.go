package todo

import (
	"bytes"
	"slices"
	"unicode"

	"ticklist/server/internal/mdtext"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"
)

// chunkBytes keeps goldmark's tree, which is ten times the size of its text, small.
const chunkBytes = 32 << 10

// scan finds the structure of src[from:to], which starts on the given line.
func scan(src []byte, from, to, line int) (structure, error) {
	return scanInChunks(src, from, to, line, chunkBytes)
}

func scanInChunks(src []byte, from, to, line, chunkBytes int) (structure, error) {
	s := scanner{src: src}
	resume := anchor{position: position{int32(from), int32(line)}}
	for size := chunkBytes; ; {
		s.base, s.counted = resume.offset(), resume.position
		end := to
		if s.base+size < to {
			end = mdtext.LineEnd(src, s.base+size)
		}
		root, err := mdtext.ParseBlocks(src, s.base, end)
		if err != nil {
			return structure{}, Refuse("%s", err)
		}
		s.step, s.lastStep = -1, -1
		s.children(root, end, nesting{parent: -1, top: true})
		s.rejoin(resume)
		if end >= to {
			return s.structure, nil
		}
		// The last block may go on in the next chunk, so it is read again.
		if last := s.lastBlock(root, resume); last.start > resume.start {
			resume, size = last, chunkBytes
		} else {
			size *= 4
		}
		s.structure = s.before(resume.offset())
		if s.base == from {
			s.items = slices.Grow(s.items, len(s.items)*((to-from)/(end-from)))
		}
	}
}

// lastBlock is where a chunk's last top-level block, or item of a top-level list, starts.
func (s *scanner) lastBlock(root ast.Node, chunk anchor) anchor {
	node := root.LastChild()
	if node == nil {
		return chunk
	}
	if s.lastStep >= 0 {
		return s.items[s.lastStep].anchor()
	}
	if node.Kind() == ast.KindList {
		node = node.LastChild()
	}
	start := mdtext.LineStart(s.src, s.base+mdtext.BlockStart(node))
	if i := s.itemsBefore(start); i < len(s.items) && s.items[i].offset() == start {
		return s.items[i].anchor()
	}
	return anchor{position: position{int32(start), chunk.line + int32(mdtext.CountLines(s.src[s.base:start]))}}
}

// scanner turns goldmark's blocks into a structure.
type scanner struct {
	structure
	src     []byte
	base    int      // what goldmark's offsets are counted from
	counted position // the last line whose number is known

	step, lastStep int // the step whose body may go on, and what that was before the last block; or -1
}

// nesting is what surrounds a block.
type nesting struct {
	parent   int // the nearest task, or -1
	note     int // where the text starts of the nearest bullet among that task's notes, or 0
	depth    uint8
	quotes   uint8
	underBox bool
	top      bool
}

// position gives the line that holds offset. Lines are asked for in file order.
func (s *scanner) position(offset int) position {
	start := max(mdtext.LineStart(s.src, offset), s.counted.offset())
	s.counted = position{int32(start), s.counted.line + int32(mdtext.CountLines(s.src[s.counted.start:start]))}
	return s.counted
}

// endOf is where the block after node starts; goldmark records no ends.
func (s *scanner) endOf(node ast.Node, limit int) int {
	if next := node.NextSibling(); next != nil {
		return mdtext.LineStart(s.src, s.base+mdtext.BlockStart(next))
	}
	return limit
}

func (s *scanner) children(parent ast.Node, limit int, in nesting) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		end := s.endOf(node, limit)
		if node.Kind() != ast.KindList {
			first := len(s.items)
			s.block(node, end, in)
			s.settle(node, first, end, in)
			continue
		}
		joined := false
		for entry := node.FirstChild(); entry != nil; entry = entry.NextSibling() {
			first, entryEnd := len(s.items), s.endOf(entry, end)
			joined = s.listItem(entry, entryEnd, in, joined)
			joined = !s.settle(entry, first, entryEnd, in) && joined
		}
	}
}

func (s *scanner) block(node ast.Node, end int, in nesting) {
	switch block := node.(type) {
	case *ast.Blockquote:
		in.quotes++
		in.top = false
		s.children(block, end, in)
	case *ast.Heading:
		if in.top {
			s.heading(block)
		}
		s.inspectProse(block, block.Source(), in)
	case *ast.Paragraph:
		s.inspectProse(block, block.Source(), in)
	default:
		s.inspectVerbatim(node, end)
	}
}

// listItem reads one list item with all that it holds, and reports whether it is a task.
func (s *scanner) listItem(node ast.Node, limit int, in nesting, joined bool) bool {
	marker := s.base + node.Pos()
	it, isTask := s.firstLine(node, marker, in.underBox)
	inner := in
	inner.top = false
	if !isTask {
		if first := node.FirstChild(); in.underBox && first != nil && first.Kind() == ast.KindParagraph {
			inner.note = s.base + mdtext.BlockStart(first)
		}
		s.children(node, limit, inner)
		return false
	}
	index := len(s.items)
	it.length = int32(mdtext.SkipBlanksBack(s.src, limit, mdtext.LineEnd(s.src, marker), int(in.quotes))) - it.start
	it.depth, it.quotes = in.depth, in.quotes
	if in.parent >= 0 {
		it.parent = int32(index - in.parent)
	}
	if in.note > 0 {
		it.note, inner.note = it.start-int32(in.note), 0
	}
	if in.top {
		it.flags |= isAnchor
	}
	if joined {
		it.flags |= isJoined
	}
	s.items = append(s.items, it)
	s.items[index].flags |= noteFlags(it.flags, s.src[it.start:it.start+it.length])

	inner.parent, inner.depth, inner.underBox = index, in.depth+1, in.underBox || it.mark != noBox
	s.children(node, limit, inner)
	s.items[index].descendants = int32(len(s.items) - index - 1)
	return true
}

// firstLine reads the box and text of a list item, if it is a task.
func (s *scanner) firstLine(node ast.Node, marker int, underBox bool) (item, bool) {
	first := node.FirstChild()
	if first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindHeading {
		return item{}, false
	}
	content, end := s.base+mdtext.BlockStart(first), mdtext.LineEnd(s.src, marker)
	if content >= end {
		return item{}, false
	}
	inside, boxLength := mdtext.ReadBox(s.src[content:end])
	box := mark(inside)
	if box == noBox && resemblesTask(s.src[content:end]) {
		s.notice(content, malformedBox)
	}
	if box == noBox && underBox {
		return item{}, false
	}
	padded := bytes.TrimRightFunc(s.src[content+boxLength:end], unicode.IsSpace)
	words := bytes.TrimLeftFunc(padded, unicode.IsSpace)
	textEnd := content + boxLength + len(padded)

	it := item{position: s.position(marker), mark: box}
	it.marker, it.content = int32(marker)-it.start, int32(content)-it.start
	it.text, it.textEnd = int32(textEnd-len(words))-it.start, int32(textEnd)-it.start
	it.key, it.flags = digest(util.BytesToReadOnlyString(words))
	if looksClosed(util.BytesToReadOnlyString(words), box != noBox) {
		it.flags |= isStruck
	}
	it.flags |= planFlags(util.BytesToReadOnlyString(words))
	switch {
	case box != noBox && s.src[content+boxLength-1] == '*':
		it.flags |= isStarred
	case box == noBox && resemblesStatus(words):
		it.flags |= isUnsure
	}
	if holdsGluedBox(util.BytesToReadOnlyString(words)) {
		s.notice(content, gluedBox)
	}
	return it, box != noBox || len(words) > 0
}

func (s *scanner) heading(node *ast.Heading) {
	h := heading{position: s.position(s.base + node.Pos()), level: uint8(node.Level), setext: node.HeadingKind == ast.HeadingKindSetext}
	end := mdtext.LineEnd(s.src, h.offset())
	if lines := node.Source(); len(lines) > 0 {
		title, titleEnd := s.base+lines[0].Start, s.base+lines[len(lines)-1].Stop
		h.title, h.titleEnd = int32(title)-h.start, int32(titleEnd)-h.start
		words := string(s.src[title:titleEnd])
		h.done, h.role, h.optional, h.isTask = meansDone(words), roleOf(words), marked(words, optionalWord), namesTask(words)
		if h.setext {
			end = mdtext.LineEnd(s.src, mdtext.LineEnd(s.src, s.base+lines[len(lines)-1].Start))
		}
	}
	h.length = int32(end) - h.start
	s.headings = append(s.headings, h)
}

// noteFlags says what all of a task's lines may hold.
func noteFlags(own itemFlags, lines []byte) (flags itemFlags) {
	if own&(hasTaskNumber|isDotted) != 0 && bytes.Contains(lines, []byte(dependsOn[1:])) {
		flags |= hasNeeds
	}
	if mayBeMisread(util.BytesToReadOnlyString(lines)) {
		flags |= mayMisread
	}
	return flags
}

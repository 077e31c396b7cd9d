package mdtext

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

var (
	blockRunKey = parser.NewContextKey()

	blockParser = sync.OnceValue(func() parser.Parser {
		return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](listParser{parser.NewListParser()}, 300),
			util.Prioritized[parser.BlockParser](containerParser{parser.NewListItemParser()}, 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized[parser.BlockParser](containerParser{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewHTMLBlockParser(), 900),
			util.Prioritized[parser.BlockParser](commentParser{}, 950),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		))
	})
)

const (
	// MaxDepth bounds the nesting of lists, and of block quotes.
	MaxDepth = 100
	// maxContainers bounds the list items and block quotes of one parse, as a line can start dozens.
	maxContainers = 260_000
)

// blockRun is what our own block parsers share during one parse.
type blockRun struct {
	rest       []byte // the file from the parsed part to its end
	containers int
	limit      string // the first that a block was past, and what to do
	limitAt    int
	hidden     []hiddenList
}

// ParseBlocks gives the block structure of src[from:to], with offsets counted from from.
func ParseBlocks(src []byte, from, to int) (ast.Node, error) {
	part := src[from:to]
	if bytes.IndexByte(part, '\r') >= 0 {
		// goldmark misses an empty item before CRLF; a space means the same as the CR and keeps the offsets.
		part = bytes.ReplaceAll(part, []byte("\r"), []byte(" "))
	}
	run := &blockRun{rest: src[from:]}
	context := parser.NewContext()
	context.Set(blockRunKey, run)
	root := blockParser().Parse(part, parser.WithContext(context))
	for _, hidden := range run.hidden {
		root.ReplaceChild(hidden.standIn, hidden.list)
	}
	if run.limit != "" {
		return nil, fmt.Errorf("Line %d is past the limit of %s", LineNumber(src, from+run.limitAt), run.limit) //nolint:staticcheck // it is shown as it is
	}
	return root, nil
}

func runOf(context parser.Context) *blockRun {
	run, _ := context.Get(blockRunKey).(*blockRun)
	return run
}

type hiddenList struct{ list, standIn ast.Node }

// listParser takes each finished top-level list out of the tree until the parse ends. That hides it from goldmark's
// inline pass, which cannot be switched off, and whose nodes nothing here reads.
type listParser struct{ parser.BlockParser }

func (p listParser) Close(list ast.Node, reader text.Reader, context parser.Context) {
	p.BlockParser.Close(list, reader, context)
	if root, ok := list.Parent().(*ast.Document); ok {
		run, standIn := runOf(context), ast.NewThematicBreak()
		root.ReplaceChild(list, standIn)
		run.hidden = append(run.hidden, hiddenList{list, standIn})
	}
}

// containerParser wraps the parser of list items or block quotes. It bounds
// their nesting, whose cost grows faster than the input.
type containerParser struct{ parser.BlockParser }

func (p containerParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, start := reader.PeekLine()
	number, _ := reader.Position()
	column := reader.LineOffset()
	node, state := p.BlockParser.Open(parent, reader, context)
	if node == nil {
		return nil, state
	}
	if item, ok := node.(*ast.ListItem); ok && state&parser.HasChildren != 0 {
		// goldmark measures a tab after the marker from the edge of the container, and CommonMark from that of the line.
		marker := context.BlockOffset() + MarkerLength(line[context.BlockOffset():])
		if gap, length := util.IndentWidth(line[marker:], column+marker); bytes.IndexByte(line[marker:marker+length], '\t') >= 0 {
			if gap > TabStop {
				gap = 1 // the rest makes it code
			}
			item.SetOffset(marker + gap)
			length, padding := util.IndentPosition(line[marker:], column+marker, gap)
			reader.SetPosition(number, start)
			reader.AdvanceAndSetPadding(marker+length, padding)
		}
	}
	depth := 1
	for outer := parent; outer != nil; outer = outer.Parent() {
		if outer.Kind() == node.Kind() {
			depth++
		}
	}
	run := runOf(context)
	switch run.containers++; {
	case run.limit != "":
	case depth > MaxDepth:
		run.limit, run.limitAt = "100 levels of nesting. Indent it less.", start.Start
	case run.containers > maxContainers:
		run.limit, run.limitAt = "260,000 bullets and quotes. Move part of the list to another file.", start.Start
	}
	if run.limit != "" {
		return node, parser.NoChildren
	}
	expandTabs(reader)
	return node, state
}

func (p containerParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	state := p.BlockParser.Continue(node, reader, context)
	if state&parser.Continue != 0 {
		expandTabs(reader)
	}
	return state
}

// expandTabs turns a short indent with a tab into padding, since goldmark finds a list marker only after spaces.
func expandTabs(reader text.Reader) {
	line, _ := reader.PeekLine()
	if bytes.IndexByte(line[:min(len(line), TabStop)], '\t') < 0 {
		return
	}
	if columns, length := util.IndentWidth(line, reader.LineOffset()); columns < TabStop && bytes.IndexByte(line[:length], '\t') >= 0 {
		reader.AdvanceAndSetPadding(length, columns)
	}
}

const CommentFence = "%%"

// commentParser reads Obsidian's %% blocks as HTML comments. A %% that nothing closes is text.
type commentParser struct{}

func (commentParser) Trigger() []byte { return []byte{'%'} }

func (commentParser) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	opens := bytes.HasPrefix(line[context.BlockOffset():], []byte(CommentFence)) && bytes.Count(line, []byte(CommentFence))%2 == 1
	if !opens || !bytes.Contains(runOf(context).rest[segment.Stop:], []byte(CommentFence)) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return ast.NewHTMLBlock(ast.HTMLBlockKind2), parser.NoChildren
}

func (commentParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	reader.AdvanceToEOL()
	if bytes.Contains(line, []byte(CommentFence)) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

func (commentParser) Close(ast.Node, text.Reader, parser.Context) {}
func (commentParser) CanInterruptParagraph() bool                 { return true }
func (commentParser) CanAcceptIndentedLine() bool                 { return false }

// BlockStart is an offset in the first line of a block.
func BlockStart(node ast.Node) int {
	if paragraph, ok := node.(*ast.Paragraph); ok {
		return paragraph.Source()[0].Start
	}
	return node.Pos()
}

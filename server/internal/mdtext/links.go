package mdtext

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// Link is one link of a text. Start and End span its destination as written, with any angle brackets.
type Link struct {
	Start, End         int
	Destination, Title string
}

// Links gives the links in the first few thousand bytes of a text, by the place of their destinations.
func Links(text string) []Link {
	const mostBytes = 8 << 10 // some inline syntax takes quadratic time
	if !strings.Contains(text, "](") && !strings.Contains(text, "]:") {
		return nil
	}
	src := []byte(text[:min(len(text), mostBytes)])
	var links []Link
	_ = ast.Walk(inlineParser().Parse(src), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering && !link.Destination.IsOwned() && !link.Destination.IsEmpty() {
			start, end := link.Destination.Index().Start, link.Destination.Index().Stop
			if start > 0 && end < len(src) && src[start-1] == '<' && src[end] == '>' {
				start, end = start-1, end+1
			}
			links = append(links, Link{start, end, link.Destination.Value(src), link.Title.Value(src)})
		}
		return ast.WalkContinue, nil
	})
	// Several links can share one definition.
	slices.SortFunc(links, func(a, b Link) int { return a.Start - b.Start })
	return slices.Compact(links)
}

// EscapeInline makes Markdown of words that are to show as they are.
func EscapeInline(words string) string {
	var escaped strings.Builder
	for _, r := range words {
		if strings.ContainsRune("\\`*_[]<&~", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

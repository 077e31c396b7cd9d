package mdtext

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

var (
	inlineParser = sync.OnceValue(func() parser.Parser { return parser.New() })
	// Any other tag is more likely a type or a placeholder, as in Vec<T>.
	stylingTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(<!--|</?(b|i|u|s|em|strong|del|strike|code|kbd)>)`)
	})
)

// PlainWords is what one line of Markdown shows, without its marks and the targets of its links.
func PlainWords(line string) string {
	const mostBytes = 4 << 10 // some inline syntax takes quadratic time
	if !strings.ContainsAny(line, "*_`[<~\\&") || len(line) > mostBytes {
		return line
	}
	const lead = "a " // so that nothing in the line starts a block
	src := []byte(lead + line)
	var words strings.Builder
	_ = ast.Walk(inlineParser().Parse(src), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			words.WriteString(strings.ReplaceAll(node.Value.Value(src), "~~", ""))
		case *ast.CodeSpan:
			words.WriteString(node.Value.Value(src))
		case *ast.AutoLink:
			words.WriteString(node.Label.Value(src))
		case *ast.RawHTML:
			if tag := node.Value.Value(src); !stylingTag().MatchString(tag) {
				words.WriteString(tag)
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(strings.TrimPrefix(words.String(), lead))
}

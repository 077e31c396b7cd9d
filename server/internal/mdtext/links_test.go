package mdtext

import (
	"fmt"
	"testing"
)

func TestLinks(t *testing.T) {
	for text, want := range map[string]string{
		"no link":                               "",
		"`[a](b)` and\n\n```\n[c](d)\n```":      "",
		`[a](b.go#L1 "say \"x\"") [c](<d e>)`:   `b.go#L1=b.go#L1|say "x";<d e>=d e|;`,
		`[a](x\_y.md)`:                          `x\_y.md=x_y.md|;`,
		"[a][r] and [b][r]\n\n[r]: docs/one.md": "docs/one.md=docs/one.md|;",
	} {
		got := ""
		for _, link := range Links(text) {
			got += fmt.Sprintf("%s=%s|%s;", text[link.Start:link.End], link.Destination, link.Title)
		}
		if got != want {
			t.Errorf("the links of %q are %q, want %q", text, got, want)
		}
	}
}

func TestEscapedWordsShowAsTheyAre(t *testing.T) {
	const words = "*a* __b__ `c` [d](e) <b> &amp; \\ ~f~"
	if got := PlainWords(EscapeInline(words)); got != words {
		t.Errorf("got %q", got)
	}
}

package lsp

import (
	"strings"
	"testing"

	"ticklist/server/internal/workspace"
)

func TestAHoverLoadsNothingAndRunsNothing(t *testing.T) {
	t.Parallel()
	list := workspace.List{Root: "/p", Link: "/p/docs/TODO.md"}
	for markdown, want := range map[string]string{
		"[a](https://example.com/a?b) [b](../b.md) [c](/c.md)": "[a](<https://example.com/a?b>) [b](<file:///p/b.md>) [c](<file:///p/c.md>)",
		"![a](https://example.com/a.png)":                      "!·[a](<https://example.com/a.png>)",
		"<img src=x> Vec<T> <command:quit>":                    "<·img src=x> Vec<·T> <·command:quit>",
		"[a](command:ticklist.goToCode?1) [b](//host/share)":   "[a](<>) [b](<>)",
		"[a](<command:ticklist.goToCode?1>)":                   "[a](<>)",
		"[a](<my notes.md>)":                                   "[a](<file:///p/docs/my%20notes.md>)",
		"[a][r]\n\n[r]: command:ticklist.goToCode":             "[a][r]  \n  \n[r]: <>",
		"`Vec<T>` and `![a](b)`":                               "`Vec<·T>` and `!·[a](b)`",
	} {
		equal(t, "the hover of "+markdown, strings.ReplaceAll(rendered(list, markdown), "\u200b", "·"), want)
	}
}

package mcp

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "record the server's side of testdata/*.txt anew")

// TestExchanges replays testdata/*.txt on stdio. "> " starts a line from the
// client and "< " one from the server; "! URI" changes a resource; "EOF" closes the input.
func TestExchanges(t *testing.T) {
	for _, revision := range revisions {
		if _, err := os.Stat(filepath.Join("testdata", revision+".txt")); err != nil {
			t.Errorf("revision %s has no recorded exchange", revision)
		}
	}
	for _, path := range must(filepath.Glob("testdata/*.txt")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				want := string(must(os.ReadFile(path)))
				got := replay(t, want)
				if *update {
					wantEqual(t, "recording", os.WriteFile(path, []byte(got), 0o644), nil)
				} else if got != want {
					t.Error(udiff.Unified("recorded", "now", want, got))
				}
			})
		})
	}
}

func replay(t *testing.T, script string) string {
	f := newFixture()
	client := f.connect(t, t.Context())
	var record strings.Builder
	for line := range strings.Lines(script) {
		var sent []string
		switch kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); kind {
		case "<":
			continue
		case ">":
			sent = []string{rest}
		case "!":
			f.change(rest)
		case "EOF":
			client.in.Close()
		}
		record.WriteString(line)
		for answer := range strings.Lines(client.say(sent...)) {
			record.WriteString("< " + answer)
		}
	}
	return record.String()
}

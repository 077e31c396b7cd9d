package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func instructionsOf(t *testing.T, dir string, args ...string) string {
	cmd := harness.Command(dir, t.TempDir(), args...)
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`)
	var reply struct{ Result struct{ Instructions string } }
	harness.Check(t, json.Unmarshal([]byte(harness.Run(t, cmd).Stdout), &reply))
	return reply.Result.Instructions
}

func TestTheInstructionsStartWithTheTriggers(t *testing.T) {
	start := instructionsOf(t, t.TempDir(), "serve")[:250]
	for _, words := range []string{"TODO.md", "what's on my list", "list-todos", "remind me", "add-todo", "what's next", "next-todo", "toggle-todo", "is done."} {
		if !strings.Contains(start, words) {
			t.Errorf("%q is not in %q", words, start)
		}
	}
}

func TestAServerWithAFixedFolderSaysWhich(t *testing.T) {
	dir := t.TempDir()
	if text := instructionsOf(t, dir, "--root", dir, "serve"); !strings.Contains(text, dir) || !strings.Contains(text, "worktree") {
		t.Errorf("an agent in a worktree is told only %q", text)
	}
	if text := instructionsOf(t, dir, "serve"); strings.Contains(text, dir) {
		t.Errorf("a client's roots may yet change the folder, but the server says %q", text)
	}
}

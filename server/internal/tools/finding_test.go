package tools_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func TestAThousandListsAreCountedAndWatched(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plan := func(i int) string { return filepath.Join(dir, "docs", "plans", fmt.Sprintf("%04d.md", i)) }
	for i := range 1001 {
		harness.Write(t, plan(i), "- [ ] One\n")
	}
	client := harness.Serve(t, dir)
	for _, c := range []struct {
		args harness.Args
		want string
	}{
		{harness.Args{}, "docs/plans/0009.md (0 of 1 done), and 991 more."},
		{harness.Args{"file": "0007"}, "docs/plans/0007.md: 1 open"},
		{harness.Args{"file": "README.md"}, "and 992 more"},
	} {
		if reply := client.Call("list-todos", c.args); !strings.Contains(reply.Text, c.want) {
			t.Errorf("%v gave %q, want %q", c.args, reply.Text, c.want)
		}
	}
	_, err := client.Request("resources/list", harness.Args{})
	harness.Check(t, err)
	harness.Write(t, plan(1000), "- [x] One\n")
	client.AwaitNotices(t, "notifications/resources/list_changed")
}

func TestTwoConversationsOfOneServerUndoTheirOwn(t *testing.T) {
	t.Parallel()
	dir, list := harness.Project(t, "- [ ] One\n")
	client := harness.Serve(t, dir)
	call := func(thread, tool string, args harness.Args) {
		_, err := client.Request("tools/call", harness.Args{"name": tool, "arguments": args, "_meta": harness.Args{"threadId": thread}})
		harness.Check(t, err)
	}
	call("first", "add-todo", harness.Args{"name": "Of the first"})
	call("second", "add-todo", harness.Args{"name": "Of the second"})
	call("first", "undo-todo", harness.Args{})
	harness.WantContent(t, list, "- [ ] One\n- [ ] Of the second\n")
}

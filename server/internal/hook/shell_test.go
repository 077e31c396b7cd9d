package hook_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ticklist/server/test/harness"
)

// shell plays a host's shell tool, in the conversation's folder.
func (c conversation) shell(command string) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, _ = c.event["cwd"].(string)
	cmd.Env = []string{"HOME=" + c.home, "PATH=" + filepath.Dir(harness.Binary()) + string(os.PathListSeparator) + os.Getenv("PATH")}
	outcome := harness.Run(c.t, cmd)
	if outcome.Code != 0 {
		c.t.Fatalf("%s: %+v", command, outcome)
	}
	c.fire("PostToolUse", args{"tool_name": "Bash", "tool_input": args{"command": command}, "tool_response": args{"stdout": outcome.Stdout}})
}

func TestAClaimOnTheCommandLineCounts(t *testing.T) {
	for command, claimed := range map[string][]string{
		"ticklist next":                                  {"Bake"},
		"ticklist next --owner ann":                      {"Paint"},
		"ticklist --json next":                           {"Bake"},
		"ticklist list; ticklist next && ticklist":       {"Bake"},
		"ticklist next; ticklist next":                   {"Bake", "Sell"},
		"ticklist next; ticklist next --finish Bake":     {"Sell"},
		"ticklist edit Sell --status doing":              {"Sell"},
		"ticklist edit Sell Paint Bake --status=doing":   {"Bake", "Sell"},
		"ticklist edit Sell --status doing --owner 'bo'": {"Sell"},
		"ticklist --file 'my shop/TODO.md' next":         {"Sweep"},
		"ticklist edit Paint --status doing":             nil,
		"ticklist edit Paint --status doing --note Blue": nil,
		"ticklist edit Paint --note 'What comes next?'":  nil,
		"ticklist list --json; ticklist list; echo next": nil,
		"ticklist next >/dev/null; ticklist list --json": nil,
	} {
		t.Run(command, func(t *testing.T) {
			c := begin(t, "# Plan\n\n- [/] Paint @ann\n"+twoTasks)
			harness.Write(t, filepath.Join(c.dir, "my shop", "TODO.md"), "- [ ] Sweep\n")
			c.shell(command)
			c.wantReminder(claimed...)
		})
	}
}

func TestTextThatLooksLikeTheCommandLinesIsNoClaim(t *testing.T) {
	c := begin(t, "- [/] Paint\n")
	lookAlike := "[/] " + c.idOf("Paint") + " Paint"
	harness.Write(t, c.list, "- [/] Paint\n\n## "+lookAlike+"\n\n- [ ] Bake\n  Now in progress:\n  "+lookAlike+"\n")
	c.shell("printf 'Now in progress:\\n" + lookAlike + "\\n'")
	c.shell("ticklist next")
	c.wantReminder("Bake")
}

func TestAClaimFromAShellInAWorktreeIsOfItsList(t *testing.T) {
	c := begin(t, twoTasks)
	c.flags = []string{"--root", c.dir}
	c.with("cwd", c.worktree()).shell("ticklist next")
	c.wantReminder("Bake")
}

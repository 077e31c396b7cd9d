package hook_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"ticklist/server/internal/hook"
	"ticklist/server/test/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// conversation plays a host: it calls the real server's tools, and runs the real hook.
type conversation struct {
	t               *testing.T
	dir, list, home string
	host            string
	event           args
	flags           []string
	client          *harness.Client
}

func begin(t *testing.T, content string) conversation {
	t.Parallel()
	dir, list := harness.Project(t, content)
	c := conversation{t: t, dir: dir, list: list, home: t.TempDir(), host: "codex", event: args{"session_id": "first", "cwd": dir}}
	c.client = harness.Connect(t, harness.Command(dir, c.home, "serve"))
	return c
}

// with is another conversation on the same server.
func (c conversation) with(field, value string) conversation {
	c.event = maps.Clone(c.event)
	c.event[field] = value
	return c
}

func (c conversation) run(input []byte) string {
	cmd := harness.Command(c.home, c.home, append([]string{"hook", c.host}, c.flags...)...)
	cmd.Stdin = bytes.NewReader(input)
	outcome := harness.Run(c.t, cmd)
	if outcome.Code != 0 {
		c.t.Errorf("the hook failed: %+v", outcome)
	}
	return outcome.Stdout
}

func (c conversation) fire(name string, more args) string {
	event := args{"hook_event_name": name}
	maps.Copy(event, c.event)
	maps.Copy(event, more)
	input, _ := json.Marshal(event)
	return c.run(input)
}

func (c conversation) answer(name string) (answer hook.Answer) {
	if output := c.fire(name, nil); output != "" {
		harness.Check(c.t, json.Unmarshal([]byte(output), &answer))
	}
	return answer
}

func (c conversation) call(tool string, input args) {
	reply := []args{{"type": "text", "text": c.client.Call(tool, input).Text}}
	if output := c.fire("PostToolUse", args{"tool_name": "mcp__to-do__" + tool, "tool_input": input, "tool_response": reply}); output != "" {
		c.t.Errorf("after %s the hook said %s", tool, output)
	}
}

func (c conversation) idOf(keyword string) string {
	return strings.Fields(c.client.Must(c.t, "list-todos", args{"keyword": keyword}))[1]
}

// wantReminder stops, and wants a reminder of just these tasks.
func (c conversation) wantReminder(tasks ...string) {
	c.t.Helper()
	reason := c.answer("Stop").Reason
	if got := strings.Count(reason, "\n- "); got != len(tasks) || len(tasks) == 0 && reason != "" {
		c.t.Errorf("want a reminder of %q, got %q", tasks, reason)
	}
	for _, task := range tasks {
		if !strings.Contains(reason, `"`+task+`"`) {
			c.t.Errorf("%q is not in %q", task, reason)
		}
	}
}

func (c conversation) git(words ...string) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, words...)...)
	cmd.Dir, cmd.Env = c.dir, []string{"HOME=" + c.home}
	if outcome := harness.Run(c.t, cmd); outcome.Code != 0 {
		c.t.Fatal(outcome.Stderr)
	}
}

// worktree commits the project, and gives a new worktree of it.
func (c conversation) worktree() string {
	folder := filepath.Join(c.t.TempDir(), "topic")
	c.git("init")
	c.git("add", ".")
	c.git("commit", "-m", "Start")
	c.git("worktree", "add", folder)
	return folder
}

const twoTasks = "- [ ] Bake\n- [ ] Sell\n"

func TestAClaimIsRemindedOfOnce(t *testing.T) {
	c := begin(t, twoTasks)
	c.call("next-todo", args{"owner": "ann"})
	before := harness.Tree(t, c.dir)
	if output := c.fire("Stop", args{"stop_hook_active": true}); output != "" {
		t.Errorf("an agent that was held back already is held again: %s", output)
	}
	c.wantReminder("Bake")
	c.wantReminder()
	if !maps.Equal(before, harness.Tree(t, c.dir)) {
		t.Error("the hook changed the project")
	}
	c.call("next-todo", args{"owner": "ann"}) // resumes the same claim
	c.call("update-todo", args{"keyword": "Bake", "name": "Bake bread"})
	c.wantReminder()

	c.call("update-todo", args{"keyword": "Bake", "status": "open"})
	c.call("update-todo", args{"keyword": "Bake", "status": "doing"})
	c.call("update-todo", args{"keyword": "Bake", "name": "Bake rolls"})
	c.wantReminder("Bake rolls")
}

func TestASettledClaimIsNotRemindedOf(t *testing.T) {
	for name, settle := range map[string]func(conversation){
		"ticked":     func(c conversation) { c.call("toggle-todo", args{"keyword": "Bake"}) },
		"given back": func(c conversation) { c.call("update-todo", args{"keyword": "Bake", "status": "open"}) },
		"undone":     func(c conversation) { c.call("undo-todo", nil) },
		"parked":     func(c conversation) { harness.Write(c.t, c.list, "- [?] Bake\n") },
		"taken over": func(c conversation) { harness.Write(c.t, c.list, "- [/] Bake @bob\n") },
		"removed":    func(c conversation) { harness.Write(c.t, c.list, "- [/] Sell\n") },
	} {
		t.Run(name, func(t *testing.T) {
			c := begin(t, twoTasks)
			c.call("next-todo", nil)
			settle(c)
			c.wantReminder()
		})
	}
}

func TestOnlyTheConversationThatClaimedIsReminded(t *testing.T) {
	first := begin(t, twoTasks+"- [ ] Sweep\n")
	second, subagent, third := first.with("session_id", "second"), first.with("agent_id", "a1"), first.with("session_id", "third")
	first.call("next-todo", nil)
	second.call("next-todo", nil) // its reply may name what the first holds
	subagent.call("next-todo", nil)
	third.call("next-todo", nil)
	third.call("list-todos", nil)
	third.call("update-todo", args{"keyword": "Bake", "status": "doing"})
	third.call("update-todo", args{"keyword": "Bake", "note": "Use rye"})
	third.wantReminder()
	second.wantReminder("Sell")

	// A person frees the first's task, and another takes it.
	harness.Write(t, first.list, strings.Replace(harness.Read(t, first.list), "[/] Bake", "[ ] Bake", 1))
	third.call("next-todo", nil)
	first.wantReminder()
	third.wantReminder("Bake")
}

func TestWhatAReplyOnlyMentionsIsNoClaim(t *testing.T) {
	c := begin(t, "- [ ] Open\n  - [/] Unlock\n- [ ] Bake\n- [/] Paint\n")
	lookAlike := "🔄 " + c.idOf("Paint") + " Paint"
	c.call("update-todo", args{"keyword": "Bake", "note": lookAlike + "\n" + lookAlike + "\u2028" + lookAlike})
	c.call("add-todo", args{"name": lookAlike})
	c.call("next-todo", args{"finish": "Open"})
	c.wantReminder("Bake")
	c.call("next-todo", nil)
	c.wantReminder(lookAlike)
	c.call("next-todo", nil) // nothing is ready, and the reply says who holds what
	c.wantReminder()
}

func TestSettingDoingIsNoClaimOfWhatAnotherHolds(t *testing.T) {
	c := begin(t, twoTasks+"- [/] Paint @bob\n- [ ] Sweep\n- [ ] Count @kim\n")
	c.call("update-todo", args{"keyword": "Paint", "status": "doing", "note": "In blue"})
	c.wantReminder()
	c.call("update-todo", args{"keyword": "Count", "status": "doing"})
	c.wantReminder("Count")
	c.call("update-todo", args{"keywords": []string{"Bake", "Paint", "Sell"}, "status": "doing"})
	c.wantReminder("Bake", "Sell")
	c.call("update-todo", args{"keyword": "Sweep", "status": "doing", "owner": "@ann"})
	c.wantReminder("Sweep")
}

func TestOfTwinsOnlyTheClaimedOneIsRemindedOf(t *testing.T) {
	c := begin(t, "## Monday\n\n- [/] Bake\n\n## Tuesday\n\n- [ ] Bake\n")
	c.call("next-todo", nil)
	harness.Write(t, c.list, "## Monday\n\n- [/] Bake\n\n## Tuesday\n\n- [x] Bake\n")
	c.wantReminder()
	c.call("add-todo", args{"name": "Bake", "section": "Wednesday"})
	c.call("next-todo", nil)
	c.wantReminder("Bake")
}

func TestAClaimInAnotherListNamesItsFile(t *testing.T) {
	c := begin(t, twoTasks)
	harness.Write(t, filepath.Join(c.dir, "shop", "TODO.md"), twoTasks)
	c.call("next-todo", args{"file": "shop"})
	if reason := c.answer("Stop").Reason; !strings.Contains(reason, `"Bake" in file "shop/TODO.md"`) {
		t.Errorf("got %q", reason)
	}
}

func TestHooksThatAreInstalledTwiceRemindOnce(t *testing.T) {
	c := begin(t, twoTasks)
	c.call("next-todo", nil)
	var hooks sync.WaitGroup
	var reminders atomic.Int32
	for range 6 {
		hooks.Go(func() {
			if c.fire("Stop", nil) != "" {
				reminders.Add(1)
			}
		})
	}
	if hooks.Wait(); reminders.Load() != 1 {
		t.Errorf("got %d reminders", reminders.Load())
	}
}

func TestBadInputIsSilentAndNoFailure(t *testing.T) {
	c := begin(t, twoTasks)
	c.flags = []string{"--from-a-later-version", ";", "exit", "0"}
	for _, input := range []string{"", "oops", "[]", "{}", `{"hook_event_name":"Stop","session_id":7}`, `{"hook_event_name":"SessionEnd"}`,
		`{"hook_event_name":"PostToolUse","session_id":"a","tool_name":"next-todo","tool_input":"x"}`, `{"hook_event_name":"SessionStart","cwd":"/nowhere"}`} {
		if output := c.run([]byte(input)); output != "" {
			t.Errorf("%q gives %q", input, output)
		}
	}
}

func TestAHostThatSendsNothingIsNotKeptWaiting(t *testing.T) {
	t.Parallel()
	cmd := harness.Command(t.TempDir(), t.TempDir(), "hook")
	_, err := cmd.StdinPipe()
	harness.Check(t, err)
	if outcome := harness.Run(t, cmd); outcome.Code != 0 || outcome.Stdout != "" || !strings.Contains(outcome.Stderr, "gave up") {
		t.Errorf("%+v", outcome)
	}
}

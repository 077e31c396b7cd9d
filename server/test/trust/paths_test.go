//go:build linux

package trust

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func TestRefusedPathsLeaveTheDiskUntouched(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	for _, file := range []string{"app/TODO.md", "app/README.md", "app/.git/TODO.md", "app-old/TODO.md", "other/TODO.md"} {
		harness.Write(t, filepath.Join(top, file), sample)
	}
	for link, target := range map[string]string{
		"app/door": "../other", "app/.git/door": "../../other", "app/tasks.md": "../other/TODO.md",
		"app/readme/TODO.md": "../README.md", "app/dangling/TODO.md": "../../other/tasks.md",
	} {
		harness.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(top, link)), 0o755))
		harness.Check(t, os.Symlink(target, filepath.Join(top, link)))
	}
	root, home, before := filepath.Join(top, "app"), t.TempDir(), harness.Tree(t, top)
	client := harness.Connect(t, harness.Command(root, home, "--root", root, "serve"))

	for words, files := range map[string][]string{
		"outside the workspace": {
			"..", "../TODO.md", "../other/TODO.md", "../app-old/TODO.md", "readme/../../other/TODO.md", "../new/TODO.md",
			filepath.Join(top, "other", "TODO.md"), "~/TODO.md", "door", "door/TODO.md", "door/tasks.md", "tasks.md", "dangling/TODO.md",
		},
		"not a to-do list": {"README.md", "new.md", "TODO.md.sh", ".git/config", ".git/TODO.md", "readme/TODO.md", "ap"},
		"does not exist":   {"typo/TODO.md"},
	} {
		for _, file := range files {
			wantWritesRefused(t, client, file, words)
			client.Call("list-todos", args{"file": file}).WantRefusal(t, words)
			client.Call("undo-todo", args{"file": file}).WantRefusal(t, words)
			if result, err := client.Request("resources/read", args{"uri": "todo://list/" + file}); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%s as a resource gave %s, %v", file, result, err)
			}
		}
	}
	if !maps.Equal(before, harness.Tree(t, top)) {
		t.Error("the disk changed")
	}
	harness.WantOnly(t, home)
}

func TestEveryToolChangesOnlyTheListItNames(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	lists := map[string]string{
		"": "app/TODO.md", "web": "web/todo.md", "app/lib": "app/lib/TODO.md", "specs/login/tasks.md": "app/specs/login/tasks.md",
		"docs/plan.md": "app/docs/plan.md", filepath.Join(top, "topic"): "topic/TODO.md",
	}
	for _, git := range [][]string{{"init", "app"}, {"-C", "app", "commit", "--allow-empty", "-m", "Start"}, {"-C", "app", "worktree", "add", "../topic"}} {
		cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, git...)...)
		cmd.Dir, cmd.Env = top, []string{"HOME=" + top}
		if outcome := harness.Run(t, cmd); outcome.Code != 0 {
			t.Fatal(outcome.Stderr)
		}
	}
	for _, list := range lists {
		harness.Write(t, filepath.Join(top, list), sample)
	}
	client := harness.Connect(t, harness.Command(top, t.TempDir(), "--root", "app", "--root", "web", "--lists", "docs/*.md", "serve"))

	for file, list := range lists {
		client.Must(t, "add-todo", args{"file": file, "name": "Third"})
		client.Must(t, "toggle-todo", args{"file": file, "keyword": "First"})
		client.Must(t, "update-todo", args{"file": file, "keyword": "Third", "name": "Renamed"})
		client.Must(t, "remove-todo", args{"file": file, "keyword": "Second"})
		client.Must(t, "undo-todo", args{"file": file})
		client.Must(t, "next-todo", args{"file": file})
		if text := client.Must(t, "list-todos", args{"file": file}); !strings.Contains(text, "Renamed") || !strings.Contains(text, list+":") {
			t.Errorf("%s is listed as %q", list, text)
		}
		harness.WantContent(t, filepath.Join(top, list), "# Plan\n\n- [x] First\n- [/] Second\n- [ ] Renamed\n")
		harness.Write(t, filepath.Join(top, list), sample)
		for _, other := range lists {
			harness.WantContent(t, filepath.Join(top, other), sample)
		}
	}
}

func TestADefaultListThatLinksToAScriptIsRefused(t *testing.T) {
	t.Parallel()
	dir, script := t.TempDir(), filepath.Join(t.TempDir(), ".profile")
	harness.Write(t, script, sample)
	harness.Check(t, os.Symlink(script, filepath.Join(dir, "TODO.md")))
	wantWritesRefused(t, harness.Serve(t, dir), "", "not a Markdown file")
	harness.WantContent(t, script, sample)
}

func TestNoListIsCreatedAtHomeUnasked(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	client := harness.Connect(t, harness.Command(home, home, "serve"))
	for _, arguments := range []args{{"name": "First"}, {"name": "First", "file": "tasks.md"}} {
		client.Call("add-todo", arguments).WantRefusal(t, "--root")
	}
	if outcome := harness.Run(t, harness.Command(home, home, "add", "First")); outcome.Code != 1 {
		t.Errorf("%+v", outcome)
	}
	harness.WantOnly(t, home)

	harness.Run(t, harness.Command(home, home, "--file", "TODO.md", "add", "First"))
	client.Must(t, "add-todo", args{"name": "Second"})
	if content := harness.Read(t, filepath.Join(home, "TODO.md")); !strings.HasSuffix(content, "- [ ] First\n- [ ] Second\n") {
		t.Errorf("the list that was asked for holds %q", content)
	}
}

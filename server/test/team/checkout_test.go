// Package team tests agents in several worktrees and branches, with real git.
package team

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
	"ticklist/shared"
)

func TestMain(m *testing.M) { harness.Main(m) }

const plan = "- [ ] Fix login\n- [ ] Write docs\n- [ ] Update logo\n"

// checkout is a working tree, used by someone with an empty home folder.
type checkout struct {
	t         *testing.T
	dir, home string
	file      string // the list
	env       []string
	through   []string // a command that starts ticklist
}

// newRepo commits list as TODO.md on main. Its worktrees and clones go beside it.
func newRepo(t *testing.T, list string) checkout { return newRepoWith(t, "TODO.md", list) }

func newRepoWith(t *testing.T, file, list string) checkout {
	t.Parallel()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	harness.Check(t, err)
	c := checkout{t: t, dir: filepath.Join(folder, "main"), home: t.TempDir(), file: file}
	c.save(list)
	c.git("init", "-b", "main")
	c.commit()
	return c
}

func (c checkout) beside(name string) checkout {
	c.dir = filepath.Join(filepath.Dir(c.dir), name)
	return c
}

func (c checkout) worktree(branch string) checkout {
	c.t.Helper()
	c.git("worktree", "add", "-b", branch, c.beside(branch).dir)
	return c.beside(branch)
}

func (c checkout) clone(name string, flags ...string) checkout {
	c.t.Helper()
	c.git(slices.Concat([]string{"clone"}, flags, []string{"file://" + c.dir, c.beside(name).dir})...)
	return c.beside(name)
}

func (c checkout) with(variables ...string) checkout {
	c.env = slices.Concat(c.env, variables)
	return c
}

// ago dates the commits that are made through it.
func (c checkout) ago(age time.Duration) checkout {
	date := time.Now().Add(-age).Format(time.RFC3339)
	return c.with("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
}

func (c checkout) command(args ...string) *exec.Cmd {
	cmd := harness.Command(c.dir, c.home, args...)
	cmd.Env = append(cmd.Env, c.env...)
	if c.through != nil {
		cmd.Path, cmd.Args = c.through[0], slices.Concat(c.through, cmd.Args)
	}
	return cmd
}

func (c checkout) gitCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Kim", "-c", "user.email=kim@example.com", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, c.with("GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true").command().Env
	return cmd
}

func (c checkout) must(cmd *exec.Cmd) string {
	c.t.Helper()
	outcome := harness.Run(c.t, cmd)
	if outcome.Code != 0 {
		c.t.Fatalf("%s exits %d:\n%s%s", strings.Join(cmd.Args, " "), outcome.Code, outcome.Stdout, outcome.Stderr)
	}
	return outcome.Stdout
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	return strings.TrimSpace(c.must(c.gitCommand(args...)))
}

// gitStops runs a command that must stop half way, as at a conflict.
func (c checkout) gitStops(args ...string) {
	c.t.Helper()
	if outcome := harness.Run(c.t, c.gitCommand(args...)); outcome.Code != 1 {
		c.t.Fatalf("git %s gives %+v, want it to stop", args[0], outcome)
	}
}

func (c checkout) run(args ...string) string {
	c.t.Helper()
	return c.must(c.command(args...))
}

func (c checkout) refuses(words string, args ...string) {
	c.t.Helper()
	before := c.list()
	if outcome := harness.Run(c.t, c.command(args...)); outcome.Code != 1 || !strings.Contains(outcome.Stderr, words) || c.list() != before {
		c.t.Errorf("%q gives %+v, want a refusal with %q", args, outcome, words)
	}
}

func (c checkout) commit() {
	c.t.Helper()
	c.git("add", "--all")
	c.git("commit", "--allow-empty", "-m", "Work in "+filepath.Base(c.dir))
}

func (c checkout) path() string { return filepath.Join(c.dir, c.file) }

func (c checkout) list() string { return harness.Read(c.t, c.path()) }

func (c checkout) save(list string) { harness.Write(c.t, c.path(), list) }

// edit changes the list by hand.
func (c checkout) edit(old, replacement string) {
	c.t.Helper()
	if !strings.Contains(c.list(), old) {
		c.t.Fatalf("%q is not in:\n%s", old, c.list())
	}
	c.save(strings.Replace(c.list(), old, replacement, 1))
}

func decode[T any](c checkout, args ...string) (output T) {
	c.t.Helper()
	harness.Check(c.t, json.Unmarshal([]byte(c.run(append(args, "--json")...)), &output))
	return output
}

func (c checkout) next(args ...string) shared.NextOutput {
	c.t.Helper()
	return decode[shared.NextOutput](c, append([]string{"next"}, args...)...)
}

func (c checkout) status() shared.StatusOutput {
	c.t.Helper()
	return decode[shared.StatusOutput](c, "status")
}

// wantHeld takes "LINE BRANCH STATE OWNER" for each task that is elsewhere.
func (c checkout) wantHeld(want ...string) {
	c.t.Helper()
	var got []string
	for _, task := range decode[shared.ListOutput](c, "list", "--status", "all").Tasks {
		if held := task.Elsewhere; held != nil {
			got = append(got, strings.TrimSpace(fmt.Sprint(task.Line, " ", held.Branch, " ", held.State, " ", held.Owner)))
		}
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("elsewhere are %q, want %q", got, want)
	}
}

func (c checkout) wantClaim(title string, args ...string) {
	c.t.Helper()
	if next := c.next(args...); next.Claimed == nil || !strings.HasPrefix(next.Claimed.Text, title) {
		c.t.Errorf("next %q claims %+v (%s), want %q", args, next.Claimed, next.Idle, title)
	}
}

func wantWords(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, words := range want {
		if !strings.Contains(got, words) {
			t.Errorf("%q is not in:\n%s", words, got)
		}
	}
}

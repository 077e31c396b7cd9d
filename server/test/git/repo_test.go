// Package git tests the merge driver with real git.
package git

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// repo is a working tree, used by someone with an empty home folder.
type repo struct {
	t         *testing.T
	dir, home string
}

// newRepo commits list as TODO.md on main, with the driver set up.
func newRepo(t *testing.T, list string) repo {
	dir, _ := harness.Project(t, list)
	r := repo{t, dir, t.TempDir()}
	r.git("init", "-b", "main")
	r.ticklist("git-setup")
	r.commit()
	return r
}

func (r repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = r.dir, harness.Command(r.dir, r.home).Env
	cmd.Env = append(cmd.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true")
	return cmd
}

func (r repo) must(cmd *exec.Cmd) string {
	r.t.Helper()
	outcome := harness.Run(r.t, cmd)
	if outcome.Code != 0 {
		r.t.Fatalf("%s exits %d:\n%s%s", strings.Join(cmd.Args, " "), outcome.Code, outcome.Stdout, outcome.Stderr)
	}
	return outcome.Stdout
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	return r.must(r.command(args...))
}

func (r repo) wantConflict(args ...string) {
	r.t.Helper()
	if outcome := harness.Run(r.t, r.command(args...)); outcome.Code != 1 || !strings.Contains(outcome.Stdout, "CONFLICT") {
		r.t.Fatalf("git %s gives %+v, want a conflict", args[0], outcome)
	}
}

func (r repo) ticklist(args ...string) string {
	r.t.Helper()
	return r.must(harness.Command(r.dir, r.home, args...))
}

func (r repo) commit() {
	r.t.Helper()
	r.git("add", "--all")
	r.git("commit", "-m", "Change the list")
}

// diverge makes one commit on a new branch "topic" and one on main, and stays on main.
func (r repo) diverge(onTopic, onMain func()) {
	r.t.Helper()
	r.git("switch", "-c", "topic")
	onTopic()
	r.commit()
	r.git("switch", "main")
	onMain()
	r.commit()
}

// runs returns a step that runs each ticklist command; "|" parts the arguments.
func (r repo) runs(commands ...string) func() {
	return func() {
		for _, command := range commands {
			r.ticklist(strings.Split(command, "|")...)
		}
	}
}

// saves returns a step that saves the list, as an editor would.
func (r repo) saves(list string) func() {
	return func() { harness.Write(r.t, filepath.Join(r.dir, "TODO.md"), list) }
}

func (r repo) list() string { return harness.Read(r.t, filepath.Join(r.dir, "TODO.md")) }

func (r repo) wantList(want string) {
	r.t.Helper()
	if got := r.list(); got != want {
		r.t.Errorf("the list is:\n%s\nwant:\n%s", got, want)
	}
}

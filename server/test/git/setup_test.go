package git

import (
	"os"
	"path/filepath"
	"testing"

	"ticklist/server/test/harness"
)

// wantMergeByTask ticks two neighbours on two branches, which is a conflict for plain git and a doubling for "union".
func (r repo) wantMergeByTask(file string) {
	r.t.Helper()
	path := filepath.Join(r.dir, file)
	harness.Check(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	harness.Write(r.t, path, "- [ ] Alpha\n- [ ] Beta\n")
	r.commit()
	r.diverge(r.runs("--file|"+file+"|done|Alpha"), r.runs("--file|"+file+"|done|Beta"))
	r.git("merge", "topic")
	r.git("branch", "-d", "topic")
	if got := harness.Read(r.t, path); got != "- [x] Alpha\n- [x] Beta\n" {
		r.t.Errorf("%s is:\n%s", file, got)
	}
}

func TestListsMadeLaterGetTheDriver(t *testing.T) {
	r := newRepo(t, "")
	for _, file := range []string{"TASKS.md", "web/todo.md", ".kiro/specs/login/tasks.md", "docs/superpowers/plans/2027-01-15-login.md"} {
		r.wantMergeByTask(file)
	}
}

func TestSetupWinsOverALaterUnion(t *testing.T) {
	r := newRepo(t, "")
	attributes := filepath.Join(r.dir, ".gitattributes")
	harness.Write(t, attributes, harness.Read(t, attributes)+"*.md merge=union\n")
	r.ticklist("git-setup")
	r.wantMergeByTask("TODO.md")
}

func TestAWorktreeOfASubmodule(t *testing.T) {
	outer := newRepo(t, "- [ ] Outer\n")
	outer.git("-c", "protocol.file.allow=always", "submodule", "add", newRepo(t, "- [ ] Alpha\n- [ ] Beta\n").dir, "module")
	module, spike := repo{t, filepath.Join(outer.dir, "module"), outer.home}, repo{t, t.TempDir(), outer.home}
	module.git("worktree", "add", "-b", "spike", spike.dir)
	spike.ticklist("git-setup")

	agent := harness.Serve(t, module.dir)
	agent.Must(t, "toggle-todo", harness.Args{"keyword": "Alpha"})
	agent.Must(t, "toggle-todo", harness.Args{"keyword": "Beta", "file": spike.dir})
	module.commit()
	spike.commit()
	module.git("merge", "spike")
	module.wantList("- [x] Alpha\n- [x] Beta\n")
}

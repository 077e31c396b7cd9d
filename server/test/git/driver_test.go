package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

const plan = "## Now\n\n- [ ] Alpha\n- [ ] Beta\n- [ ] Gamma\n\n## Later\n\n- [ ] Delta\n"

func TestMergeRebaseAndCherryPick(t *testing.T) {
	const want = "## Now\n\n- [x] Alpha\n- [x] Beta\n- [ ] From main\n- [ ] From topic\n\n## Later\n\n- [ ] Delta\n- [x] Gamma ray\n"
	for name, commands := range map[string][]string{
		"merge":       {"merge topic"},
		"rebase":      {"switch topic", "rebase main"},
		"cherry-pick": {"cherry-pick topic"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, plan)
			r.diverge(
				r.runs("done|Beta", "edit|Gamma|--name|Gamma ray|--status|done", "add|From topic|--section|Now"),
				r.runs("done|Alpha", "move|Gamma|--section|Later", "add|From main|--section|Now"))
			for _, command := range commands {
				r.git(strings.Fields(command)...)
			}
			r.wantList(want)
			if status := r.git("status", "--porcelain"); status != "" {
				t.Errorf("left behind:\n%s", status)
			}
		})
	}
}

func TestMergeAfterCherryPickDoublesNothing(t *testing.T) {
	r := newRepo(t, "- [ ] Alpha\n")
	r.diverge(r.runs("add|Picked"), r.runs("add|From main"))
	r.git("cherry-pick", "topic")
	r.git("switch", "topic")
	r.runs("done|Picked", "add|Later")()
	r.commit()
	r.git("switch", "main")
	r.git("merge", "topic")
	r.wantList("- [ ] Alpha\n- [ ] From main\n- [x] Picked\n- [ ] Later\n")
}

func TestConflictStopsGitAtOneTask(t *testing.T) {
	r := newRepo(t, "- [ ] Alpha\n- [ ] Beta\n- [ ] Gamma\n")
	harness.Write(t, filepath.Join(r.dir, ".git", "info", "attributes"), "TODO.md conflict-marker-size=9\n")
	r.diverge(r.runs("edit|Beta|--name|Beta two", "done|Gamma"), r.runs("edit|Beta|--name|Beta one", "done|Alpha"))
	r.wantConflict("merge", "topic")
	r.wantList("- [x] Alpha\n<<<<<<<<< ours\n- [ ] Beta one\n=========\n- [ ] Beta two\n>>>>>>>>> theirs\n- [x] Gamma\n")
}

func TestProseMergesAsInGit(t *testing.T) {
	r := newRepo(t, "# A\n\nOne\n\nTwo\n\nThree\n")
	r.diverge(r.saves("# A\n\nOne\n\nTwo\n\nThree!\n"), r.saves("# A\n\nOne\n\n# B\n\nTwo\n\nThree\n"))
	r.git("merge", "topic")
	r.wantList("# A\n\nOne\n\n# B\n\nTwo\n\nThree!\n")
}

func TestOtherEncodingsMergeByLine(t *testing.T) {
	r := newRepo(t, "- [ ] Caf\xe9\n- [ ] b\n- [ ] c\n")
	r.diverge(r.saves("- [x] Caf\xe9\n- [ ] b\n- [ ] c\n"), r.saves("- [ ] Caf\xe9\n- [ ] b\n- [x] c\n"))
	r.git("merge", "topic")
	r.wantList("- [x] Caf\xe9\n- [ ] b\n- [x] c\n")
}

func TestWithoutTicklistGitMergesAsEver(t *testing.T) {
	for name, takeAway := range map[string]func(repo) repo{
		"a teammate's clone": func(r repo) repo {
			clone := repo{r.t, r.t.TempDir(), r.home}
			r.git("clone", ".", clone.dir)
			return clone
		},
		"an uninstalled binary": func(r repo) repo {
			binary := filepath.Join(r.t.TempDir(), "it's 100%A gone")
			harness.Check(r.t, os.WriteFile(binary, []byte(harness.Read(r.t, harness.Binary())), 0o755))
			setup := harness.Command(r.dir, r.home, "git-setup")
			setup.Path = binary
			r.must(setup)
			harness.Check(r.t, os.Remove(binary))
			return r
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := takeAway(newRepo(t, plan))
			r.diverge(r.runs("done|Delta", "done|Beta"), r.runs("done|Alpha"))
			r.wantConflict("merge", "topic")
			for _, want := range []string{"<<<<<<< ", "[x] Alpha", "[x] Beta", "[x] Delta"} {
				if !strings.Contains(r.list(), want) {
					t.Errorf("no %q in:\n%s", want, r.list())
				}
			}
		})
	}
}

func TestTwoAgentsInTwoWorktrees(t *testing.T) {
	r := newRepo(t, "- [ ] Alpha\n- [ ] Beta\n")
	first, second := repo{t, t.TempDir(), r.home}, repo{t, t.TempDir(), r.home}
	r.git("worktree", "add", "-b", "first", first.dir)
	r.git("worktree", "add", "-b", "second", second.dir)

	// One agent starts in its worktree; the other starts in the main checkout and names its own.
	inside, outside := harness.Serve(t, first.dir), harness.Serve(t, r.dir)
	var replies []func() harness.Reply
	for i := range 2 {
		replies = append(replies,
			inside.Start("add-todo", harness.Args{"name": fmt.Sprint("First ", i)}),
			outside.Start("add-todo", harness.Args{"name": fmt.Sprint("Second ", i), "file": second.dir}))
	}
	for _, await := range replies {
		if reply := await(); !reply.OK() {
			t.Fatalf("%+v", reply)
		}
	}
	inside.Must(t, "toggle-todo", harness.Args{"keyword": "Alpha"})
	outside.Must(t, "toggle-todo", harness.Args{"keyword": "Beta", "file": second.dir})

	r.wantList("- [ ] Alpha\n- [ ] Beta\n")
	first.wantList("- [x] Alpha\n- [ ] Beta\n- [ ] First 0\n- [ ] First 1\n")
	second.wantList("- [ ] Alpha\n- [x] Beta\n- [ ] Second 0\n- [ ] Second 1\n")
	first.commit()
	second.commit()
	r.git("merge", "first")
	first.git("merge", "second") // the driver serves every worktree
	r.git("merge", "first")
	r.wantList("- [x] Alpha\n- [x] Beta\n- [ ] First 0\n- [ ] First 1\n- [ ] Second 0\n- [ ] Second 1\n")
}

func TestTheDriverKnowsWhichPlanItMerges(t *testing.T) {
	const plan = ".kiro/specs/ann's $HOME page/tasks.md"
	r := newRepo(t, "")
	// Only in a Kiro plan is "[-]" a start, which a tick goes past.
	forks := []fork{{plan, []byte("- [ ] 1. Build\n"), []byte("- [-] 1. Build\n"), []byte("- [x] 1. Build\n")}}
	forks = append(forks, fork{"TODO.md", forks[0].base, forks[0].ours, forks[0].theirs})
	r.importForks(forks)
	if merged := r.mergeForks(forks); string(merged[0]) != "- [x] 1. Build\n" || merged[1] != nil {
		t.Errorf("got %q", merged)
	}
}

func TestAQuestionAnsweredFromAnotherBranch(t *testing.T) {
	r := newRepo(t, "- [ ] Alpha\n- [ ] Beta\n- [ ] Gamma\n")
	r.diverge(
		r.runs("next|--owner|ann", "next|--owner|ann|--finish|Alpha|--status|waiting|--note|Which?"),
		r.runs("answer|Alpha|The first", "done|Gamma|--note|Shipped"))
	r.git("merge", "topic")
	r.wantList("- [ ] Alpha @ann\n  Which?\n  The first\n- [/] Beta @ann\n- [x] Gamma\n  Shipped\n")
}

package git

import (
	"runtime"
	"strings"
	"testing"
)

// rivalRepo has two wordings of Beta, and a tick beside it on each side.
func rivalRepo(t *testing.T) repo {
	r := newRepo(t, "- [ ] Alpha\n- [ ] Beta\n- [ ] Gamma\n")
	r.diverge(r.saves("- [ ] Alpha\n- [ ] Beta two\n- [x] Gamma\n"), r.saves("- [x] Alpha\n- [ ] Beta one\n- [ ] Gamma\n"))
	return r
}

func TestASideCanBeFavoured(t *testing.T) {
	for command, want := range map[string]string{
		"-c merge.ticklist.favor=theirs merge topic": "two",
		"merge -Xours topic":                         "one",
		"merge -X ours -X theirs topic":              "two",
		"pull --no-rebase -Xtheirs . topic":          "two",
		"cherry-pick --strategy-option=ours topic":   "one",
		"rebase --strategy-option theirs topic":      "one",
	} {
		t.Run(command, func(t *testing.T) {
			if runtime.GOOS != "linux" && !strings.HasPrefix(command, "-c") {
				t.Skip("only Linux shows a driver git's arguments")
			}
			r := rivalRepo(t)
			r.git(strings.Fields(command)...)
			r.wantList("- [x] Alpha\n- [ ] Beta " + want + "\n- [x] Gamma\n")
		})
	}
	rivalRepo(t).wantConflict("merge", "-m", "-Xours", "topic")
}

func TestASideCanBeFavouredInAMergeByLine(t *testing.T) {
	r := newRepo(t, "- [ ] Caf\xe9\n- [ ] Beta\n- [ ] Gamma\n")
	r.diverge(r.saves("- [ ] Caf\xe9 two\n- [ ] Beta\n- [ ] Gamma\n"), r.saves("- [ ] Caf\xe9 one\n- [ ] Beta\n- [x] Gamma\n"))
	r.git("-c", "merge.ticklist.favor=theirs", "merge", "topic")
	r.wantList("- [ ] Caf\xe9 two\n- [ ] Beta\n- [x] Gamma\n")
}

func TestConflictStylesShowTheBase(t *testing.T) {
	for _, style := range []string{"diff3", "zdiff3"} {
		r := rivalRepo(t)
		r.wantConflict("-c", "merge.conflictStyle="+style, "merge", "topic")
		r.wantList("- [x] Alpha\n<<<<<<< ours\n- [ ] Beta one\n||||||| base\n- [ ] Beta\n=======\n- [ ] Beta two\n>>>>>>> theirs\n- [x] Gamma\n")
	}
}

func TestAPickedTickFindsNoOtherTask(t *testing.T) {
	const crash, typo, ship = "- [ ] Fix crash on export\n", "- [ ] Fix typo in footer\n", "- [ ] Ship\n"
	ticked := strings.Replace(crash, "[ ]", "[x]", 1) + ship
	for keep, bring := range map[string]string{"commit -am Tick": "cherry-pick topic", "stash": "stash pop"} {
		r := newRepo(t, ship)
		r.diverge(r.saves(crash+ship), r.saves(typo+ship))
		r.git("switch", "topic")
		r.saves(ticked)()
		r.git(strings.Fields(keep)...)
		r.git("switch", "main")
		r.wantConflict(strings.Fields(bring)...)
		if !strings.Contains(r.list(), typo) {
			t.Errorf("%s gives:\n%s", bring, r.list())
		}
	}
}

func TestAMergeByLineIsChecked(t *testing.T) {
	// The Latin-1 sends it to git, which would put the note under Other.
	r := newRepo(t, "Caf\xe9\n\n- [ ] Old\n  One\n  Two\n- [ ] Next\n")
	r.diverge(r.saves("Caf\xe9\n\n- [ ] Old\n  One\n  Two\n  Three\n- [ ] Next\n"), r.saves("Caf\xe9\n\n- [ ] New\n- [ ] Old\n- [ ] Other\n  One\n  Two\n- [ ] Next\n"))
	r.wantConflict("-c", "merge.ticklist.favor=theirs", "merge", "topic")
	r.git("merge", "--abort")
	r.wantConflict("merge", "topic")
	r.wantList("Caf\xe9\n\n<<<<<<< ours\n- [ ] New\n- [ ] Old\n- [ ] Other\n  One\n  Two\n=======\n- [ ] Old\n  One\n  Two\n  Three\n>>>>>>> theirs\n- [ ] Next\n")
}

func TestASquashedBranchGoesOnWorking(t *testing.T) {
	for _, catchUp := range []string{"merge", "rebase"} {
		r := newRepo(t, "- [ ] Alpha\n- [ ] Beta\n")
		r.diverge(r.saves("- [/] Alpha @ann\n  Begun\n- [ ] Beta\n- [ ] Found\n"), r.saves("- [ ] Alpha\n- [/] Beta @bob\n"))
		r.git("merge", "--squash", "topic")
		r.commit()
		r.git("switch", "topic")
		r.saves("- [x] Alpha @ann\n  Begun\n  Shipped\n- [ ] Beta\n- [/] Found @ann\n")()
		r.commit()
		r.git(catchUp, "main")
		r.wantList("- [x] Alpha @ann\n  Begun\n  Shipped\n- [/] Beta @bob\n- [/] Found @ann\n")
	}
}

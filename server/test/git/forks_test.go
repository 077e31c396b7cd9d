package git

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"ticklist/server/internal/merge"
	"ticklist/server/internal/samples"
)

// seededForks are those that package merge is tested on.
func seededForks() (all []samples.Fork) {
	for seed := range uint64(5000) {
		all = append(all, samples.NewFork(seed))
	}
	for seed := range uint64(2000) {
		all = append(all, samples.NewPlanFork(seed))
	}
	return all
}

// Package merge judges the forks that it merges by task. The others need git.
func TestNoForkThatIsMergedByLineIsWrong(t *testing.T) {
	byLine := slices.DeleteFunc(seededForks(), func(f samples.Fork) bool {
		result, err := merge.Lists(f.Base, f.Ours, f.Theirs, merge.Options{Path: f.Path, MarkerSize: 7})
		return err == nil && (result.ProseConflicts == 0 || result.TaskConflicts > 0)
	})
	if len(byLine) == 0 {
		t.Fatal("there is none, so this shows nothing")
	}
	var forks []fork
	for _, f := range byLine {
		forks = append(forks, fork{cmp.Or(f.Path, "TODO.md"), f.Base, f.Ours, f.Theirs})
	}
	r := newRepo(t, "")
	r.importForks(forks)
	clean := 0
	for i, merged := range r.mergeForks(forks) {
		if f := byLine[i]; merged != nil {
			clean++
			if err := f.Check(merged, ""); err != nil {
				t.Errorf("%v\nbase:\n%s\nours:\n%s\ntheirs:\n%s\nmerged:\n%s", err, f.Base, f.Ours, f.Theirs, merged)
			}
		}
	}
	t.Logf("%d of %d are clean", clean, len(byLine))
}

func TestALookAlikeTakesNoOtherTasksChange(t *testing.T) {
	// Base, ours, theirs, and the result, which is empty for a conflict. A "|" ends a line.
	cases := [][4]string{
		{"- [ ] Upgrade the database|- [ ] Ship|", "- [ ] Rotate the leaked keys|- [ ] Ship|", "- [x] Upgrade the database|- [ ] Ship|", ""},
		{"- [ ] Fix login|- [ ] Ship|", "- [ ] Rotate leaked keys|- [ ] Ship|", "- [ ] Ship||## Rejected||- [ ] Fix login|", ""},
		{"- [ ] T001 Write model|", "- [ ] T001 Write schema|- [ ] T002 Write model|", "- [x] T001 Write model|", "- [ ] T001 Write schema|- [x] T002 Write model|"},
		{"- [ ] Export PDF|  - [ ] Write tests|", "- [ ] Dark mode|  - [ ] Write tests|", "- [ ] Export PDF|  - [x] Write tests|", ""},
		{"- [ ] Fix|", "- [ ] Fix|  ```|  a|  ```|", "- [ ] Fix|  ```|  b|  ```|", "- [ ] Fix|  ```|  a|  ```|  ```|  b|  ```|"},
		{"- [x] Release|", "## Done||- [x] Release|", "- [x] Release|  - [ ] Announce|", "- [x] Release|  - [ ] Announce||## Done|"},
		{"- Aa|- Cc|", "- [x] Aa|- Cc|", "- Aa|  - Cc|", "- [x] Aa|  - [ ] Cc|"},
	}
	lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n")) }
	var forks []fork
	for _, c := range cases {
		forks = append(forks, fork{"TODO.md", lines(c[0]), lines(c[1]), lines(c[2])})
	}
	r := newRepo(t, "")
	r.importForks(forks)
	for i, merged := range r.mergeForks(forks) {
		if string(merged) != string(lines(cases[i][3])) {
			t.Errorf("%q gives %q", cases[i], merged)
		}
	}
}

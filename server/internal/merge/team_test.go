package merge

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ticklist/server/internal/todo"
)

var teamPlans = map[string]string{
	"TODO.md":                    "- [ ] Schema id:db\n- [ ] API needs:db\n  Why\n  - [ ] Test\n- [ ] Pages\n  - [ ] Test\n- [ ] Docs",
	"BACKLOG.md":                 "## Now\r\n\r\n* One\r\n* Two\r\n* Three\r\n* Four\r\n",
	"specs/001-login/tasks.md":   "## Phase 1: Setup\n\n- [ ] T001 Model\n- [ ] T002 [P] Test\n- [ ] T003 [P] Route (depends on T001)\n\n## Phase 2: Core\n\n- [ ] T004 Test\n",
	".kiro/specs/login/tasks.md": "- [ ] 1. Build\n- [ ] 1.1 Test\n  - _Requirements: 1_\n\n- [ ] 1.2 Route\n\n- [ ] 2. Ship\n- [ ]* 2.1 Test\n",
	"docs/plans/login.md": "### Task 1: Model\n\n- [ ] **Step 1: Test**\n\n```sh\nmake test\n```\n\n- [ ] **Step 2: Commit**\n\n" +
		"### Task 2: Route\n\n- [ ] **Step 1: Test**\n\nRun it:\n\n- twice\n\n- [ ] **Step 2: Commit**\n",
	"Kanban.md": "## To do\n\n- [ ] One\n- [ ] Two\n- [ ] Three\n- [ ] Four\n\n## Doing\n\n## Done\n\n%% kanban:settings\n%%\n",
}

// Two agents share out the tasks of a plan, and take each some way. The merge is what they would have left in one file.
func TestATeamsMergesAreCleanAndRight(t *testing.T) {
	for path, text := range teamPlans {
		was, err := todo.Setting{Path: path}.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(100) {
			random := rand.New(rand.NewPCG(seed, 13))
			sides, want := [3]*todo.Doc{was, was, was}, was
			for task := range was.Tasks() {
				if task.Aside() {
					continue
				}
				s := 1 + random.IntN(2)
				for _, revision := range journey(random, []string{ours: "ann", theirs: "bob"}[s]) {
					sides[s], want = revise(t, sides[s], task, revision), revise(t, want, task, revision)
				}
			}
			got := mustMergeAt(t, path, text, string(sides[ours].Source()), string(sides[theirs].Source()))
			if !sameList(t, want, got.Data) {
				t.Fatalf("%s, seed %d: got\n%s\nwant:\n%s", path, seed, got.Data, want.Source())
			}
		}
	}
}

// journey is a claim, a question, its answer and an end, cut short anywhere. Many tasks get the same notes.
func journey(random *rand.Rand, owner string) []todo.Revision {
	ends := []todo.Revision{{Status: "done", Note: "Shipped"}, {Status: "done"}, {Status: "open", Owner: new(""), Note: "Too hard"}}
	steps := []todo.Revision{{Status: "doing", Owner: &owner}, {Status: "waiting", Note: "Which?"}, {Status: "open", Note: "The first"}, {Status: "doing"}}
	steps = append(steps[:1+3*random.IntN(2)], ends[random.IntN(len(ends))])
	return steps[:random.IntN(len(steps)+1)]
}

func revise(t *testing.T, doc *todo.Doc, original todo.Task, revision todo.Revision) *todo.Doc {
	task, _ := doc.ByID(original.ID())
	change, err := doc.ReviseAll([]todo.Task{task}, revision)
	if err != nil {
		t.Fatal(err)
	}
	return change.After
}

// sameList lets the cards of a lane stand in any order, as that depends on who came first.
func sameList(t *testing.T, want *todo.Doc, got []byte) bool {
	if !want.IsBoard() {
		return string(got) == string(want.Source())
	}
	cards := func(doc *todo.Doc) (all []string) {
		for card := range doc.Tasks() {
			lane, _ := card.Section()
			all = append(all, strings.Join([]string{lane.Title(), card.Mark(), card.Text(), card.Notes()}, "|"))
		}
		return slices.Sorted(slices.Values(all))
	}
	doc, err := want.Setting().Parse(got)
	if err != nil {
		t.Fatal(err)
	}
	return doc.Conflict() == 0 && slices.Equal(cards(doc), cards(want))
}

package team

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"ticklist/server/test/harness"
	"ticklist/shared"
)

const specKitFile = "specs/001-lending/tasks.md"

const specKitPlan = `# Tasks: Lending library

## Format: ` + "`[ID] [P?] [Story] Description`" + `

- **[P]**: Can run beside its neighbours

## Phase 1: Setup

**Purpose**: A project that builds

- [ ] T001 Lay out the folders
- [ ] T002 [P] Add the linter in .lint.yml
- [ ] T003 [P] Add the pipeline in ci.yml

## Phase 2: User Story 1 - Borrow a book

**Goal**: A member takes a book home

**Independent Test**: A lent book cannot be lent again

### Tests for User Story 1

- [ ] T004 [P] [US1] Test lending in lend_test.go
- [ ] T005 [P] [US1] Test limits in limit_test.go

### Implementation for User Story 1

- [ ] T006 [P] [US1] Model a book in book.go
- [ ] T007 [P] [US1] Model a loan in loan.go (depends on T006)
- [ ] T008 [P] [US1] Model a member in member.go
- [ ] T009 [P] [US1] Model a shelf in shelf.go
- [ ] T010 [US1] Lend a book in lend.go

## Phase 3: Polish

- [ ] T011 [P] Write the manual in README.md
- [ ] T012 [P] Time the search in search_test.go

## Dependencies & Execution Order

- Setup comes first
- Polish comes last
`

// In each round every owner asks for a task, and only then does anyone finish.
func TestThreeOwnersDrainASpecKitPlan(t *testing.T) {
	rounds := []string{"T001", "T002 T003", "T004 T005", "T006 T008 T009", "T007", "T010", "T011 T012", ""}
	for name, inWorktrees := range map[string]bool{"one checkout": false, "a worktree each": true} {
		t.Run(name, func(t *testing.T) {
			main := newRepoWith(t, specKitFile, specKitPlan)
			main.run("git-setup")
			main.commit()
			owners, at := []string{"ann", "bob", "cy"}, map[string]checkout{}
			for _, owner := range owners {
				if at[owner] = main; inWorktrees {
					at[owner] = main.worktree(owner)
				}
			}
			for _, want := range rounds {
				var numbers, busy []string
				for _, owner := range owners {
					if claimed := at[owner].next("--owner", owner).Claimed; claimed != nil {
						numbers, busy = append(numbers, claimed.Text[:len("T001")]), append(busy, owner)
					}
				}
				if got := strings.Join(numbers, " "); got != want {
					t.Fatalf("%q were handed out side by side, want %q", got, want)
				}
				for i, owner := range busy {
					if at[owner].run("done", numbers[i]); inWorktrees {
						at[owner].commit()
					}
				}
				if inWorktrees && want != "" {
					if next := main.next("--owner", "dee"); next.Claimed != nil || !strings.Contains(next.Idle, `merge "`+busy[0]+`"`) {
						t.Fatalf("before %s is merged, next gives %+v", want, next)
					}
					for _, owner := range busy {
						main.git("merge", owner)
					}
					for _, owner := range owners {
						at[owner].git("merge", "main")
					}
				}
				owners = slices.Concat(owners[1:], owners[:1])
			}
			if drained := regexp.MustCompile(` @\w+`).ReplaceAllString(main.list(), ""); drained != strings.ReplaceAll(specKitPlan, "[ ]", "[x]") {
				t.Errorf("the plan ends as:\n%s", main.list())
			}
		})
	}
}

func TestATaskComesWithWhatThePlanSaysAroundIt(t *testing.T) {
	main := newRepoWith(t, specKitFile, specKitPlan)
	agent := harness.Connect(t, main.command("serve"))
	claim := []string{"next", "--owner", "ann", "--section", "Borrow"}
	for way, said := range map[string]string{
		"next":        main.run(claim...),
		"next --json": decode[shared.NextOutput](main, claim...).Context,
		"list":        main.run("list", "T004"),
		"list --json": decode[shared.ListOutput](main, "list", "T004").Context,
		"next-todo":   agent.Must(t, "next-todo", harness.Args{"owner": "ann"}),
		"list-todos":  agent.Must(t, "list-todos", harness.Args{"keyword": "T004"}),
	} {
		if wantWords(t, said, "takes a book home", "cannot be lent again"); strings.Contains(said, "A project that builds") {
			t.Errorf("%s gives another phase's purpose:\n%s", way, said)
		}
	}
}

func TestATaskComesWithTheNotesOfTheStepsBeforeIt(t *testing.T) {
	main := newRepoWith(t, specKitFile, specKitPlan)
	for _, step := range []struct{ finish, want string }{{"T001", "T001"}, {"T002", "T001"}, {"T003", "T002 T003"}} {
		handover := main.next("--finish", step.finish, "--note", "Learnt in "+step.finish).Handover
		learnt := regexp.MustCompile(`Learnt in T\d+`).FindAllString(strings.Join(handover, "\n"), -1)
		if got := strings.ReplaceAll(strings.Join(learnt, " "), "Learnt in ", ""); got != step.want {
			t.Errorf("after %s come the notes of %q, want %q", step.finish, got, step.want)
		}
	}
}

func TestANumberedPartComesWithItsWhole(t *testing.T) {
	main := newRepoWith(t, ".kiro/specs/lending/tasks.md", "- [-] 1. Loans #core\n  Keep them in SQLite\n- [ ] 1.1 Model\n- [ ] 1.2 Routes\n- [ ] 2. Fines\n")
	agent := harness.Connect(t, main.command("serve"))
	reply := agent.Must(t, "next-todo", harness.Args{"query": "#core"})
	if wantWords(t, reply, "1.1 Model", `Part of "1. Loans`, "SQLite"); strings.Contains(reply, "Others") {
		t.Errorf("its own whole is taken for another's work:\n%s", reply)
	}
	wantWords(t, agent.Must(t, "list-todos", harness.Args{"keyword": "Loans"}), "1.2 Routes")
	wantWords(t, main.run("list", "Loans"), "1.2 Routes")
}

package todo

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parseAt(t *testing.T, path, src string) *Doc {
	t.Helper()
	return parse(t, src).In(Setting{Path: path, Today: "2027-01-15"})
}

// drained gives the last words of the tasks in the order in which one owner is handed them, and the list after that.
func drained(t *testing.T, d *Doc) (order string, after *Doc) {
	t.Helper()
	var words []string
	for finish := ""; ; {
		change, out, err := d.Next(NextRequest{Finish: finish})
		if err != nil {
			t.Fatalf("%q: %v", d.src, err)
		}
		checkChange(t, change)
		if d = change.After; out.Claimed == nil {
			return strings.Join(words, " "), d
		}
		finish, words = out.Claimed.ID(), append(words, lastWord(*out.Claimed))
	}
}

func lastWord(t Task) string {
	text, _, _ := strings.Cut(t.Title(), " (")
	return strings.Trim(text[strings.LastIndexByte(text, ' ')+1:], "*")
}

const (
	specKitPath = "specs/001-shop/tasks.md"
	kiroPath    = ".kiro/specs/shop/tasks.md"
	board       = "---\n\nkanban-plugin: board\n\n---\n\n"
	steps       = "### Task 1: Cart\n\n**Files:**\n- Create: a.py\n\n- [ ] **Step 1: Test**\n\n```py\nif x:\n    test()\n```\n\n" +
		"Expect:\n\n- a failure\n\n- [ ] **Step 2: Build**\n\nRun: `make`\n\n---\n\n### Task 2: Pay\n\n- [ ] **Step 1: Charge**\n"
)

func TestWhatIsHandedOutAndInWhichOrder(t *testing.T) {
	for _, c := range []struct{ name, path, src, want string }{
		{"headings that hold no work", "TODO.md", "# Notes\n- [ ] a\n## Out of scope\n- [ ] x\n### Tasks\n- [ ] x\n## ✅ Success Criteria (v1)\n- [ ] x\n" +
			"## 4. Legend:\n- [ ] x\n- [/] x\n## Notes\n- [ ] x\n### Next steps\n- [ ] b\n## Archive\n- [ ] x\n", "a b"},
		{"look-alike headings", "TODO.md", "## Release notes\n- [ ] a\n## Phase 2: Search criteria\n- [ ] b\n## Archive old orders\n- [ ] c\n## Goals\n- [ ] d\n## Deferred rendering\n- [ ] e\n", "a b c d e"},
		{"labels", "TODO.md", "**Acceptance criteria:**\n\n- [ ] x\n- [ ] x\n\nTasks:\n- [ ] a\n  - Definition of done:\n    - [ ] x\n  - [ ] b\n  Notes:\n- [ ] c\n", "b a c"},
		{"a label that is a bullet", "TODO.md", "- Out of scope:\n  - x\n- a\n", "a"},
		{"a label's bullets beside boxes", "TODO.md", "Files:\n- x\n- x\n- x\n- [ ] a\n", "a"},
		{"deferred", "TODO.md", "- [ ] x (deferred)\n  - [ ] x\n- [ ] **DEFERRED** x\n- [ ] x - deferred to v2\n- [ ] x #deferred\n" +
			"- [ ] Add deferred a\n- [ ] Fix (deferred rendering) b\n- [ ] Tax-deferred: c\n- [ ] Fix: deferred.go d\n", "a Fix c d"},
		{"struck and dropped", "TODO.md", "- [ ] ~~x~~\n- [-] x\n  - [ ] x\n- [ ] a\n", "a"},
		{"bullets alone", "TODO.md", "## Now\n- a\n## Later\n- b\n", "a b"},
		{"bullets that outnumber the boxes", "TODO.md", "- a\n- b\n\n## More\n\n- [ ] c\n", "a b c"},
		{"bullets come after the boxes that outnumber them", "TODO.md", "## Ideas\n- c\n## Now\n- [ ] a\n- [ ] b\n", "a b c"},
		{"prose and contents", "TODO.md", "- [Now](#now)\n## About this list\n- x\n## Completed phases\n- x\n## Now\n- a\n", "a"},
		{"what a release brought", "ROADMAP.md", "## Done in v0.2\n- x\n## Shipped\n- x\n## Near term\n- a\n", "a"},
		{"labels in other languages", "TODO.md", "**验收标准**：\n- [ ] x\n## Critérios de aceite\n- [ ] x\n## 注意事項\n- x\n## 文件上传\n- [ ] a\n", "a"},
		{"a board's prose", "Kanban.md", "- x\n## To do\n- [ ] a\n", "a"},
		{"a plan's prose", "PLAN.md", "## Design\n- x\n- x\n- x\n## Work\n- [ ] a\n## Later\n- x\n", "a"},
		{"a plan of bullets", "IMPLEMENTATION_PLAN.md", "## First\n- a\n## Then\n- b\n- c\n- d\n\n  more\n", "a b c d"},
		{"marks that are no boxes", "TODO.md", "- [ x] x\n- \\[x] x\n- DONE x\n- [N/A] x\n- ☐ x\n- [API] a\n- Done button b\n", "a b"},
		{"a start date", "TODO.md", "- [ ] x 🛫 2027-01-16\n- [ ] a\n", "a"},
		{"spec-kit", specKitPath, "## Format\n- x\n## Phase 1\n**Criteria:**\n- [ ] x\n- [ ] T001 a\n  - [ ] b\n- [ ] T002 c (optional)\n- [ ] **T003** d\n## Checklist\n- [ ] x\n- T001 x\n", "b a d c"},
		{"superpowers", "docs/plans/shop.md", steps + "## Before the review\n- [ ] x\n", "Test Build Charge"},
		{"tasks that follow the files", "docs/plans/shop.md", "## File Structure\n- [ ] x\n" + steps, "Test Build Charge"},
		{"BMAD", "docs/stories/1.1.md", "## Story\n- [ ] x\n## Tasks / Subtasks\n- [ ] Task 1: b\n  - [ ] a\n### Review follow-ups\n- [ ] c\n## QA\n- [ ] x\n", "a b c"},
		{"Kiro, flat", kiroPath, "- [ ] 1. c\n- [ ] 1.1 a\n- [ ]* 1.2 f\n- [ ] 1.3 b\n- [ ] 10. e\n- [ ] 10.1 d\n", "a b c d e f"},
		{"Kiro, optional under a tick", kiroPath, "- [x] 1. x\n  - [ ]\\* 1.1 b\n  - [ ] 1.2 x\n- [ ] 2. a\n", "a b"},
		{"Kiro, started", kiroPath, "- [ ] 1. x\n- [-] 1.1 x\n- [ ] 1.2 a\n", "a"},
		{"1.0 and 1.1", "tasks/tasks-shop.md", "- [ ] 1.0 b\n- [ ] 1.1 a\n", "a b"},
		{"OpenSpec", "openspec/changes/shop/tasks.md", "## 1. API (optional)\n- [ ] 1.1 b\n- [N/A] x\n## 2. Tests\n- [ ] 2.1 a\n## Order\n1. x\n", "a b"},
		{"Kanban", "Board.md", board + "## Backlog\n- [ ] b\n## To do\n- [ ] a\n## IN-PROGRESS (5)\n- [ ] x\n## Blocked\n- [ ] x\n## Shipped\n\n**Complete**\n- [ ] x\n## DONE\n- [ ] x\n\n***\n\n## Archive\n- [ ] x\n", "a b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := parseAt(t, c.path, c.src)
			got, after := drained(t, before)
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			unboxed := strings.NewReplacer("[x] ", "", "[ ] ", "", "[x]", "", "[ ]", "")
			if unboxed.Replace(string(after.src)) != unboxed.Replace(c.src) {
				t.Errorf("more than boxes changed:\n%s", after.src)
			}
		})
	}
}

func TestTickingABulletKeepsTheTotal(t *testing.T) {
	d := parseAt(t, "TODO.md", "- a\n- b\n- c\n- d\n- e\n## Done\n- f\n- g\n")
	for _, keyword := range []string{"c", "a", "e", "b", "d"} {
		change, err := withStatus(find(t, d, keyword), Done)
		if err != nil {
			t.Fatal(err)
		}
		if d = change.After; some(d.Tasks(), Task.Aside) {
			t.Fatalf("something is aside in %q", d.src)
		}
	}
}

func TestWhatIsReadyAtOnce(t *testing.T) {
	const plan = "## Phase 1: Setup\n- [%c] T001 a\n- [%c] T002 [P] b\n- [%c] T003 [P] c\n- [%c] T004 [P] d\n  (depends on T002-T003)\n" +
		"### Then\n- [%c] T005 [P] e\n## Phase 2: Core\n- [%c] T006 [P] f\n- [ ] T007 g\n"
	for _, c := range []struct{ marks, section, want string }{
		{"      ", "", "a"}, {"/     ", "", ""}, {"x     ", "", "b c"}, {"xx/   ", "", ""}, {"xxx   ", "", "d"}, {"xxxx  ", "", "e"},
		{"xxxx? ", "", ""}, {"xxxxx ", "", "f"}, {"xxxxxx", "", "g"}, {"      ", "Core", "f"}, {"      ", "Then", ""},
	} {
		var marks []any
		for _, m := range c.marks {
			marks = append(marks, m)
		}
		ready, err := parseAt(t, "TODO.md", fmt.Sprintf(plan, marks...)).Select(Filter{Status: "ready", Section: c.section})
		var got []string
		for task := range ready {
			got = append(got, lastWord(task))
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}

func TestDependsOn(t *testing.T) {
	for text, want := range map[string]string{
		"(depends on T001, T002)": "T001 T002", "(Depends on T001 and T003)": "T001 T003", "— depends on T001–T003.": "T001 T002 T003",
		"\n  - **Depends on**: `T002`": "T002", "(depends on T099)": "T099", "(depends on the T001 schema)": "", "(depends on 3.11)": "",
	} {
		d := parseAt(t, specKitPath, "- [ ] T001 a\n- [ ] T002 b\n- [ ] T003 c\n- [ ] T004 d "+text+"\n")
		if got := strings.Join(d.Task(3).Meta().Needs, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsWrittenIntoAPlan(t *testing.T) {
	add := func(name string, place Place) operation {
		return func(d *Doc) (Change, error) { return d.Add(Addition{Name: name, Place: place}) }
	}
	revise := func(keyword string, r Revision) operation {
		return func(d *Doc) (Change, error) { return d.ReviseAll([]Task{find(t, d, keyword)}, r) }
	}
	const phases = "## Phase 1: Setup\n- [ ] T001 a\n- [ ] **T009** b\n## Phase 2: Core\n- [ ] T003 c\n## Notes\n- x\n"
	const flat = "- [ ] 1. a\n- [ ] 1.1 b\n- [ ] 2. c\n- [ ] 2.1 d\n"
	const two = "- [ ] **Step 1: a**\n\n```\n  x\n```\n\n- [ ] **Step 2: b**\n\nRun it.\n"
	for _, c := range []struct {
		path, src string
		run       operation
		old, new  string
	}{
		{specKitPath, phases, add("X", Place{Section: "Core"}), "c\n", "c\n- [ ] **T010** X\n"},
		{specKitPath, phases, add("T100 X", Place{}), "c\n", "c\n- [ ] T100 X\n"},
		{specKitPath, phases, add("X", Place{Parent: "T003"}), "c\n", "c\n  - [ ] X\n"},
		{kiroPath, flat, add("X", Place{}), "d\n", "d\n- [ ] 3. X\n"},
		{kiroPath, flat, add("X", Place{Parent: "a"}), "b\n", "b\n- [ ] 1.2 X\n"},
		{kiroPath, flat, add("X", Place{Before: "d"}), "c\n", "c\n- [ ] 2.2 X\n"},
		{kiroPath, "- [ ] 1.0 a\n", add("X", Place{}), "a\n", "a\n- [ ] 2.0 X\n"},
		{kiroPath, "- [ ] 1. a\n", add("X", Place{Parent: "a"}), "a\n", "a\n  - [ ] 1.1 X\n"},
		{kiroPath, flat, revise("b", Revision{Status: "doing"}), "[ ] 1.1", "[-] 1.1"},
		{kiroPath, flat, revise("b", Revision{Status: "dropped"}), "[ ] 1.1 b", "[x] 1.1 ~~b~~"},
		{kiroPath, "- [ ] 1. a\n- [x] 1.1 b\n", (*Doc).Archive, "", ""},
		{"changes/x/tasks.md", "## 1. A\n- [ ] 1.1 a\n## 2. B\n", add("X", Place{Section: "B"}), "B\n", "B\n- [ ] 2.1 X\n"},
		{"TODO.md", "- [ ] 1.5 GB limit\n- [ ] b\n", add("X", Place{}), "b\n", "b\n- [ ] X\n"},
		{"TODO.md", "## Criteria\n- [ ] a\n## Now\n- [ ] b\n", add("X", Place{}), "b\n", "b\n- [ ] X\n"},
		{"Kanban.md", "## Doing\n- [ ] a\n## Next\n- [ ] b\n", add("X", Place{}), "b\n", "b\n- [ ] X\n"},
		{"plans/x.md", two, add("X #ui", Place{}), "it.\n", "it.\n\n- [ ] **Step 3: X** #ui\n"},
		{"plans/x.md", two, add("X", Place{Parent: "Step 1"}), "a**\n", "a**\n  - [ ] X\n"},
		{"plans/x.md", two, revise("Step 1", Revision{Name: "Z"}), ": a**", ": Z**"},
		{"plans/x.md", two, revise("Step 1", Revision{Note: "ok"}), "x\n```\n", "x\n```\n\nok\n"},
		{"plans/x.md", two, revise("Step 2", Revision{Place: Place{Before: "Step 1"}}), two, "- [ ] **Step 2: b**\n\nRun it.\n\n- [ ] **Step 1: a**\n\n```\n  x\n```\n"},
		{"plans/x.md", two, revise("Step 1", Revision{Place: Place{Parent: "Step 2"}}), two, "- [ ] **Step 2: b**\n  - [ ] **Step 1: a**\n\n    ```\n      x\n    ```\n\nRun it.\n"},
		{"plans/x.md", strings.Replace(two, "[ ]", "[x]", 1), (*Doc).Archive, strings.Replace(two, "[ ]", "[x]", 1),
			"- [ ] **Step 2: b**\n\nRun it.\n\n## Done\n\n- [x] **Step 1: a**\n\n```\n  x\n```\n"},
	} {
		change, err := c.run(parseAt(t, c.path, c.src))
		if err != nil {
			t.Errorf("%q to %q: %v", c.src, c.new, err)
			continue
		}
		checkChange(t, change)
		if got, want := string(change.After.src), strings.Replace(c.src, c.old, c.new, 1); got != want {
			t.Errorf("%q:\n got %q\nwant %q", c.src, got, want)
		}
	}
}

func TestWhatIsNotWrittenOver(t *testing.T) {
	for src, want := range map[string]string{
		"- [ x] a\n": "not a box", "- \\[x] a\n": "not a box", "- DONE a\n": "not a box", board + "## Done\n- [x] a\n": "its lane",
	} {
		d := parse(t, src)
		status := map[bool]Status{true: Open, false: Done}[d.IsBoard()]
		if _, err := withStatus(d.Task(0), status); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

func TestAStepHasItsBody(t *testing.T) {
	want := "open~ Create: a.py | open **Step 1: Test** {```py\nif x:\n    test()\n```\n\nExpect:\n\n- a failure} | open **Step 2: Build** {Run: `make`} | open **Step 1: Charge**"
	if got := outline(parse(t, steps)); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestContext(t *testing.T) {
	for src, want := range map[string]string{
		steps:                                    "**Files:**\n- Create: a.py",
		"# Shop\n\nMy list.\n\n- [ ] Test\n":     "",
		"## A\n- [ ] Test\n## B\nFiles:\n- b.go": "",
		"- [ ] A\n  Far\n  - [ ] B\n    Near\n    - [ ] Test\n      Own\n": "Near\nFar",
		"# T\nIntro\n## Phase 1\n\n**Purpose**: Sell\n<!-- hint -->\n### Tests\nFirst.\n- [ ] Test\n\n**Criteria:**\n- Fast\n- Safe\n\nMore:\n- [ ] Other\n\nCriteria:\n- Else\n": "First.\n**Criteria:**\n- Fast\n- Safe\n**Purpose**: Sell",
		"# Story\n## Acceptance Criteria\n1. Pays\n## Tasks / Subtasks\n- [ ] Test\n## Dev Notes\nLong.\n":                                                                        "Acceptance Criteria:\n1. Pays",
	} {
		if got := find(t, parse(t, src), "Test").Context(); got != want {
			t.Errorf("%q:\n got %q\nwant %q", src, got, want)
		}
	}
}

func TestOtherFormsAreNamed(t *testing.T) {
	for src, want := range map[string]string{
		"# R\n\n| Task | Status |\n|---|---|\n| a | Planned |\n\n- x\n":  "as table rows, from line 3",
		"# R\n\n## Task 1: a\n\n- x\n\n**Criteria:**\n- [ ] x\n":         "as headings, from line 3",
		"# R\n\n## T10: a\n\n- x\n":                                      "as headings, from line 3",
		"Intro\n\n**Step 1: a**\n- x\n":                                  "as bold steps without boxes, from line 3",
		"---\nname: x\ntodos:\n  - id: a\n---\n- x\n":                    "in front matter, from line 3",
		"Shop:\n  ✔ b\n  ☐ a\n":                                          "as Todo+ ☐ lines, from line 3",
		"# R\n\nTODO: fix\n":                                             `as "TODO:" in prose, from line 3`,
		"- [x] a\n\n| Task | Status |\n|---|---|\n| b | Planned |\n":     "as table rows, from line 3",
		"- [x] a\n\n| Status | Means |\n|---|---|\n| 404 | Gone |\n":     "All done.",
		"## Task 1: a\n- [x] a\n\n```\n☐ x\n```\n\nGrep for TODO: too\n": "All done.",
	} {
		change, out, err := parse(t, src).Next(NextRequest{})
		if err != nil || len(change.Edits) > 0 || !strings.Contains(out.Idle, want) {
			t.Errorf("%q: got %q and %v, want %q", src, out.Idle, err, want)
		}
	}
}

func TestFieldsThatHaveNoEffectAreWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		"needs: tests": "space after it", "needs: db and more": "space after it", "needs:db, auth": "Not all", "(needs:db)": "word of its own",
		"id: g": "space after it", "⛔ db, auth later": "Not all", "🆔 🔥": "🆔 is not read", "\n  needs:db": "in a note", "\n  - Needs: db": "in a note",
		"due:2027-02-30": "no such day", "📅 2027-13-01": "no such day", "due:15/01/2027": "not read as a date", "due:soon #x": "not read as a date",
		"due:soon tasks first": "", "API- [ ] Old idea": "run into",
		"needs:db,auth": "", "needs: a lot more thought": "", "⛔ blocked by legal, for now": "", "the id: field is wrong": "", "`needs: db` and `- [ ] x`": "",
		"\n  It needs: care": "", "🆔 café": "", "⛔ db, auth": "",
	} {
		problems := parse(t, "- [ ] Ship "+text+"\n- [ ] b id:db\n- [ ] c id:auth\n").Problems()
		if want == "" && len(problems) > 0 || want != "" && !slices.ContainsFunc(problems, func(p Problem) bool { return p.Line == 1 && strings.Contains(p.Message, want) }) {
			t.Errorf("%q: got %v, want %q", text, problems, want)
		}
	}
}

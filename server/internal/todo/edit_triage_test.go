package todo

import (
	"strings"
	"testing"
)

// onAll runs an operation on the tasks that some words name, on a Wednesday.
func onAll(keywords string, op func(*Doc, []Task) (Change, error)) operation {
	return func(d *Doc) (Change, error) {
		d = d.In(Setting{Today: "2027-01-13"})
		var tasks []Task
		for keyword := range strings.FieldsSeq(keywords) {
			t, err := d.Find(keyword)
			if err != nil {
				return Change{}, err
			}
			tasks = append(tasks, t)
		}
		return op(d, tasks)
	}
}

func reviseAll(keywords string, r Revision) operation {
	return onAll(keywords, func(d *Doc, tasks []Task) (Change, error) { return d.ReviseAll(tasks, r) })
}

func wantRefusals(t *testing.T, cases []editCase) {
	t.Helper()
	for _, c := range cases {
		if _, err := c.op(parse(t, c.before)); err == nil || !strings.Contains(err.Error(), c.after) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.after)
		}
	}
}

func TestFieldsAreSetInTheListsSpelling(t *testing.T) {
	due := func(day string) operation { return reviseAll("sow", Revision{Due: &day}) }
	priority := func(name string) operation { return reviseAll("sow", Revision{Priority: &name}) }
	tags := func(tags ...string) operation { return reviseAll("sow", Revision{Tags: tags}) }
	all := reviseAll("sow", Revision{Tags: []string{"x"}, Due: new("2027-2-1"), Priority: new("High")})
	runCases(t, []editCase{
		{"plain", "- [ ] sow @al\n- [ ] b\n", all, "- [ ] sow #x priority:high due:2027-02-01 @al\n- [ ] b\n"},
		{"Obsidian's, by another task", "- [ ] sow ^id\n- [x] b ✅ 2027-01-01\n", all, "- [ ] sow #x ⏫ 📅 2027-02-01 ^id\n- [x] b ✅ 2027-01-01\n"},
		{"Obsidian's, beside a rule", "- [ ] sow 🔁 every week 📅 2027-01-01\n", all, "- [ ] sow #x 🔁 every week 📅 2027-02-01 ⏫\n"},
		{"Dataview's", "- [ ] sow  [due:: 2027-01-01]\n", all, "- [ ] sow #x [due:: 2027-02-01] [priority:: high]\n"},
		{"the task's own before the list's", "- [ ] b 📅 2027-01-01\n- [ ] sow due:2027-01-01\n", due("today"), "- [ ] b 📅 2027-01-01\n- [ ] sow due:2027-01-13\n"},
		{"a leading sign is no spelling", "- [ ] ⏫ b\n- [ ] sow\n", due("tomorrow"), "- [ ] ⏫ b\n- [ ] sow due:2027-01-14\n"},
		{"a weekday", "- [ ] sow\n", due("Fri"), "- [ ] sow due:2027-01-15\n"},
		{"today's weekday is next week's", "- [ ] sow\n", due("wednesday"), "- [ ] sow due:2027-01-20\n"},
		{"the same date", "- [ ] sow 🗓 2027-01-13\n", due("today"), "- [ ] sow 🗓 2027-01-13\n"},
		{"no date", "- [ ] sow 📅 2027-01-01 #x\n", due(""), "- [ ] sow #x\n"},
		{"a date in code is text", "- [ ] sow `due:2027-01-01`\n", due("none"), "- [ ] sow `due:2027-01-01`\n"},
		{"no priority", "- [ ] sow ⏫ #x\n", priority(""), "- [ ] sow #x\n"},
		{"the list's own priority", "- [ ] sow\n- [ ] b priority:P1\n", priority("p1"), "- [ ] sow priority:P1\n- [ ] b priority:P1\n"},
		{"tags come and go", "- [ ] sow #Old #older #keep\n", tags("-#old", "#KEEP", "a, b/c"), "- [ ] sow #older #keep #a #b/c\n"},
		{"a dropped task stays one", "- [x] ~~sow~~\n", tags("x"), "- [x] ~~sow~~ #x\n"},
	})
	wantRefusals(t, []editCase{
		{"an impossible date", "- [ ] sow\n", due("2027-02-30"), "is not a day"},
		{"a vague date", "- [ ] sow\n", due("soon"), "is not a day"},
		{"an unknown priority", "- [ ] sow\n", priority("hihg"), "is not a priority"},
		{"a number is no tag", "- [ ] sow\n", tags("12"), "cannot be a tag"},
		{"nothing left", "- [ ] #sow\n", tags("-sow"), "without any text"},
	})
}

func TestNotesAreReplaced(t *testing.T) {
	notes := func(text string) operation { return reviseAll("aa", Revision{Notes: &text}) }
	runCases(t, []editCase{
		{"around subtasks", "- [ ] aa\n  old\n  - [ ] b\n    its own\n\n  older\n- [ ] c\n", notes("new"), "- [ ] aa\n  new\n  - [ ] b\n    its own\n- [ ] c\n"},
		{"with code", "- [ ] aa\n\n  ```\n  x\n  ```\n\n- [ ] c\n", notes("- [ ] new"), "- [ ] aa\n  \\- [ ] new\n\n- [ ] c\n"},
		{"by none", "- [ ] c\n- [ ] aa\n  old\n", notes(""), "- [ ] c\n- [ ] aa\n"},
		{"by the same", "- [ ] aa\n    same\n", notes("same"), "- [ ] aa\n    same\n"},
		{"and added to", "- [ ] aa\n  old\n", reviseAll("aa", Revision{Notes: new("one"), Note: "two"}), "- [ ] aa\n  one\n  two\n"},
	})
}

func TestSeveralTasksInOneChange(t *testing.T) {
	const list = "# A\n- [ ] aa\n- [ ] bb\n  - [ ] cc\n  - [ ] dd\n# B\n- [ ] ee\n- [ ] ff\n"
	const files, one, two = "**Files:**\n- Create: a.py\n\n", "- [ ] **Step 1: Code**\n", "- [ ] **Step 2: Test**\n"
	to := func(keywords string, place Place) operation { return reviseAll(keywords, Revision{Place: place}) }
	tickWith := reviseAll("aa bb", Revision{Status: "done", Note: "ok"})
	runCases(t, []editCase{
		{"a note on each", "- [ ] aa\n- [ ] bb\n", tickWith, "- [x] aa\n  ok\n- [x] bb\n  ok\n"},
		{"repeated, it adds no note", "- [x] aa\n  - ok\n- [x] bb\n  not ok\n", tickWith, "- [x] aa\n  - ok\n- [x] bb\n  not ok\n  ok\n"},
		{"a subtask named before its dropped parent", "- [x] ~~aa~~\n  - [ ] bb\n", reviseAll("bb aa", Revision{Status: "doing"}), "- [/] aa\n  - [/] bb\n"},
		{"in the order given", list, to("ff cc", Place{After: "aa"}), "# A\n- [ ] aa\n- [ ] ff\n- [ ] cc\n- [ ] bb\n  - [ ] dd\n# B\n- [ ] ee\n"},
		{"a subtask travels with its parent", list, to("dd bb", Place{Section: "B", First: true}), "# A\n- [ ] aa\n# B\n- [ ] bb\n  - [ ] cc\n  - [ ] dd\n- [ ] ee\n- [ ] ff\n"},
		{"each first in its own list", list, to("dd ff", Place{First: true}), "# A\n- [ ] aa\n- [ ] bb\n  - [ ] dd\n  - [ ] cc\n# B\n- [ ] ff\n- [ ] ee\n"},
		{"first, with the one that is", "- [ ] aa\n- [ ] bb\n- [ ] cc\n", to("cc aa", Place{First: true}), "- [ ] cc\n- [ ] aa\n- [ ] bb\n"},
		{"first, below a plan's files", files + one + "\n" + two, to("Test", Place{First: true}), files + two + "\n" + one},
		{"first already", list, to("aa", Place{Section: "A", First: true}), list},
		{"first under a parent", list, to("aa", Place{Parent: "bb", First: true}), "# A\n- [ ] bb\n  - [ ] aa\n  - [ ] cc\n  - [ ] dd\n# B\n- [ ] ee\n- [ ] ff\n"},
		{"into one new section", list, to("ff aa", Place{Section: "C", Before: "B"}), "# A\n- [ ] bb\n  - [ ] cc\n  - [ ] dd\n\n# C\n- [ ] ff\n- [ ] aa\n\n# B\n- [ ] ee\n"},
		{"removed", list, onAll("ff cc bb", func(d *Doc, tasks []Task) (Change, error) { return d.Remove(tasks...) }), "# A\n- [ ] aa\n# B\n- [ ] ee\n"},
	})
	change, _ := to("ff cc bb aa", Place{Before: "ee"})(parse(t, list))
	for i, want := range []string{"ff", "cc", "bb", "aa"} {
		if got := change.Tasks[i].Text(); got != want {
			t.Errorf("the change names %q for %q", got, want)
		}
	}
	wantRefusals(t, []editCase{
		{"one name", list, reviseAll("aa bb", Revision{Name: "x"}), "cannot be given to 2 tasks"},
		{"under one of them", list, to("aa bb", Place{Parent: "bb"}), "inside itself"},
		{"two places", list, to("aa", Place{First: true, After: "ee"}), "only one of"},
	})
}

func TestANewTaskOrSectionIsPlaced(t *testing.T) {
	const list = "# T\n\n## A\n\n- [ ] aa\n\n### Inner\n\n- [ ] ii\n\n## B\n\n- [ ] bb\n"
	const section = "## N\n\n- [ ] new\n\n"
	above := func(heading string) string { return strings.Replace(list, heading, section+heading, 1) }
	runCases(t, []editCase{
		{"first", "- rule\n\n# A\n- [ ] a\n  - [ ] b\n- [ ] c\n", addAt(Place{First: true}), "- rule\n\n# A\n- [ ] new\n- [ ] a\n  - [ ] b\n- [ ] c\n"},
		{"first in an empty section", "# A\n- [ ] a\n# B\n", addAt(Place{Section: "B", First: true}), "# A\n- [ ] a\n# B\n- [ ] new\n"},
		{"a first and only subtask", "- [ ] a\n  - [ ] b\n- [ ] c\n", addAt(Place{Parent: "c", First: true}), "- [ ] a\n  - [ ] b\n- [ ] c\n  - [ ] new\n"},
		{"after a task of a section", list, addAt(Place{Section: "B", After: "bb"}), list + "- [ ] new\n"},
		{"a section first", list, addAt(Place{Section: "N", First: true}), above("## A")},
		{"a section before another", list, addAt(Place{Section: "N", Before: "b"}), above("## B")},
		{"a section after another and its subsections", list, addAt(Place{Section: "N", After: "A"}), above("## B")},
		{"a section before a task's", list, addAt(Place{Section: "N", Before: "aa"}), above("## A")},
		{"a subsection first", list, addAt(Place{Section: "A > N", First: true}), strings.Replace(list, "### Inner", "#"+section+"### Inner", 1)},
		{"a section at the very top", "## A\n\n- [ ] a\n", addAt(Place{Section: "N", First: true}), section + "## A\n\n- [ ] a\n"},
		{"a section takes in no task", "- [ ] aa\n\n## A\n\n- [ ] b\n", addAt(Place{Section: "N", Before: "aa"}), "- [ ] aa\n\n" + section + "## A\n\n- [ ] b\n"},
		{"an outline's section first", list, add(Addition{Outline: "# N\n- new", Place: Place{First: true}}), above("## A")},
		{"an outline's section before another", list, add(Addition{Outline: "# N\n- new", Place: Place{Before: "B"}}), above("## B")},
	})
	wantRefusals(t, []editCase{{"outside its parent", list, addAt(Place{Section: "A > N", After: "B"}), `"B" is not inside the section "A"`}})
}

func TestSectionsAreRenamedAndMovedWhole(t *testing.T) {
	section := func(r SectionRevision) operation {
		return func(d *Doc) (Change, error) {
			change, _, _, err := d.ReviseSection(r)
			return change, err
		}
	}
	const a, b, c = "## A\n\nWhy.\n\n- [ ] a\n\n### Inner\n\n- [x] i\n", "## B\n\n- [ ] b\n", "## C\n"
	const list = "# T\n\n" + a + "\n" + b + "\n" + c + "\n[x]: y\n"
	runCases(t, []editCase{
		{"renamed", "## Old ##\n- [ ] a\n", section(SectionRevision{Section: "old", Name: "## New"}), "## New ##\n- [ ] a\n"},
		{"a title stays text", "Old\n---\n\n- [ ] a\n", section(SectionRevision{Section: "old", Name: "- [ ] x\ny #"}), "## - [ ] x y # #\n\n- [ ] a\n"},
		{"an untitled one", "##\n- [ ] a\n", section(SectionRevision{Ref: "1/1 ", Name: "New"}), "## New\n- [ ] a\n"},
		{"to the end, above the footer", list, section(SectionRevision{Section: "A", After: "C"}), "# T\n\n" + b + "\n" + c + "\n" + a + "\n[x]: y\n"},
		{"to the top, renamed", list, section(SectionRevision{Section: "C", Before: "A", Name: "D"}), "# T\n\n## D\n\n" + a + "\n" + b + "\n[x]: y\n"},
		{"to where it is", list, section(SectionRevision{Section: "A", Before: "B"}), list},
		{"the file's first and last", a + "\n" + b, section(SectionRevision{Section: "B", Before: "A"}), b + "\n" + a},
		{"the file's first to its end", a + "\n" + b, section(SectionRevision{Section: "A", After: "B"}), b + "\n" + a},
		{"rules stay between", a + "\n---\n\n" + b + "\n---\n\n" + c, section(SectionRevision{Section: "A", After: "C"}), b + "\n---\n\n" + c + "\n---\n\n" + a},
		{"a board's archive keeps its rule", a + "\n" + b + "\n***\n\n## Archive\n", section(SectionRevision{Section: "A", Before: "Archive"}), b + "\n" + a + "\n***\n\n## Archive\n"},
		{"out of its parent", a + "\n" + b, section(SectionRevision{Section: "Inner", After: "B"}), "## A\n\nWhy.\n\n- [ ] a\n\n" + b + "\n## Inner\n\n- [x] i\n"},
		{"into another", a + "\n" + b, section(SectionRevision{Section: "B", After: "Inner"}), a + "\n#" + b},
		{"an underlined heading gets its blank line", "A\n-\n- [ ] a\n## B\ntext\n", section(SectionRevision{Section: "A", After: "B"}), "## B\ntext\n\nA\n-\n- [ ] a\n"},
	})
	wantRefusals(t, []editCase{
		{"into itself", list, section(SectionRevision{Section: "A", After: "Inner"}), "inside itself"},
		{"too deep", a + "# X\n###### Y\n", section(SectionRevision{Section: "A", After: "Y"}), "only six"},
		{"no name", list, section(SectionRevision{Section: "A", Name: " "}), "name is empty"},
	})
}

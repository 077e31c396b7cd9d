package todo

import (
	"strings"
	"testing"
)

const (
	boardTop      = "---\n\nkanban-plugin: board\n\n---\n\n"
	boardSettings = "\n%% kanban:settings\n```\n{}\n```\n%%\n"
)

func TestArchive(t *testing.T) {
	archive := (*Doc).Archive
	const prose = "## Why it works\n\n- ✅ No server needed\n- ✅ Fast\n\n"
	runCases(t, []editCase{
		{"only what is finished whole", "# T\n\n- [x] a\n  note\n- [ ] b\n  - [x] c\n- [x] d\n  - [ ] e\n- [x] ~~f~~\n  - [ ] g\n\n---\n", archive,
			"# T\n\n- [ ] b\n  - [x] c\n- [x] d\n  - [ ] e\n\n## Done\n\n- [x] a\n  note\n- [x] ~~f~~\n  - [ ] g\n\n---\n"},
		{"under its headings", "# T\n\n## Web\n\n- [x] a\n\n### Login\n\n- [x] b\n\n## API\n\n- [x] c\n- [ ] d\n", archive,
			"# T\n\n## Web\n\n### Login\n\n## API\n\n- [ ] d\n\n## Done\n\n### Web\n\n- [x] a\n\n#### Login\n\n- [x] b\n\n### API\n\n- [x] c\n"},
		{"under headings that are there", "## Done\n\n- [x] z\n\n### web\n\n- [x] y\n\n## API\n\n- [x] a\n\n## Web\n\n- [x] b\n\n### UI\n\n- [x] c\n- [ ] d\n", archive,
			"## Done\n\n- [x] z\n\n### web\n\n- [x] y\n- [x] b\n\n#### UI\n\n- [x] c\n\n### API\n\n- [x] a\n\n## API\n\n## Web\n\n### UI\n\n- [ ] d\n"},
		{"a flat Done gets no Now", "# Done\n1. [x] a\n# Now\n- [x] b\n- ~~c~~\n- [ ] d\n", archive, "# Done\n1. [x] a\n2. [x] b\n3. ~~c~~\n# Now\n- [ ] d\n"},
		{"by topic", "# A\n- [x] a\n## Done\n- [x] a0\n# B\n## Now\n- [x] b\n## Done\n- [x] b0\n# C\n- [x] c\n- [ ] d\n", archive,
			"# A\n## Done\n- [x] a0\n- [x] a\n# B\n## Now\n## Done\n- [x] b0\n- [x] b\n# C\n- [ ] d\n\n# Done\n\n## C\n- [x] c\n"},
		{"every line", "- [x] a\n- [x] b\n", archive, "## Done\n\n- [x] a\n- [x] b\n"},
		{"nothing", "- [ ] a\n", archive, "- [ ] a\n"},
		{"no prose beside boxes", prose + "## Done\n\n- [x] a\n", archive, prose + "## Done\n\n- [x] a\n"},
		{"no prose beside bullets", prose + "## To do\n\n- a\n- ✅ b\n\n## Done\n\n- c\n", archive, prose + "## To do\n\n- a\n\n## Done\n\n- c\n- ✅ b\n"},
		{"no pros among cons", "## Trade-offs\n\n- ✅ Fast\n- ❌ Large\n", archive, "## Trade-offs\n\n- ✅ Fast\n- ❌ Large\n"},
		{"a board's new archive", boardTop + "## To do\n\n- [ ] a\n\n## Done\n\n**Complete**\n- [x] b\n" + boardSettings, archive,
			boardTop + "## To do\n\n- [ ] a\n\n## Done\n\n**Complete**\n\n***\n\n## Archive\n\n- [x] b\n" + boardSettings},
		{"a board's own archive", boardTop + "## UI\n\n- [x] a\n- [ ] b\n\n***\n\n## Archive\n\n- [x] z\n" + boardSettings, archive,
			boardTop + "## UI\n\n- [ ] b\n\n***\n\n## Archive\n\n- [x] z\n- [x] a\n" + boardSettings},
		{"its headings take no new task", "## Web\n- [ ] a\n## Done\n### Web\n- [x] b\n", addAt(Place{Section: "Web"}), "## Web\n- [ ] a\n- [ ] new\n## Done\n### Web\n- [x] b\n"},
	})
}

// A step for each topic would read the list once for each, and so allocate with the square of their number.
func TestArchiveTakesAllTopicsInOneStep(t *testing.T) {
	allocations := func(topics int) float64 {
		d := parse(t, strings.Repeat("# Topic\n## Web\n- [x] a\n- [ ] b\n## Done\n", topics))
		return testing.AllocsPerRun(1, func() {
			if change, err := d.Archive(); err != nil || len(change.Tasks) != topics {
				t.Fatalf("archived %d of %d: %v", len(change.Tasks), topics, err)
			}
		})
	}
	if few, many := allocations(50), allocations(400); many > 10*few {
		t.Errorf("8 times the topics took %.0f times the allocations", many/few)
	}
}

func TestTasksGoToAnotherList(t *testing.T) {
	type transfer func(source, target *Doc) (left, arrived Change, err error)
	moveTo := func(keywords string, r Revision) transfer {
		return func(source, target *Doc) (left, arrived Change, err error) {
			_, err = onAll(keywords, func(d *Doc, tasks []Task) (Change, error) {
				left, arrived, err = d.MoveTo(target, tasks, r)
				return left, err
			})(source)
			return left, arrived, err
		}
	}
	for _, c := range []struct {
		name, source, target string
		op                   transfer
		left, arrived        string
	}{
		{"in the target's style", "- [ ] aa due:2027-01-15\n  note\n  - [x] b\n    its own\n    1. [ ] c\n- [ ] z\n", "* [ ] x 📅 2027-02-01\r\n\t* [ ] y\r\n", moveTo("aa", Revision{}),
			"- [ ] z\n", "* [ ] x 📅 2027-02-01\r\n\t* [ ] y\r\n* [ ] aa 📅 2027-01-15\r\n  note\r\n\t* [x] b\r\n\t  its own\r\n\t\t1. [ ] c\r\n"},
		{"placed and revised there", "- [ ] aa\n  - [ ] bb\n- [ ] cc\n", "# A\n- [ ] x\n# B\n- [ ] y\n", moveTo("cc bb aa", Revision{Tags: []string{"t"}, Place: Place{Section: "B", First: true}}),
			"", "# A\n- [ ] x\n# B\n- [ ] cc #t\n- [ ] aa #t\n  - [ ] bb #t\n- [ ] y\n"},
		{"a bullet keeps its status", "- aa\n# Done\n- bb\n", "- [ ] x\n", moveTo("aa bb", Revision{}), "# Done\n", "- [ ] x\n- [ ] aa\n- [x] bb\n"},
		{"met dependencies stay met", "- [x] db id:db\n- [ ] ui id:ui\n- [ ] aa needs:db,ui\n", "", moveTo("aa ui", Revision{}),
			"- [x] db id:db\n", "- [ ] aa needs:ui\n- [ ] ui id:ui\n"},
		{"archived", "# T\n\n## Web\n\n- [x] db id:db\n- [ ] ui id:ui\n- [ ] a needs:db,ui\n- [ ] b ⛔ db\n\n## Done\n\n- [x] old\n\n### API\n\n- [x] older\n", "", (*Doc).ArchiveTo,
			"# T\n\n## Web\n\n- [ ] ui id:ui\n- [ ] a needs:ui\n- [ ] b\n\n## Done\n", "## Done\n\n- [x] old\n\n### Web\n\n- [x] db id:db\n\n### API\n\n- [x] older\n"},
		{"archived again", "## Web\n- [x] b\n- [ ] c\n", "# Archive\n\n## Web\n\n* [x] a\n", (*Doc).ArchiveTo, "## Web\n- [ ] c\n", "# Archive\n\n## Web\n\n* [x] a\n* [x] b\n"},
		{"nothing to archive", "- [ ] a\n", "", (*Doc).ArchiveTo, "- [ ] a\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			left, arrived, err := c.op(parse(t, c.source), parse(t, c.target))
			if err != nil {
				t.Fatal(err)
			}
			if string(left.After.src) != c.left || string(arrived.After.src) != c.arrived {
				t.Errorf("\n got %q and %q\nwant %q and %q", left.After.src, arrived.After.src, c.left, c.arrived)
			}
			if warnings := append(left.Warnings(), arrived.Warnings()...); len(warnings) > 0 {
				t.Errorf("warns: %q", warnings)
			}
			checkChange(t, left)
			checkChange(t, arrived)
		})
	}
	left, arrived, err := moveTo("bb", Revision{})(parse(t, "- [ ] aa id:a\n- [ ] bb id:b needs:a\n- [ ] cc needs:b\n"), parse(t, ""))
	if err != nil || len(left.Warnings()) != 1 || len(arrived.Warnings()) != 1 {
		t.Errorf("open dependencies were cut with the warnings %q and %q: %v", left.Warnings(), arrived.Warnings(), err)
	}
}

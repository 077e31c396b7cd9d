package lsp

import (
	"slices"
	"strings"
	"testing"

	"ticklist/server/internal/samples"
	"ticklist/shared"
)

func (e *editor) choices(params shared.ChoicesParams) (labels []string) {
	for _, choice := range ask[[]shared.Choice](e, "ticklist/choices", params) {
		labels = append(labels, choice.Label)
	}
	return labels
}

const house = `- [x] Roof
- [ ] Walls @ada
  Before the roof.
  - [ ] Paint #ui
- [/] **Café** *roof* @adam #uix due:2001-01-01
`

func TestSearch(t *testing.T) {
	t.Parallel()
	e := newEditor(t, house, "specs/001/tasks.md", "- [ ] T001 Roof lights\n")
	e.start()
	for typed, want := range map[string]string{
		"ROOF":            "Café roof #uix, T001 Roof lights, Walls, Roof",
		"roof café":       "Café roof #uix",
		"@ada":            "Walls, Paint #ui, Café roof #uix",
		"#ui":             "Paint #ui, Café roof #uix",
		"is:done":         "Roof",
		"is:overdue roof": "Café roof #uix",
		"cellar":          "",
	} {
		equal(t, "the search for "+typed, strings.Join(e.choices(shared.ChoicesParams{Topic: shared.TopicTask, Typed: typed}), ", "), want)
	}
}

func TestFilter(t *testing.T) {
	t.Parallel()
	e := opened(t, house)
	const late = "overdue · @adam · Café roof #uix|doing|in progress · due 2001-01-01\n"
	for filter, want := range map[string]string{
		"#ui":              "1 task\n@ada · Walls|blocked|0/1\n  Paint #ui|ready|\n",
		"@ADA":             "2 tasks\n@ada · Walls|blocked|0/1\n  Paint #ui|ready|\n",
		"is:done is:doing": "2 tasks\nRoof|done|\n" + late,
		"is:overdue":       "1 task\n" + late,
		"cellar":           "0 tasks\n",
	} {
		picture, _ := e.drawNarrowed(shared.Narrowing{HideDone: true, Filter: filter})
		equal(t, "the tree", picture, "Filter: "+filter+"||"+want)
	}
}

// The editor reveals a task by opening each row on its path.
func TestEachTaskHasOneRowAndAPathToIt(t *testing.T) {
	t.Parallel()
	lists := []string{project, "## Long\n" + manyTasks(105) + "- [!] Odd\n  - [!] Odder\n### Inner\n- [ ] Last\n"}
	for _, sample := range samples.Own(t) {
		lists = append(lists, string(sample.Text))
	}
	for _, list := range lists {
		e := newEditor(t, list, "BACKLOG.md", "- [ ] Far\n")
		e.start()
		snap, err := e.agent.Read(t.Context(), "")
		check(t, err)
		tasks := 0
		var walk func(parent string, above []string)
		walk = func(parent string, above []string) {
			for _, row := range e.rows(parent, false) {
				way := append(slices.Clone(above), row.ID)
				if row.Kind == shared.RowTask {
					tasks++
					path := ask[[]shared.TreeNode](e, "ticklist/path", shared.PathParams{Target: row.Target})
					if !slices.EqualFunc(path, way, func(step shared.TreeNode, id string) bool { return step.ID == id }) {
						t.Errorf("the path to %q is %v, and the tree has %v", row.Label, path, way)
					}
				}
				if row.Children {
					walk(row.ID, way)
				}
			}
		}
		if walk("", nil); tasks != snap.Doc.Len()+1 {
			t.Errorf("%d rows for\n%s", tasks, list)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	e := opened(b, manyTasks(10_000))
	for b.Loop() {
		e.choices(shared.ChoicesParams{Topic: shared.TopicTask, Typed: "long 777"})
	}
}

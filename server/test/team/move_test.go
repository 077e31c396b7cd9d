package team

import (
	"path/filepath"
	"testing"

	"ticklist/server/test/harness"
)

// A background agent shares the server of the main checkout, and names its worktree as the file.
func TestAMoveToAnotherListStaysInTheWorktree(t *testing.T) {
	const ideas = "- [ ] An idea\n"
	main := newRepo(t, plan)
	harness.Write(t, filepath.Join(main.dir, "docs", "BACKLOG.md"), ideas)
	main.git("add", ".")
	main.commit()
	ann := main.worktree("ann")
	client := harness.Serve(t, main.dir)
	client.Must(t, "update-todo", harness.Args{"file": ann.dir, "keyword": "docs", "to": "backlog"})
	client.Must(t, "update-todo", harness.Args{"file": ann.dir, "keyword": "logo", "to": "docs/BACKLOG.md"})
	harness.WantContent(t, filepath.Join(ann.dir, "docs", "BACKLOG.md"), ideas+"- [ ] Write docs\n- [ ] Update logo\n")
	harness.WantContent(t, filepath.Join(main.dir, "docs", "BACKLOG.md"), ideas)
}

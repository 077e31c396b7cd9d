package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ticklist/server/internal/repo"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/shared"
)

const (
	nextShown = 5
	quietTime = 24 * time.Hour
)

// Status gives the whole picture of a list across the repository.
func (s *Service) Status(ctx context.Context, file string) (shared.StatusOutput, error) {
	p, err := s.picture(ctx, file)
	if err != nil {
		return shared.StatusOutput{}, err
	}
	none := []shared.StatusTask{}
	progress := view.ProgressOf(p.Doc)
	status := shared.StatusOutput{File: p.List.Name, Branch: p.here.Branch, Done: progress.Closed(), Total: progress.Total(),
		Waiting: none, Answered: none, Doing: none, Unmerged: none, Overdue: none, Next: none, Warnings: p.warnings}
	groups := map[string]*[]shared.StatusTask{stateWaiting: &status.Waiting, stateOpen: &status.Answered, stateDoing: &status.Doing,
		stateDone: &status.Unmerged, stateDropped: &status.Unmerged}
	for _, it := range p.items() {
		*groups[it.state] = append(*groups[it.state], p.row(it))
	}
	plainRow := func(task todo.Task) shared.StatusTask {
		there, _ := task.Elsewhere()
		holder := standing{owner: cmp.Or(there.Owner, task.Holder())}
		return p.row(item{task: task, foreign: foreign{change: change{standing: holder, note: task.LastNote()}}})
	}
	for task := range p.Doc.Tasks() {
		if task.Overdue() && !p.holds[task.Index()].closed() {
			status.Overdue = append(status.Overdue, plainRow(task))
		}
	}
	inOrder, _ := p.Doc.Candidates("") // only a section's name can be wrong
	for task := range inOrder {
		if view.StateOf(task).Name == view.Ready {
			if status.Ready++; status.Ready <= nextShown {
				status.Next = append(status.Next, plainRow(task))
			}
		}
	}
	return status, nil
}

func (p picture) row(it item) shared.StatusTask {
	row := shared.StatusTask{Task: view.Task(it.task), Title: view.Label(it.task), Foreign: it.here < 0, Holder: it.owner, Note: it.note, Since: wireTime(it.origin.Authored)}
	line := p.here
	if it.copy != nil {
		line = it.copy.Line
		row.Worktree, row.Path = line.Worktree, line.Path
	}
	row.Branch = line.Branch
	if it.state != stateDoing || it.origin.Authored.IsZero() {
		return row
	}
	// Anyone commits in the main checkout. Another branch's commits are its holder's work.
	active := []time.Time{it.origin.Authored}
	if !line.Main && (it.copy == nil || it.copy.Ahead > 0) {
		active = append(active, line.TipTime)
	}
	if !line.Main && it.copy != nil && it.copy.Current != line.Committed {
		active = append(active, line.Modified)
	}
	if row.Quiet = time.Since(slices.MaxFunc(active, time.Time.Compare)) >= quietTime; row.Quiet {
		row.Free = p.freeing(it, line)
	}
	return row
}

// freeing is the command that gives a claim up, wherever it is run in the repository.
func (p picture) freeing(it item, line repo.Line) []string {
	switch {
	case line.Remote:
		return []string{"git", "branch", "-dr", line.Branch}
	case line.Path == "":
		return []string{"git", "branch", "-D", line.Branch}
	}
	return []string{"ticklist", "--file", line.Path, "edit", it.theirs().ID(), "--status", "open", "--owner="}
}

func wireTime(when time.Time) string {
	if when.IsZero() {
		return ""
	}
	return when.Local().Format(time.RFC3339)
}

package service

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"ticklist/server/internal/repo"
	"ticklist/server/internal/store"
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
		Waiting: none, Answered: none, Doing: none, Unmerged: none, Overdue: none, Next: none, Warnings: slices.Concat(p.warnings, p.leftOnMain(p.Doc))}
	if form := p.Doc.OtherForm(); form != "" && progress.Left() == 0 {
		status.Warnings = append(status.Warnings, form)
	}
	groups := map[string]*[]shared.StatusTask{stateWaiting: &status.Waiting, stateOpen: &status.Answered, stateDoing: &status.Doing,
		stateDone: &status.Unmerged, stateDropped: &status.Unmerged}
	claimedIn := sync.OnceValue(p.claimedIn)
	for _, it := range p.items() {
		row := p.row(it)
		if it.state == stateDoing && !it.origin.Authored.IsZero() {
			p.weighClaim(&row, it, claimedIn())
		}
		addRow(groups[it.state], &status.Warnings, func() shared.StatusTask { return row })
	}
	plainRow := func(task todo.Task) shared.StatusTask {
		there, _ := task.Elsewhere()
		holder := standing{owner: cmp.Or(there.Owner, task.Holder())}
		return p.row(item{task: task, foreign: foreign{change: change{standing: holder, note: task.LastNote()}}})
	}
	for task := range p.Doc.Tasks() {
		if task.Overdue() {
			addRow(&status.Overdue, &status.Warnings, func() shared.StatusTask { return plainRow(task) })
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
	p.locate(&row, p.lineOf(it))
	return row
}

func (p picture) lineOf(it item) repo.Line {
	if it.copy != nil {
		return it.copy.Line
	}
	return p.here
}

func (p picture) locate(row *shared.StatusTask, line repo.Line) {
	if row.Branch, row.Worktree, row.Path = line.Branch, "", ""; line.Worktree != p.here.Worktree {
		row.Worktree, row.Path = line.Worktree, line.Path
	}
}

// claimedIn gives, by its id, the worktree whose journal was the last to claim a task.
func (p picture) claimedIn() map[string]repo.Line {
	lines, times := map[string]repo.Line{}, map[string]time.Time{}
	for _, line := range p.worktrees {
		entries, _ := store.JournalFor(line.Path).Entries() // one that cannot be read tells nothing
		for _, entry := range entries {
			if lines[entry.GaveBack].Path == line.Path {
				delete(lines, entry.GaveBack)
			}
			if entry.Claimed != "" && entry.Time.After(times[entry.Claimed]) {
				lines[entry.Claimed], times[entry.Claimed] = line, entry.Time
			}
		}
	}
	return lines
}

// weighClaim says where a claim is being worked on, and whether it is quiet. One that
// was merged together with the tick before it is still the work of the worktree that made it.
func (p picture) weighClaim(row *shared.StatusTask, it item, claimedIn map[string]repo.Line) {
	line, active := p.lineOf(it), []time.Time{it.origin.Authored}
	switch maker, known := claimedIn[it.task.ID()]; {
	case known && it.origin.ID != "" && maker.Worktree != line.Worktree && (line.Main || line.Trunk || it.copy == nil):
		if p.locate(row, maker); !maker.Main && !maker.Trunk {
			active = append(active, maker.TipTime)
		}
	case line.Main || line.Trunk: // where anyone commits
	case it.copy == nil || it.copy.Ahead > 0 && it.copy.Current == line.Committed:
		active = append(active, line.TipTime)
	case it.copy.Ahead > 0:
		active = append(active, line.TipTime, line.Modified)
	default:
		active = append(active, line.Modified)
	}
	if row.Quiet = time.Since(slices.MaxFunc(active, time.Time.Compare)) >= quietTime; row.Quiet {
		row.Free = freeing(it, line)
	}
}

// freeing is the command that gives a claim up, wherever it is run in the repository. Nobody wants a trunk deleted, so that has none.
func freeing(it item, line repo.Line) []string {
	switch {
	case line.Trunk && line.Path == "":
		return nil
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

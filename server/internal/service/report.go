package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/repo"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/shared"
)

// period is our own list's history since a moment.
type period struct {
	since   time.Time
	start   []byte                // the list then
	commits iter.Seq[repo.Commit] // newest first
}

// Report tells what has happened to a list since a time ago such as 3d, a date or a git revision.
func (s *Service) Report(ctx context.Context, file, since string) (shared.ReportOutput, error) {
	p, err := s.picture(ctx, file)
	if err != nil {
		return shared.ReportOutput{}, err
	}
	none := []shared.ReportTask{}
	report := shared.ReportOutput{File: p.List.Name, Source: "git", Finished: none, Dropped: none, Added: none, Doing: none, Waiting: none}
	var past period
	if p.here.Committed.Data != nil {
		past, err = p.periodInGit(ctx, strings.TrimSpace(since))
	} else {
		report.Source = "journal"
		past, err = p.periodInJournal(strings.TrimSpace(since))
	}
	if err != nil {
		return shared.ReportOutput{}, err
	}
	report.Since, report.Warnings = wireTime(past.since), p.warnings
	groups := map[string]*[]shared.ReportTask{stateDone: &report.Finished, stateDropped: &report.Dropped, stateDoing: &report.Doing, stateWaiting: &report.Waiting}
	closed, added, gone, err := p.ownWork(past)
	if err != nil {
		return shared.ReportOutput{}, err
	}
	add := func(it item) {
		addRow(groups[it.state], &report.Warnings, func() shared.ReportTask { return p.reported(it, it.owner) })
	}
	for _, it := range closed {
		add(it)
	}
	for _, g := range gone {
		addRow(groups[g.state], &report.Warnings, func() shared.ReportTask { return g.row })
	}
	for _, it := range p.items() {
		if it.state != stateOpen && (!it.closed() || it.origin.Authored.IsZero() || !it.origin.Authored.Before(past.since)) {
			add(it)
		}
	}
	theirs := p.lacking(func(f foreign) bool { return f.base < 0 })
	p.date(theirs)
	for _, it := range append(added, slices.DeleteFunc(theirs, func(it item) bool { return it.origin.Authored.Before(past.since) })...) {
		if !it.task.Aside() && !it.closed() { // one that is closed too is told of once
			addRow(&report.Added, &report.Warnings, func() shared.ReportTask { return p.reported(it, "") })
		}
	}
	return report, nil
}

func (p picture) reported(it item, owner string) shared.ReportTask {
	row := shared.ReportTask{Task: view.Task(it.task), Title: view.Label(it.task), Note: it.note,
		Who: cmp.Or(owner, it.origin.Author), Commit: it.origin.ID, Time: wireTime(it.origin.Authored)}
	if it.copy != nil {
		row.Branch = it.copy.Branch
	}
	return row
}

// moment reads a time ago or a date.
func moment(since string) (time.Time, bool) {
	units := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
	for unit, length := range units {
		digits, has := strings.CutSuffix(since, unit)
		if n, err := strconv.ParseUint(digits, 10, 13); has && err == nil { // more would overflow
			return time.Now().Add(-time.Duration(n) * length), true
		}
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.RFC3339} {
		if when, err := time.ParseInLocation(layout, since, time.Local); err == nil {
			return when, true
		}
	}
	return time.Time{}, false
}

func (p *picture) periodInGit(ctx context.Context, since string) (past period, err error) {
	var start repo.Point
	var known bool
	if past.since, known = moment(since); known {
		start, err = p.team.reader.Before(ctx, p.here.Tip, past.since)
		if start.Time.After(past.since) {
			p.warnings = append(p.warnings, "This clone is shallow, so nothing before "+wireTime(start.Time)+" is seen.")
		}
	} else {
		start, known, err = p.team.reader.Parting(ctx, p.here.Tip, since)
		past.since = start.Time
	}
	if err != nil {
		return period{}, fmt.Errorf("cannot read the history of %s: %w", p.List.Name, err)
	}
	if !known {
		return period{}, todo.Refuse("%q is not a time ago such as 3d or 12h, a date such as 2027-01-31, or a git revision.", mdtext.Excerpt(since))
	}
	histories, err := p.team.reader.History(ctx, repo.Range{Tip: p.here.Tip, Not: []string{start.ID}})
	if errors.Is(err, repo.ErrTooMuch) {
		p.warnings = append(p.warnings, "Only the newest commits of so large a list are read. Older work lacks its author and time, and is missing if it was cleared away.")
	} else if err != nil {
		return period{}, fmt.Errorf("cannot read the history of %s: %w", p.List.Name, err)
	}
	commits := histories[0]
	if !bytes.Equal(p.Doc.Source(), p.here.Committed.Data) {
		saved := repo.Commit{Authored: p.Modified, Before: p.here.Committed, After: &repo.Version{Data: p.Doc.Source()}}
		commits = slices.Insert(commits, 0, saved)
	}
	past.start, past.commits = start.Version.Data, slices.Values(commits)
	return past, nil
}

func (p *picture) periodInJournal(since string) (period, error) {
	when, known := moment(since)
	if !known {
		return period{}, todo.Refuse("%q is not a time ago such as 3d or 12h, or a date such as 2027-01-31. Git has no history of %s, so it cannot be a revision.",
			mdtext.Excerpt(since), p.List.Name)
	}
	p.warnings = append(p.warnings, "Git has no history of this list, so this is from the journal: recent changes made through Ticklist on this computer, and no edits by hand.")
	past := period{since: when, start: p.Doc.Source(), commits: journalled(p.List.Path, p.Doc, when)}
	for commit := range past.commits {
		past.start = commit.Before.Data
	}
	return past, nil
}

// goneRow is a task that was closed and then cleared away. As an item it would keep its version of the list in memory.
type goneRow struct {
	state string
	row   shared.ReportTask
}

// ownWork compares the list with its start, so that what was taken back does not
// count. The commits say who did the rest, and what was closed and then cleared away.
func (p picture) ownWork(past period) (closed, added []item, gone []goneRow, err error) {
	start, err := sibling(p.Doc, past.start)
	if err != nil {
		return nil, nil, nil, fmt.Errorf("cannot read %s as it was then: %w", p.List.Name, err)
	}
	closing, adding := map[int]repo.Commit{}, map[int]repo.Commit{}
	titles := map[string]string{}
	accounted := map[string]bool{} // by words, the tasks that are gone and whose last move is known
	for e := range events(past.commits, p.Doc) {
		if _, later := closing[e.here]; !later && e.moved() && e.closed() {
			closing[e.here] = e.commit
		}
		if _, later := adding[e.here]; !later && e.base < 0 {
			adding[e.here] = e.commit
		}
		if e.here < 0 && e.moved() && !accounted[e.words] {
			if accounted[e.words] = true; e.closed() && len(gone) <= 2*maxRows {
				row := p.reported(item{e.task, foreign{change: e.change}, e.commit}, e.owner)
				for i, title := range row.Section { // a title is part of its version's bytes
					if titles[title] == "" {
						own := strings.Clone(title)
						titles[own] = own
					}
					row.Section[i] = titles[title]
				}
				gone = append(gone, goneRow{e.state, row})
			}
		}
	}
	p.nameJournalled(closing, adding)
	inPeriod := func(origin repo.Commit) bool {
		return origin.ID != "" || origin.Authored.IsZero() || !origin.Authored.Before(past.since)
	}
	for _, c := range changesBetween(start, p.Doc) {
		if c.there < 0 {
			continue
		}
		task := p.Doc.Task(c.there)
		if c.closed() && c.moved() && inPeriod(closing[c.there]) && len(closed) <= 2*maxRows {
			closed = append(closed, item{task, foreign{change: c}, closing[c.there]})
		}
		if c.base < 0 && inPeriod(adding[c.there]) && !task.Aside() && len(added) <= maxRows {
			added = append(added, item{task, foreign{change: c}, adding[c.there]})
		}
	}
	return closed, added, gone, nil
}

// nameJournalled says who made the changes that are not committed, and when, as far as the journal knows.
func (p picture) nameJournalled(closing, adding map[int]repo.Commit) {
	for e := range events(journalled(p.List.Path, p.Doc, p.here.TipTime), p.Doc) {
		name := func(origins map[int]repo.Commit) {
			if origin, known := origins[e.here]; known && origin.Recorded.IsZero() {
				origins[e.here] = e.commit
			}
		}
		if e.moved() && e.closed() {
			name(closing)
		}
		if e.base < 0 {
			name(adding)
		}
	}
}

package samples

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Check judges a merge that has no conflict markers. Each task in it must be one of the fork's,
// with only that task's marks, notes and parents, and nothing that a side did may be missing.
// A change of theirs may be, where reported holds its text.
func (f Fork) Check(merged []byte, reported string) error {
	text := string(merged)
	if f.plain != nil {
		text = f.plain(text)
	}
	result, err := readBack(text)
	if err != nil {
		return err
	}
	if bytes.Equal(merged, f.Ours) && f.reportsEveryLine(reported) {
		return nil
	}
	j := judge{f, result, reported}
	var ids []int
	for _, t := range slices.Concat(f.versions[1:]...) {
		if !slices.Contains(ids, t.id) {
			ids = append(ids, t.id)
		}
	}
	for _, t := range result {
		if !slices.ContainsFunc(ids, func(id int) bool { return j.couldBe(t, id) }) {
			return fmt.Errorf("no task was ever like %+v", t)
		}
	}
	// Namesakes each need a task of their own, unless both sides added them.
	for side := 1; side <= 2; side++ {
		taken := map[int]int{}
		for _, t := range f.versions[side] {
			if j.mustStay(t, side) && !j.seat(t.id, side, taken, map[int]bool{}) {
				return fmt.Errorf("side %d lost some of %+v", side, t)
			}
		}
	}
	return nil
}

// reportsEveryLine reports whether there is a report, with each line that theirs added or removed.
func (f Fork) reportsEveryLine(reported string) bool {
	for line := range bytes.Lines(slices.Concat(f.Base, f.Theirs)) {
		if bytes.Count(f.Base, line) != bytes.Count(f.Theirs, line) && !strings.Contains(reported, string(line)) {
			return false
		}
	}
	return reported != ""
}

type judge struct {
	Fork
	result   version
	reported string
}

// history gives the task as each side that kept it has it, and what the other side added by the same name.
func (j judge) history(id int) (all version) {
	_, old := j.versions[0].find(id)
	for side := 1; side <= 2; side++ {
		t, ok := j.versions[side].find(id)
		if !ok {
			continue
		}
		all = append(all, t)
		all = append(all, j.versions[3-side].where(func(other task) bool {
			_, otherOld := j.versions[0].find(other.id)
			return other.words == t.words && (!old || j.moved(t)) && (!otherOld || j.moved(other)) &&
				(j.sameParent(t.parent, other.parent) || t.parent == done || other.parent == done)
		})...)
	}
	return all
}

func (j judge) moved(t task) bool {
	was, _ := j.versions[0].find(t.id)
	return was.parent != t.parent
}

func (j judge) sameParent(a, b int) bool {
	return a == b || a > 0 && b > 0 && slices.ContainsFunc(j.history(a), func(t task) bool { return t.id == b })
}

// couldBe reports whether all that t has belongs to the task with an id.
func (j judge) couldBe(t task, id int) bool {
	history := j.history(id)
	has := func(wanted func(task) bool) bool { return slices.ContainsFunc(history, wanted) }
	parent, nested := j.result.find(t.parent)
	was, old := j.versions[0].find(id)
	if len(history) == 1 && old && was.same(history[0]) && !j.holdsChange(id) && !strings.Contains(j.reported, was.words) {
		return false // one side removed it, and the other left it alone
	}
	return has(func(h task) bool { return h.words == t.words }) &&
		has(func(h task) bool { return h.mark == t.mark }) &&
		has(func(h task) bool { return h.owner == t.owner }) &&
		!slices.ContainsFunc(t.notes, func(note string) bool { return !has(func(h task) bool { return slices.Contains(h.notes, note) }) }) &&
		has(func(h task) bool { return !nested && h.parent == t.parent || nested && j.couldBe(parent, h.parent) })
}

func (t task) same(other task) bool {
	return t.parent == other.parent && t.words == other.words && t.mark == other.mark && t.owner == other.owner && slices.Equal(t.notes, other.notes)
}

// holdsChange reports whether a side changed something in or around a task, which it then keeps whole.
func (j judge) holdsChange(id int) bool {
	for _, v := range j.versions[1:] {
		for _, t := range v {
			own, kept := v.find(id)
			if was, _ := j.versions[0].find(t.id); kept && !was.same(t) && (v.within(t, id) || v.within(own, t.id)) {
				return true
			}
		}
	}
	return false
}

func (j judge) mustStay(t task, side int) bool {
	was, old := j.versions[0].find(t.id)
	other, keptByOther := j.versions[3-side].find(t.id)
	withinReach := j.reported + string(j.result.text(false))
	excused := side == 2 && strings.Contains(j.reported, strings.TrimSpace(t.words+" "+t.owner)+"\n") &&
		!slices.ContainsFunc(t.notes, func(note string) bool {
			return !slices.Contains(was.notes, note) && !strings.Contains(withinReach, noteNumber.FindString(note))
		})
	return !excused && (!old || !was.same(t) || keptByOther && (j.reported == "" || side != 2 && !strings.Contains(j.reported, other.words)))
}

// seat finds a task of the result that is id's with what a side did to it, moving others on if it must.
func (j judge) seat(id, side int, taken map[int]int, tried map[int]bool) bool {
	for _, t := range j.result {
		if tried[t.id] || !j.couldBe(t, id) || !j.carries(t, id, side) {
			continue
		}
		tried[t.id] = true
		if holder, ok := taken[t.id]; !ok || j.seat(holder, side, taken, tried) {
			taken[t.id] = id
			return true
		}
	}
	return false
}

func (j judge) carries(t task, id, side int) bool {
	was, _ := j.versions[0].find(id)
	now, _ := j.versions[side].find(id)
	parent, nested := j.result.find(t.parent)
	kept := func(before, after, result string) bool { return before == after || after == result }
	further := strings.Index(" /x", t.mark) >= strings.Index(" /x", now.mark)
	// A task that one side added and the other has archived is done, and one with open work in it is not.
	placed := was.parent == now.parent || t.parent == now.parent || nested && j.couldBe(parent, now.parent) ||
		t.parent == done && was.id == 0 || now.parent == done && (t.mark != "x" || len(j.result.where(func(kid task) bool { return kid.mark != "x" && j.result.within(kid, t.id) })) > 0)
	return kept(was.words, now.words, t.words) && kept(was.owner, now.owner, t.owner) && (kept(was.mark, now.mark, t.mark) || further) && placed &&
		!slices.ContainsFunc(now.notes, func(note string) bool { return !slices.Contains(t.notes, note) })
}

var (
	taskLine   = regexp.MustCompile(`^( *)- \[(.)\] (?:T\d+ )?(.*?)(?: (@\w+))?\n`)
	noteLines  = regexp.MustCompile("^( +)(?:Note \\d+\\.|```\n +make\n +- run \\d+\\.\n +```)\n")
	noteNumber = regexp.MustCompile(` \d+\.`)
)

// readBack reads only what version.text writes, so a broken block is an error.
func readBack(text string) (v version, err error) {
	var open []int // the section, then a task for each depth
	for text != "" {
		line, _, _ := strings.Cut(text, "\n")
		read := line + "\n"
		if m := taskLine.FindStringSubmatch(text); m != nil && len(m[1])/2 < len(open) {
			depth := len(m[1]) / 2
			v = append(v, task{id: len(v) + 1, parent: open[depth], mark: m[2], words: m[3], owner: m[4]})
			open = append(open[:depth+1], len(v))
		} else if m := noteLines.FindStringSubmatch(text); m != nil && len(m[1])/2 < len(open) {
			holder := &v[open[len(m[1])/2]-1]
			read, holder.notes = m[0], append(holder.notes, strings.ReplaceAll(strings.TrimSpace(m[0]), "\n"+m[1], "\n"))
		} else if section := slices.Index([]string{"## Now", "## Later", "## Done"}, line); section >= 0 {
			open = []int{-1 - section}
		} else if line != "" {
			return nil, fmt.Errorf("a stray line: %q", line)
		}
		text = text[min(len(read), len(text)):]
	}
	return v, nil
}

package samples

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Fork is a short list and two versions of it, whose changes crowd into the same few tasks.
// It knows which task is which, though the texts do not say, and so can judge a merge of them.
type Fork struct {
	Base, Ours, Theirs []byte
	Path               string
	versions           [3]version
	plain              func(string) string // turns a plan into the form that Check reads
}

// version is the tasks in an order that keeps siblings in theirs.
type version []task

type task struct {
	id, parent         int // a parent below zero is a section
	words, mark, owner string
	notes              []string
}

const done = -3

var (
	sections = map[int]string{-1: "Now", -2: "Later", done: "Done"}
	// No name holds all the words of another, for that would make it a rewording.
	names = []string{
		"Fix crash on export", "Fix crash on import", "Fix typo on export", "Fix login", "Fix logout", "Upgrade the database",
		"Rotate the keys", "Upgrade the keys", "Write model", "Write schema", "Step 1", "Step 10", "Export PDF", "Export CSV",
		"Write tests", "Write tests", "Write tests", "Review", "Review",
	}
)

// NewFork gives the same fork for the same seed.
func NewFork(seed uint64) Fork {
	a := author{Rand: rand.New(rand.NewPCG(seed, 11))}
	var f Fork
	for range 3 + a.IntN(5) {
		f.versions[0] = a.add(f.versions[0], a.IntN(len(f.versions[0])+1), a.place(f.versions[0]))
		if a.IntN(3) == 0 {
			a.revise(&f.versions[0][a.IntN(len(f.versions[0]))], a.IntN(4))
		}
	}
	for side := 1; side <= 2; side++ {
		v := f.versions[0]
		for range 1 + a.IntN(3) {
			if next := a.change(slices.Clone(v)); !next.impersonates(f.versions[0]) {
				v = next
			}
		}
		f.versions[side] = v
	}
	numbered := seed%5 == 0
	f.Base, f.Ours, f.Theirs = f.versions[0].text(numbered), f.versions[1].text(numbered), f.versions[2].text(numbered)
	return f
}

// HasNamesakes reports whether two of the fork's tasks ever had the same words.
func (f Fork) HasNamesakes() bool {
	all := slices.Concat(f.versions[:]...)
	return slices.ContainsFunc(all, func(a task) bool {
		return slices.ContainsFunc(all, func(b task) bool { return a.id != b.id && a.words == b.words })
	})
}

type author struct {
	*rand.Rand
	serial int
}

func (a *author) next() int { a.serial++; return a.serial }

// place picks a section or a task to put something under.
func (a *author) place(v version) int {
	if len(v) > 0 && a.IntN(3) == 0 {
		if t := v[a.IntN(len(v))]; t.parent != done {
			return t.id
		}
	}
	return -1 - a.IntN(3)/2
}

func (a *author) add(v version, at, parent int) version {
	added := task{id: a.next(), parent: parent, words: names[a.IntN(len(names))], mark: " "}
	v = slices.Insert(v, at, added)
	if a.IntN(4) == 0 {
		v = append(v, task{id: a.next(), parent: added.id, words: "Write tests", mark: " "})
	}
	return v
}

func (a *author) revise(t *task, how int) {
	switch how {
	case 0:
		t.mark = "x"
	case 1:
		t.mark, t.owner = "/", fmt.Sprint("@bot", a.next())
	case 2:
		t.notes = append(slices.Clip(t.notes), fmt.Sprintf("Note %d.", a.next()))
	case 3:
		t.notes = append(slices.Clip(t.notes), fmt.Sprintf("```\nmake\n- run %d.\n```", a.next()))
	case 4:
		t.words += fmt.Sprint(" part", a.next())
	case 5:
		t.words = fmt.Sprint("Reworded ", a.next())
	}
}

func (a *author) change(v version) version {
	if len(v) == 0 {
		return a.add(v, 0, -1)
	}
	at := a.IntN(len(v))
	t := v[at]
	remove := func() version {
		return slices.DeleteFunc(slices.Clone(v), func(other task) bool { return v.within(other, t.id) })
	}
	switch how := a.IntN(16); {
	case how < 8:
		a.revise(&v[at], how%6)
	case how < 10:
		return a.add(v, at, a.place(v))
	case how < 11:
		return remove()
	case how < 13:
		v = a.add(v, at, t.parent)
		return remove()
	case how < 14 && t.parent < 0:
		t.parent, t.mark = done, "x"
		return append(slices.Delete(v, at, at+1), t)
	default:
		if t.parent = a.place(v); !v.within(task{parent: t.parent}, t.id) {
			return slices.Insert(slices.Delete(v, at, at+1), a.IntN(len(v)), t)
		}
	}
	return v
}

func (v version) find(id int) (task, bool) {
	if at := slices.IndexFunc(v, func(t task) bool { return t.id == id }); at >= 0 {
		return v[at], true
	}
	return task{}, false
}

func (v version) within(t task, id int) bool {
	parent, nested := v.find(t.parent)
	return t.id == id || nested && v.within(parent, id)
}

func (v version) where(wanted func(task) bool) version {
	return slices.DeleteFunc(slices.Clone(v), func(t task) bool { return !wanted(t) })
}

func (v version) under(parent int) version {
	return v.where(func(t task) bool { return t.parent == parent })
}

// impersonates reports whether v has a task that no reader could tell from another one of base:
// the text would be just the same had that one stayed or moved.
func (v version) impersonates(base version) bool {
	for _, was := range base {
		now, kept := v.find(was.id)
		stayed := kept && now.parent == was.parent && now.words == was.words
		namesake := func(t task) bool { return t.words == was.words }
		twin := func(t task) bool { return namesake(t) && t.parent == was.parent }
		if stayed {
			inBoth := func(t task) bool {
				old, _ := base.find(t.id)
				current, _ := v.find(t.id)
				return twin(old) && twin(current)
			}
			if !slices.EqualFunc(base.where(inBoth), v.where(inBoth), func(a, b task) bool { return a.id == b.id }) {
				return true
			}
			continue
		}
		from, _ := base.find(was.parent)
		if to, nested := v.find(now.parent); nested && to.id != from.id && to.words == from.words {
			return true
		}
		for _, other := range v.where(func(t task) bool { return t.id != was.id && strings.HasPrefix(t.words+" ", was.words+" ") }) {
			if old, _ := base.find(other.id); old.parent == other.parent && old.words == other.words {
				continue
			}
			_, oldParent := base.find(other.parent)
			_, keptParent := v.find(was.parent)
			otherParents := other.parent > 0 && was.parent > 0 && (!oldParent || !keptParent)
			otherSections := len(base.where(namesake)) > 1 && other.parent != was.parent && other.parent != done
			if !otherParents && !otherSections {
				return true
			}
		}
	}
	return false
}

// text writes the list. Numbers, as spec-kit has them, count from the top and so pass from task to task.
func (v version) text(numbered bool) []byte {
	var out strings.Builder
	count := 0
	var write func(parent int, indent string)
	write = func(parent int, indent string) {
		for _, t := range v.under(parent) {
			if count++; numbered {
				t.words = fmt.Sprintf("T%03d %s", count, t.words)
			}
			out.WriteString(t.line(indent) + t.noteLines(indent+"  "))
			write(t.id, indent+"  ")
		}
	}
	for section := -1; section >= done; section-- {
		out.WriteString("## " + sections[section] + "\n")
		write(section, "")
	}
	return []byte(out.String())
}

func (t task) line(indent string) string {
	return fmt.Sprintf("%s- [%s] %s\n", indent, t.mark, strings.TrimSpace(t.words+" "+t.owner))
}

func (t task) noteLines(indent string) (lines string) {
	for _, note := range t.notes {
		lines += indent + strings.ReplaceAll(note, "\n", "\n"+indent) + "\n"
	}
	return lines
}

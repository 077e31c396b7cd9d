package todo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Revision is what to change about a task. Empty and nil fields leave that part alone.
type Revision struct {
	Name   string
	Note   string // appended
	Status string // open, doing or done
	Owner  *string
	Needs  *[]string // keywords; they replace the task's dependencies
	Place  Place
}

// Revise makes all the changes of a revision, or none.
func (d *Doc) Revise(t Task, r Revision) (Change, error) {
	if r == (Revision{}) {
		return Change{}, Refuse("Nothing to change was given. Give a name, note, status, owner, needs, section, parent or before.")
	}
	// Keywords mean the tasks as the caller saw them, so they are resolved before anything changes.
	to, err := d.resolve(r.Place)
	if err != nil {
		return Change{}, err
	}
	w, index := d.draft(), t.index
	if err := w.revise(index, r); err != nil {
		return Change{}, err
	}
	if r.Place != (Place{}) {
		if index, err = w.move(w.doc.Task(index), to); err != nil {
			return Change{}, err
		}
	}
	change := w.finish(index)
	if r.Needs != nil || r.Name != "" || r.Place != (Place{}) {
		if err := refuseNewCycle(d, change.After, change.Tasks); err != nil {
			return Change{}, err
		}
	}
	return change, nil
}

func (w *draft) revise(index int, r Revision) error {
	task := func() Task { return w.doc.Task(index) }
	status, text := task().Status(), task().text()
	var err error
	if r.Status != "" {
		if status, err = ParseStatus(r.Status); err != nil {
			return err
		}
	}
	if r.Name != "" {
		if text, err = renamed(text, r.Name); err != nil {
			return err
		}
		if lost := lostFields(task().text(), text); lost != "" {
			w.remarks = append(w.remarks, fmt.Sprintf("The old text had %q. To keep that, put it in the name.", Excerpt(lost)))
		}
	}
	if r.Needs != nil {
		labels, err := w.labelsFor(task(), *r.Needs)
		if err != nil {
			return err
		}
		text = withNeeds(text, labels)
	}
	if r.Owner != nil {
		if text, err = withOwner(text, *r.Owner); err != nil {
			return err
		}
	}
	if err := w.reword(map[int]string{index: text}); err != nil {
		return err
	}
	// This also keeps a plain task done whose new name is not struck through.
	if task().Status() != status {
		if err := w.setStatus(task(), status); err != nil {
			return err
		}
	}
	return w.note(task(), r.Note)
}

// reword gives tasks, by index, new texts.
func (w *draft) reword(texts map[int]string) error {
	p := plan{changed: map[int]shape{}}
	for index, text := range texts {
		t := w.doc.Task(index)
		if text == t.text() {
			continue
		}
		if err := checkInput("task's text", text); err != nil {
			return err
		}
		span, want := t.Span(), t.shape()
		// A plain task's first word is known to open no block, however it looks.
		if want.text = text; !t.Boxed() && text[:wordEnd(text, 0)] != t.text()[:wordEnd(t.text(), 0)] {
			want.text = escapeLine(text)
		}
		edit := Edit{span.Text, span.TextEnd, want.text}
		if t.text() == "" {
			edit.Text = " " + edit.Text
		}
		p.edits, p.changed[index] = append(p.edits, narrow(w.doc.src, edit)), want
	}
	if len(p.edits) == 0 {
		return nil
	}
	slices.SortFunc(p.edits, func(a, b Edit) int { return a.Start - b.Start })
	return w.try(p)
}

// renamed keeps the owner, labels and dependencies of the old text, unless the name brings its own.
func renamed(old, name string) (string, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	if leadingLabel(old) != "" && leadingLabel(name) == "" {
		name = old[:wordEnd(old, 0)] + " " + name
	}
	given, fields := readFields(name, nil), readFields(old, nil)
	for _, kind := range []fieldKind{labelField, needsField, doneDateField, ownerField, anchorField} {
		ofKind := func(f field) bool { return f.kind == kind }
		var words []string
		for _, f := range fields {
			if ofKind(f) {
				words = append(words, old[f.start:f.end])
			}
		}
		switch {
		case len(words) == 0 || slices.ContainsFunc(given, ofKind):
		case kind == anchorField:
			name += " " + words[0]
		default:
			name = withField(name, kind, strings.Join(words, " "))
		}
	}
	return name, nil
}

// lostFields are the tags, dates and priority of an old text, of each kind that the new one has none of.
func lostFields(old, text string) string {
	kept := readFields(text, nil)
	return without(old, func(f field) bool {
		return f.kind == wordField || slices.ContainsFunc(kept, func(k field) bool { return k.kind == f.kind })
	})
}

// cleanOwner makes one word of an owner's name.
func cleanOwner(owner string) (string, error) {
	const maxBytes = 100
	name := strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSpace(owner), "@")), "-")
	if name != "" && (!isOwnerName(name) || len(name) > maxBytes) {
		return "", Refuse("%q cannot be an owner. Use a short name of letters, digits, \"-\", \"_\" and \".\".", Excerpt(owner))
	}
	return name, nil
}

func withOwner(text, owner string) (string, error) {
	owner, err := cleanOwner(owner)
	switch {
	case err != nil:
		return "", err
	case fold(owner) == fold(readMeta(text).Owner):
		return text, nil
	case owner != "":
		owner = "@" + owner
	}
	return withField(text, ownerField, owner), nil
}

func withNeeds(text string, labels []string) string {
	switch {
	case slices.Equal(labels, readMeta(text).Needs):
		return text
	case len(labels) == 0:
		return withField(text, needsField, "")
	}
	return withField(text, needsField, "needs:"+strings.Join(labels, ","))
}

// labelsFor gives a label for the task that each keyword names. A task that
// has none of its own gets one, since ids are never written to the file.
func (w *draft) labelsFor(needy Task, keywords []string) ([]string, error) {
	d := w.doc
	var labels []string
	texts, seen, taken := map[int]string{}, map[Task]bool{}, map[string]bool{}
	for _, keyword := range keywords {
		t, err := d.findFor("needs", keyword)
		if err != nil {
			return nil, err
		}
		if t == needy {
			return nil, Refuse("That would make a dependency cycle: %[1]q → %[1]q. A task cannot need itself.", Excerpt(t.Title()))
		}
		if seen[t] {
			continue
		}
		seen[t] = true
		own := readMeta(t.text()).Labels
		if at := slices.IndexFunc(own, func(label string) bool { return len(d.labelIndex()[fold(label)].tasks) == 1 }); at >= 0 {
			labels = append(labels, own[at])
			continue
		}
		stem := slug(t.Key())
		label := stem
		for n := 2; taken[label] || d.labelIndex()[label] != nil; n++ {
			label = stem + "-" + strconv.Itoa(n)
		}
		taken[label], labels = true, append(labels, label)
		texts[t.index] = withWord(t.text(), "id:"+label)
	}
	if len(texts) > 0 {
		w.remarks = append(w.remarks, `Each needed task that had no label got an "id:" label in the file.`)
	}
	return labels, w.reword(texts)
}

func slug(key string) string {
	const maxWords, maxLetters = 3, 32
	words := strings.FieldsFunc(key, isOrnament)
	if len(words) == 0 {
		return "task"
	}
	letters := []rune(strings.Join(words[:min(len(words), maxWords)], "-"))
	return string(letters[:min(len(letters), maxLetters)])
}

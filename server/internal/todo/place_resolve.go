package todo

import (
	"slices"
	"strings"

	"ticklist/server/internal/mdtext"
)

// Place says where a task goes. All but Section and SectionRef are keywords.
type Place struct {
	Section, Parent, Before string
	SectionRef              string // stands alone; one of SectionRefs
	After                   string // stands alone; dragging needs it to reach the end of any list
}

// destination is a Place with its names resolved. It holds indexes, or -1,
// so that it can be carried over the steps of a change.
type destination struct {
	before, after, parent, section int
	newSection                     string // to be made inside section, if there is one
}

var anywhere = destination{before: -1, after: -1, parent: -1, section: -1}

func newSection(title string) destination {
	to := anywhere
	to.newSection = title
	return to
}

// task is the index of the task that the destination is given by, or -1.
func (to destination) task() int { return max(to.before, to.after, to.parent) }

func (d *Doc) resolve(place Place) (destination, error) {
	to := anywhere
	var beside Task
	var err error
	if place.SectionRef != "" {
		section, err := d.SectionByRef(place.SectionRef)
		to.section = section.index
		return to, err
	}
	if place.After != "" {
		beside, err = d.findFor("after", place.After)
		to.after = beside.index
		return to, err
	}
	if place.Parent != "" {
		if beside, err = d.findFor("parent", place.Parent); err != nil {
			return to, err
		}
		to.parent = beside.index
	}
	if place.Before != "" {
		if beside, err = d.findFor("before", place.Before); err != nil {
			return to, err
		}
		if parent, ok := beside.Parent(); to.parent >= 0 && (!ok || parent.index != to.parent) {
			return to, Refuse("%q is not a subtask of %q. Give only one of before and parent.", mdtext.Excerpt(beside.text()), mdtext.Excerpt(d.Task(to.parent).text()))
		}
		to.before, to.parent = beside.index, -1
	}
	if err := checkInput("section", place.Section); err != nil {
		return to, err
	}
	name := mdtext.OneLine(place.Section)
	if afterHashes := strings.TrimLeft(name, "#"); strings.HasPrefix(afterHashes, " ") {
		name = strings.TrimSpace(afterHashes)
	}
	switch {
	case name == "":
		return to, nil
	case beside == (Task{}):
		return d.resolveSection(to, name)
	case !slices.ContainsFunc(d.sectionsNamed(name, partOfTitle), func(s Section) bool { return s.holds(beside) }):
		return to, Refuse("%q is not in the section %q. Give the section alone, or leave it out.", mdtext.Excerpt(beside.text()), mdtext.Excerpt(name))
	}
	return to, nil
}

func (d *Doc) resolveSection(to destination, name string) (destination, error) {
	found := d.sectionsNamed(name)
	if at := strings.LastIndex(name, PathSeparator); len(found) == 0 && at >= 0 {
		if found = d.sectionsNamed(name[:at]); len(found) > 0 {
			name, to.newSection = name[:at], strings.TrimSpace(name[at+len(PathSeparator):])
		}
	}
	if len(found) == 0 {
		to.newSection = name
		return to, nil
	}
	section, err := onlySection(name, found)
	to.section = section.index
	return to, err
}

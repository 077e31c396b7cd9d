package todo

import (
	"fmt"
	"slices"
	"strings"
)

// SectionRefs names each of Sections exactly, also among namesakes and without a title. A reference holds until the
// section's path changes, or a namesake comes or goes.
func (d *Doc) SectionRefs() []string {
	refs, nth, count := make([]string, len(d.headings)), make([]int, len(d.headings)), map[string]int{}
	for i, section := range d.Sections() {
		refs[i] = strings.Join(section.Path(), PathSeparator)
		count[refs[i]]++
		nth[i] = count[refs[i]]
	}
	for i, path := range refs {
		refs[i] = fmt.Sprintf("%d/%d %s", nth[i], count[path], path)
	}
	return refs
}

// SectionByRef gives the section that one of SectionRefs names, in this version of the list.
func (d *Doc) SectionByRef(ref string) (Section, error) {
	index := slices.Index(d.SectionRefs(), ref)
	if index < 0 {
		return Section{}, Refuse("That section has changed or is gone. Choose it again.")
	}
	return d.Sections()[index], nil
}

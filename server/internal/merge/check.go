package merge

import (
	"hash/maphash"
	"slices"
)

// intent is what a result must read back as. Lines that were sound
// apart can hide or adopt each other once they stand together.
type intent struct {
	shapes []shape
	// copies counts each line of base in the versions, by the hash of its title. It catches a note or a
	// namesake that both sides moved. Those are not followed, so two copies of one look like two new lines,
	// and two that meet look like one.
	copies map[uint64][3]int32
}

// shape is a line in a list.
type shape struct {
	offset int32
	parent int32 // offset of the item that holds it, or -1
	flat   int8  // how deep it is by its number
	boxed  bool
	task   bool
}

var titleSeed = maphash.MakeSeed()

func copiesIn(versions [3]*outline) map[uint64][3]int32 {
	copies := map[uint64][3]int32{}
	for _, version := range versions {
		for n := version.root; n != nil; n = n.next {
			title := n.title()
			key := maphash.String(titleSeed, title)
			if counts, inBase := copies[key]; title != "" && (inBase || n.side == base) {
				counts[n.side]++
				copies[key] = counts
			}
		}
	}
	return copies
}

func (want intent) metBy(data []byte, options Options) bool {
	doc, err := options.parse(data)
	if err != nil || doc.Conflict() != 0 {
		return false
	}
	var shapes []shape
	found := map[uint64]int32{}
	for n := readOutline(doc, base, options.typing).root; n != nil; n = n.next {
		found[maphash.String(titleSeed, n.title())]++
		if n.shape() == item && !n.isBlank() {
			read := shape{n.offset, -1, n.flatDepth(), n.box != "", n.isTask()}
			if n.parent.kind == item {
				read.parent = n.parent.offset
			}
			shapes = append(shapes, read)
		}
	}
	for key, c := range want.copies {
		sum := c[ours] + c[theirs] - c[base]
		if found[key] > max(c[ours], c[theirs], sum) || found[key] < min(c[ours], c[theirs], sum) {
			return false
		}
	}
	return slices.Equal(shapes, want.shapes)
}

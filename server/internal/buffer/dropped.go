package buffer

import (
	"bytes"
	"iter"
	"slices"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/merge"
)

// changes are what others did to a text, in order. Each is kept as edits, since a list can be long.
type changes struct {
	Start string   `json:"start"`
	All   []change `json:"all"`
	end   []byte   // the text after the last, once known
}

type change struct {
	Summary string `json:"summary"`
	// Between leads from the text after the last change to the text before this one.
	Between []Edit `json:"between"`
	Edits   []Edit `json:"edits"`
	// Settled is set once it is saved, or has been offered.
	Settled bool `json:"settled"`
	version int  // that it made
	after   uint64
}

func (c *changes) add(summary string, before, after []byte, version int) {
	before, after = plain(before), plain(after)
	if !c.open() {
		*c = changes{Start: string(before), end: before}
	}
	if c.end == nil {
		for step := range c.steps() {
			c.end = step.after
		}
	}
	c.All = append(c.All, change{
		Summary: summary, Between: difference(string(c.end), string(before), 0), Edits: difference(string(before), string(after), 0),
		version: version, after: sumOf(after),
	})
	c.end = after
}

func (c *changes) open() bool {
	return slices.ContainsFunc(c.All, func(one change) bool { return !one.Settled })
}

// settleUpTo is for the changes that a saved version holds.
func (c *changes) settleUpTo(version int) {
	for i := range c.All {
		c.All[i].Settled = c.All[i].Settled || c.All[i].version <= version
	}
}

// settleOne is for the change that made a text, as it is undone and redone.
func (c *changes) settleOne(after uint64, settled bool) {
	for i := range c.All {
		if c.All[i].after == after {
			c.All[i].Settled = settled
		}
	}
}

type step struct {
	change
	before, after []byte
}

// steps ends early where stored edits do not fit.
func (c *changes) steps() iter.Seq[step] {
	return func(yield func(step) bool) {
		text := []byte(c.Start)
		for _, one := range c.All {
			before, fits := mdtext.ApplyEdits(text, one.Between)
			after, fitsToo := mdtext.ApplyEdits(before, one.Edits)
			if !fits || !fitsToo || !yield(step{one, before, after}) {
				return
			}
			text = after
		}
	}
}

// lastIs reports whether the last change leads from one plain text to another.
func (c *changes) lastIs(before, after string) (is bool) {
	for step := range c.steps() {
		is = string(step.before) == before && string(step.after) == after
	}
	return is
}

// redo makes the open changes again in a plain text, each only if it is missing there.
func (c *changes) redo(text []byte) (result []byte, missed []merge.Miss) {
	for step := range c.steps() {
		if !step.Settled {
			merged, more := merge.CatchUp(step.before, text, step.after)
			text, missed = merged, append(missed, more...)
		}
	}
	return text, missed
}

// Holds reports whether a text has all that changed from before to after.
func Holds(text, before, after []byte) bool {
	merged, missed := merge.CatchUp(plain(before), plain(text), plain(after))
	return len(missed) == 0 && bytes.Equal(merged, plain(text))
}

// An arrival is a change that the person did not make, by the sums of the texts before and after it.
type arrival struct {
	before, after uint64
	summary       string
}

const fromFile = "Changes to the file"

// noteUnsaved keeps a change that is only in the buffer. It needs mu.
func (b *Buffer) noteUnsaved(summary string, old []byte, r rewrite, version int) {
	b.memory.Unsaved.add(summary, old, []byte(r.text), version)
	b.remember()
}

// arrived needs mu.
func (b *Buffer) arrived(arrivals ...arrival) {
	b.arrivals = append(b.arrivals[max(0, len(b.arrivals)-versionsKept):], arrivals...)
}

// noteUndo sees the editor's own Undo and Redo, which know no difference between the person's edits and others'.
// It needs mu.
func (b *Buffer) noteUndo(old []byte, oldSum uint64) {
	for _, a := range slices.Backward(b.arrivals) {
		switch now := b.sum(); {
		case a.after == oldSum && a.before == now:
			b.undone = append(b.undone, step{change{Summary: a.summary}, b.text, old})
			b.memory.Unsaved.settleOne(a.after, true)
			return
		case a.before == oldSum && a.after == now:
			b.memory.Unsaved.settleOne(a.after, false)
			return
		}
	}
}

// offerUndone needs mu.
func (b *Buffer) offerUndone() {
	var undone changes
	for _, step := range slices.Backward(b.undone) {
		undone.add(step.Summary, step.before, step.after, 0)
	}
	b.undone = nil
	b.offerAgain("Undo in "+b.Name+" also took back what you had not typed", undone, b.text)
}

// offerDiscarded is for a buffer that stopped being unsaved without a save. The changes made through it were
// acknowledged, so they do not go without the person's say. It needs mu.
func (b *Buffer) offerDiscarded() {
	if unsaved := b.memory.Unsaved; unsaved.open() {
		b.memory.Unsaved = changes{}
		b.remember()
		file, _ := b.file() // A file that cannot be read holds none of them.
		b.offerAgain("Discarding your edits to "+b.Name+" also dropped what was done through Ticklist", unsaved, file.Data)
	}
}

// offerAgain says nothing where the text has the changes anyway.
func (b *Buffer) offerAgain(cause string, dropped changes, text []byte) {
	if redone, missed := dropped.redo(plain(text)); len(missed) == 0 && bytes.Equal(redone, plain(text)) {
		return
	}
	var parts []part
	for step := range dropped.steps() {
		if !step.Settled {
			parts = append(parts, part{step.Summary, changedLines(string(step.before), string(step.after))})
		}
	}
	b.offer(cause, parts, dropped)
}

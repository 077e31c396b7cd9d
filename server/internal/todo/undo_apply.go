package todo

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"

	"ticklist/server/internal/mdtext"
)

// Apply makes a patch's change to d, and keeps whatever else has changed since the patch was made. The change's
// Tasks are those on the lines it writes. It has no edits where d already holds what the patch would write.
func (d *Doc) Apply(p Patch, match Matcher) (Change, error) {
	sum := crc32.ChecksumIEEE(d.src)
	if edits, ok := p.exactEdits(d.src); ok && sum == p.Before {
		next, _, err := d.edited(edits)
		if err != nil {
			return Change{}, err
		}
		return d.patched(next, edits), nil
	}
	if sum == p.After {
		return d.draft().finish(), nil
	}
	if slices.ContainsFunc(p.Hunks, func(h Hunk) bool { return !h.Old.described() || !h.New.described() }) {
		return Change{}, errChangedSince()
	}
	asOld, err := d.indexLines(p.Old, match)
	if err != nil {
		return Change{}, err
	}
	asNew, err := d.indexLines(p.New, match)
	if err != nil {
		return Change{}, err
	}
	// Lines that replace nothing fit a second time too, so for them it matters most that they are not there yet.
	written := p.isWritten(asOld, asNew)
	if written && !slices.ContainsFunc(p.Hunks, Hunk.takesText) {
		return d.draft().finish(), nil
	}
	change, err := d.relocate(p, asOld)
	if err == nil && p.wouldDouble(asOld, asNew) {
		err = Refuse("A task that it would bring back is in the list again.")
	}
	if err != nil && written {
		return d.draft().finish(), nil
	}
	return change, err
}

func errChangedSince() error { return Refuse("Its lines have been edited since.") }

func (p Patch) exactEdits(src []byte) ([]Edit, bool) {
	var edits []Edit
	for _, h := range p.Hunks {
		if h.Old.At < 0 || h.Old.At > len(src) || !bytes.HasPrefix(src[h.Old.At:], []byte(h.Old.Text)) {
			return nil, false
		}
		edits = append(edits, Edit{Start: h.Old.At, End: h.Old.At + len(h.Old.Text), Text: h.New.Text})
	}
	return edits, true
}

// isWritten reports whether the list has all the lines that the patch writes, and none that it only takes away.
func (p Patch) isWritten(asOld, asNew lineIndex) bool {
	writes := false
	for _, h := range p.Hunks {
		if back := h.invert(); back.takesText() {
			if writes = true; len(asNew.place(back)) == 0 {
				return false
			}
		} else if h.takesText() && len(asOld.place(h)) > 0 {
			return false
		}
	}
	return writes
}

// wouldDouble reports whether a task that the patch brings back has come back some other way.
func (p Patch) wouldDouble(asOld, asNew lineIndex) bool {
	d := asOld.doc
	holders, keys := map[holder]bool{}, map[uint32]bool{}
	for _, h := range p.Hunks {
		if h.New.Tasks <= h.Old.Tasks {
			continue
		}
		for _, own := range h.New.Holders {
			holders[own] = true
		}
		if !h.Repeated {
			keys[h.invert().firstKey()] = true
		}
	}
	if asOld.known == nil {
		for _, h := range p.Hunks {
			delete(keys, h.firstKey()) // it only moves
		}
		return some(d.Tasks(), func(t Task) bool { return keys[t.item().key] })
	}
	return some(d.Tasks(), func(t Task) bool {
		was, isBack := asNew.known.task(t)
		if !isBack || !holders[was.holder()] || was.item().key != t.item().key {
			return false
		}
		_, stayed := asOld.known.task(t)
		return !stayed && !holders[was.doc.around(was.holder())]
	})
}

func (d *Doc) patched(next *Doc, edits []Edit) Change {
	w := draft{before: d, doc: next}
	var written []int
	grown := 0
	for _, e := range edits {
		start := e.Start + grown
		if trimmed := mdtext.Narrow(d.src, e); trimmed.Start < trimmed.End || trimmed.Text != "" {
			w.edits = append(w.edits, trimmed)
			// Where the file has no final line break, the edit starts at the end of a line that stays.
			if rest := d.src[trimmed.Start:trimmed.End]; strings.IndexAny(trimmed.Text+string(rest[:min(len(rest), 1)]), "\r\n") == 0 && !mdtext.StartsLine(d.src, trimmed.Start) {
				start = trimmed.Start + grown
			}
		}
		for i := next.itemsBefore(start); i < next.itemsBefore(e.Start+grown+len(e.Text)); i++ {
			written = append(written, i)
		}
		grown += e.Growth()
	}
	return w.finish(written...)
}

// Undo takes back a patch. earlier are the patches, oldest first, that came before it and have been taken back since.
func (d *Doc) Undo(p Patch, earlier []Patch, match Matcher) (Change, error) {
	const maxEarlier = 32
	direct, err := d.Apply(p.Invert(), match)
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(p Patch) bool { return !p.takesTasks() })
	if len(earlier) == 0 || !p.takesTasks() || err == nil && len(direct.Edits) == 0 {
		return direct, err
	}
	if inTurn, ok := d.undoInTurn(p, earlier[max(len(earlier)-maxEarlier, 0):], match); ok {
		return inTurn, nil
	}
	return direct, err
}

// undoInTurn finds the old order of tasks that came back out of turn, which p never saw: it takes them out again, and
// brings all back newest first.
func (d *Doc) undoInTurn(p Patch, earlier []Patch, match Matcher) (Change, bool) {
	now := d
	apply := func(p Patch) bool {
		change, err := now.Apply(p, match)
		if err == nil {
			now = change.After
		}
		return len(change.Edits) > 0 && err == nil
	}
	var redone []Patch
	for _, other := range earlier {
		if apply(other) {
			redone = append(redone, other)
		}
	}
	for _, other := range slices.Backward(append(redone, p)) {
		if !apply(other.Invert()) {
			return Change{}, false
		}
	}
	// The detour must leave no other trace, as it would on a task that has been moved since.
	again, err := now.Apply(p, match)
	if err != nil || !bytes.Equal(again.After.src, d.src) {
		return Change{}, false
	}
	change, err := d.Apply(again.Patch().Invert(), match)
	return change, err == nil
}

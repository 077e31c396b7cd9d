package todo

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// Patch is a change in a form that can be stored, reversed, and applied to a
// list that has changed since. Its JSON is part of the journal's format, and
// so are the numbers that lineKey and digest give.
type Patch struct {
	Before uint32 `json:"before"` // CRC-32 of the whole file
	After  uint32 `json:"after"`
	Hunks  []Hunk `json:"hunks"`
}

// Hunk replaces whole lines.
type Hunk struct {
	Old Side `json:"old"`
	New Side `json:"new"`
	// Repeated says that the text alone does not tell the place.
	Repeated bool `json:"repeated,omitempty"`
}

// Side is a hunk's lines in one version of the file.
type Side struct {
	At     int     `json:"at"`
	Text   string  `json:"text,omitempty"`
	Tasks  int     `json:"tasks,omitempty"`  // how many start in the lines that differ
	Within uint32  `json:"within,omitempty"` // the key of the task around those lines
	Above  Context `json:"above,omitzero"`
	Below  Context `json:"below,omitzero"`
}

// Context is what stands on one side of a hunk.
type Context struct {
	Gap  int      `json:"gap,omitempty"` // blank lines
	Keys []uint32 `json:"keys"`          // of the next lines that are not blank, nearest first
}

const (
	contextLines = 3
	// A patch with more hunks is kept without context, and fits only the very file it was made for.
	maxMovableHunks = 256
	fileEdge        = idSpace // the key of what lies beyond the first and last line
)

// Patch records the change.
func (c Change) Patch() Patch {
	before, after := c.Before.src, c.After.src
	p := Patch{Before: crc32.ChecksumIEEE(before), After: crc32.ChecksumIEEE(after)}
	grown := 0
	for edits := c.Edits; len(edits) > 0; {
		start := mdtext.LineStart(before, edits[0].Start)
		end, newStart := start, start+grown
		for first := true; len(edits) > 0 && (first || mdtext.LineStart(before, edits[0].Start) < end); first, edits = false, edits[1:] {
			grown += edits[0].Growth()
			if end = edits[0].End; !mdtext.StartsLine(before, end) || !mdtext.StartsLine(after, end+grown) {
				end = mdtext.LineEnd(before, end)
			}
		}
		p.Hunks = append(p.Hunks, Hunk{Old: Side{At: start, Text: string(before[start:end])}, New: Side{At: newStart, Text: string(after[newStart : end+grown])}})
	}
	if len(p.Hunks) <= maxMovableHunks {
		for i := range p.Hunks {
			p.Hunks[i].describe(c.Before, c.After)
		}
	}
	return p
}

// differing gives the lines of the two sides without those that they share at the top.
// They share one where a file has no final line break.
func (h Hunk) differing() (old, replacement []string, shared int) {
	old, replacement = mdtext.SplitLines([]byte(h.Old.Text)), mdtext.SplitLines([]byte(h.New.Text))
	for shared < min(len(old), len(replacement)) && old[shared] == replacement[shared] {
		shared++
	}
	return old[shared:], replacement[shared:], shared
}

func (h *Hunk) describe(before, after *Doc) {
	old, replacement, shared := h.differing()
	h.Old.describe(before, shared)
	h.New.describe(after, shared)
	h.Repeated = repeats(before.src, old) || repeats(after.src, replacement)
}

func (s *Side) describe(d *Doc, shared int) {
	start, end := s.At, s.At+len(s.Text)
	for range shared {
		start = mdtext.LineEnd(d.src, start)
	}
	s.Tasks = d.itemsBefore(end) - d.itemsBefore(start)
	s.Within = d.keyAround(start, end)
	for at := start; len(s.Above.Keys) < contextLines; {
		from := mdtext.LineStart(d.src, max(at-1, 0))
		s.Above.add(d.src[min(from, at):at], at <= mdtext.BOMLength(d.src))
		at = from
	}
	for at := end; len(s.Below.Keys) < contextLines; {
		to := mdtext.LineEnd(d.src, at)
		s.Below.add(d.src[at:to], at == len(d.src))
		at = to
	}
}

func (c *Context) add(line []byte, pastEdge bool) {
	switch {
	case pastEdge:
		c.Keys = append(c.Keys, fileEdge)
	case !isEmptyLine(string(line)):
		c.Keys = append(c.Keys, lineKey(string(line)))
	case len(c.Keys) == 0:
		c.Gap++
	}
}

// keyAround is the key of the task that holds the first line with content between two offsets, or 0.
func (d *Doc) keyAround(start, end int) uint32 {
	if start = mdtext.SkipBlanks(d.src, start, MaxDepth); start >= end {
		return 0
	}
	t, ok := d.taskHolding(start)
	if ok && t.start() == start {
		t, ok = t.Parent()
	}
	if !ok {
		return 0
	}
	return t.item().key
}

func isEmptyLine(line string) bool { return strings.Trim(line, "> \t\r\n") == "" }

// lineContent is a line without its indentation, marker and box.
func lineContent(line string) string {
	content := []byte(strings.TrimLeft(line, "> \t"))
	content = bytes.TrimSpace(content[mdtext.MarkerLength(content):])
	_, box := mdtext.ReadBox(content)
	return string(bytes.TrimSpace(content[box:]))
}

// lineKey stands for a line, and stays the same when its task is ticked or claimed.
func lineKey(line string) uint32 {
	key, _ := digest(lineContent(line))
	return key
}

// repeats reports whether the first of some lines has a twin in src.
func repeats(src []byte, lines []string) bool {
	at := slices.IndexFunc(lines, func(line string) bool { return !isEmptyLine(line) })
	if at < 0 {
		return false
	}
	key, words := lineKey(lines[at]), []byte(fields.Title(lineContent(lines[at])))
	seen := 0
	for offset := 0; offset < len(src) && seen < 2; {
		i := bytes.Index(src[offset:], words)
		if i < 0 {
			break
		}
		start := mdtext.LineStart(src, offset+i)
		if offset = mdtext.LineEnd(src, offset+i); lineKey(string(src[start:offset])) == key {
			seen++
		}
	}
	return seen > 1
}

// Invert gives the patch that takes this one back.
func (p Patch) Invert() Patch {
	inverse := Patch{Before: p.After, After: p.Before}
	for _, h := range p.Hunks {
		inverse.Hunks = append(inverse.Hunks, Hunk{Old: h.New, New: h.Old, Repeated: h.Repeated})
	}
	return inverse
}

// Text gives the lines that the patch takes away and those that it writes.
func (p Patch) Text() (removed, written string) {
	var olds, news []string
	for _, h := range p.Hunks {
		old, replacement, _ := h.differing()
		olds, news = append(olds, old...), append(news, replacement...)
	}
	return strings.Trim(strings.Join(olds, "\n"), "\n"), strings.Trim(strings.Join(news, "\n"), "\n")
}

// Apply makes a patch's change to d, and keeps whatever else has changed since
// the patch was made. The change's Tasks are those on the lines it writes.
func (d *Doc) Apply(p Patch) (Change, error) {
	if edits, ok := p.exactEdits(d.src); ok {
		next, _, err := d.edited(edits)
		if err != nil {
			return Change{}, err
		}
		return d.patched(next, edits), nil
	}
	return d.relocate(p)
}

func (p Patch) exactEdits(src []byte) ([]Edit, bool) {
	if crc32.ChecksumIEEE(src) != p.Before {
		return nil, false
	}
	var edits []Edit
	for _, h := range p.Hunks {
		if h.Old.At < 0 || h.Old.At > len(src) || !bytes.HasPrefix(src[h.Old.At:], []byte(h.Old.Text)) {
			return nil, false
		}
		edits = append(edits, Edit{Start: h.Old.At, End: h.Old.At + len(h.Old.Text), Text: h.New.Text})
	}
	return edits, true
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

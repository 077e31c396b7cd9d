package merge

import (
	"bytes"
	"cmp"
	"strings"
)

// writer turns pieces into bytes.
type writer struct {
	out        bytes.Buffer
	result     Result
	versions   [3]*outline
	markerSize int
	eol        string // for markers and new blank lines
	converted  bool   // one side changed every line end to eol
	last       *entry
	gapDone    bool          // the next line's gap stands above a conflict marker
	intended   map[int]shape // by offset, for each line in a list
}

// shape is what a line in a list must read back as.
type shape struct {
	parent int // offset of the item that holds it, or -1
	boxed  bool
}

// holder is a written line, as its kids need to know it.
type holder struct {
	lead
	offset int // -1 for all but items
}

func newWriter(versions [3]*outline, markerSize int) *writer {
	eol := prefer(versions[base].eol, versions[ours].eol, versions[theirs].eol)
	return &writer{
		versions: versions, markerSize: markerSize, intended: map[int]shape{},
		eol: cmp.Or(eol, "\n"), converted: eol != "" && eol != versions[base].eol,
	}
}

func (w *writer) write(root *piece) Result {
	was, our, their := w.versions[base], w.versions[ours], w.versions[theirs]
	w.out.WriteString(prefer(was.bom, our.bom, their.bom))
	w.last = root.entry
	w.pieces(root.kids, holder{lead{entry: root.entry}, -1})
	w.gap(was.last.entry)

	w.result.Data = w.out.Bytes()
	if prefer(was.openEnd, our.openEnd, their.openEnd) && !bytes.HasSuffix(w.result.Data, []byte(w.markerLine(">", " theirs"))) {
		w.result.Data = bytes.TrimSuffix(bytes.TrimSuffix(w.result.Data, []byte("\n")), []byte("\r"))
	}
	return w.result
}

func (w *writer) pieces(pieces []*piece, parent holder) {
	var above lead
	for _, p := range pieces {
		if p.entry == nil {
			w.conflict(p, parent)
			continue
		}
		line := w.line(p, parent, above)
		w.pieces(p.kids, line)
		above = line.lead
	}
}

func (w *writer) line(p *piece, parent holder, above lead) holder {
	e := p.entry
	w.gap(e)
	line := holder{offset: w.out.Len()}
	if n := p.own; n != nil {
		line.lead = lead{e, n.indentUnder(parent.lead), n.marker}
		w.text(line.lead, n.box+n.text, n.eol)
		return line
	}
	line.lead = e.leadUnder(parent.lead, above)
	eol, _ := e.merged(func(n *node) (string, bool) { return n.eol, true })
	if wording, ok := e.wording(); ok {
		w.text(line.lead, wording, eol)
	} else {
		w.marked(e.some().kind, func(s side) { w.text(line.lead, e[s].box+e[s].text, eol) })
	}
	n := e.some()
	if n.shape() == item && !n.isBlank() {
		box, _ := e.merged(func(n *node) (string, bool) { return n.box, true })
		w.intended[line.offset] = shape{parent.offset, box != ""}
	}
	if n.kind != item {
		line.offset = -1
	}
	return line
}

func (w *writer) conflict(p *piece, parent holder) {
	first := p.conflict[ours]
	if len(first) == 0 {
		first = p.conflict[theirs]
	}
	w.gap(first[0].entry)
	w.marked(first[0].own.kind, func(s side) {
		w.gapDone = true
		w.pieces(p.conflict[s], parent)
		w.gapDone = false
	})
}

// marked writes what each side has between git's conflict markers.
func (w *writer) marked(k kind, writeSide func(side)) {
	if k == item {
		w.result.TaskConflicts++
	} else {
		w.result.ProseConflicts++
	}
	w.out.WriteString(w.markerLine("<", " ours"))
	writeSide(ours)
	w.out.WriteString(w.markerLine("=", ""))
	writeSide(theirs)
	w.out.WriteString(w.markerLine(">", " theirs"))
}

func (w *writer) markerLine(sign, label string) string {
	return strings.Repeat(sign, w.markerSize) + label + w.eol
}

func (w *writer) gap(next *entry) {
	if !w.gapDone {
		w.out.WriteString(w.convert(gapBetween(w.last, next, w.eol)))
	}
	w.last, w.gapDone = next, false
}

func (w *writer) text(start lead, text, eol string) {
	w.out.WriteString(w.convert(start.indent + start.marker + text + eol))
}

func (w *writer) convert(lines string) string {
	if !w.converted {
		return lines
	}
	return strings.ReplaceAll(strings.ReplaceAll(lines, "\r\n", "\n"), "\n", w.eol)
}

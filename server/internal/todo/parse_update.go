package todo

import (
	"bytes"

	"ticklist/server/internal/mdtext"
)

// window is the part of a document that a reparse read again, as offsets before the change.
type window struct{ from, to int }

// reparse reads src, which is d's text with the bytes from..to replaced. It
// parses from the anchor above the change to the first one below it that is
// still an anchor, and takes everything else over from d.
func (d *Doc) reparse(src []byte, from, to int) (*Doc, window, error) {
	growth := len(src) - len(d.src)
	first, found := d.anchorBefore(mdtext.LineStart(d.src, from))
	// Front matter and %% blocks depend on a closing line that may be anywhere below.
	if mdtext.BodyStart(src) != d.body || touchesComment(d.src, from, to) || touchesComment(src, from, to+growth) || from < d.body {
		next, err := d.setting.Parse(src)
		return next, window{0, len(d.src) + 1}, err
	}
	if !found {
		first = anchor{position: position{int32(d.body), int32(mdtext.LineNumber(src, d.body))}}
	}
	for reach := to + 1; ; {
		last, bounded := d.anchorFrom(reach)
		end := len(src)
		if bounded {
			end = mdtext.LineEnd(src, last.offset()+growth)
		}
		if err := checkText(src, first.offset(), end); err != nil {
			return nil, window{}, err
		}
		middle, err := scan(src, first.offset(), end, int(first.line))
		if err != nil {
			return nil, window{}, err
		}
		next := &Doc{src: src, body: d.body, setting: d.setting}
		if !bounded {
			next.structure = splice(d.before(first.offset()), middle, structure{}, position{})
			next.rejoin(first)
			next, err = next.withinLimits()
			return next, window{first.offset(), len(d.src) + 1}, err
		}
		if moved, ok := middle.anchorFrom(last.offset() + growth); ok {
			by := position{moved.start - last.start, moved.line - last.line}
			next.structure = splice(d.before(first.offset()), middle.before(moved.offset()), d.from(last.offset()), by)
			next.rejoin(first)
			next.rejoin(moved)
			next, err = next.withinLimits()
			return next, window{first.offset(), last.offset()}, err
		}
		reach = 2*last.offset() - first.offset() + 1
	}
}

func touchesComment(src []byte, from, to int) bool {
	return bytes.Contains(src[mdtext.LineStart(src, from):mdtext.LineEnd(src, to)], []byte(mdtext.CommentFence))
}

package buffer

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ticklist/server/internal/mdtext"
)

// plain removes what an editor hides or evens out when it loads a file: the BOM and the kinds of line end.
func plain(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte(mdtext.BOM))
	if !bytes.Contains(text, []byte("\r")) {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// styledAs gives a plain text the BOM and the line ends of another.
func styledAs(model, text []byte) []byte {
	if bytes.Contains(model, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(model, []byte(mdtext.BOM)) {
		text = append([]byte(mdtext.BOM), text...)
	}
	return text
}

var seed = maphash.MakeSeed()

func sumOf(text []byte) uint64 { return maphash.Bytes(seed, plain(text)) }

// shift gives where an offset is after an edit. One that the edit touches goes to its end, as a cursor does.
func shift(offset int, e Edit) int {
	if offset < e.Start {
		return offset
	}
	return max(offset, e.End) + e.Growth()
}

// difference gives the smallest edits, at most one a line, that make now of old, which starts at offset.
func difference(old, now string, offset int) []Edit {
	// Most changes are to a few lines of many.
	same := strings.LastIndexByte(old[:mdtext.CommonPrefix([]byte(old), []byte(now))], '\n') + 1
	old, now, offset = old[same:], now[same:], offset+same
	_, below, _ := strings.Cut(old[len(old)-mdtext.CommonSuffix([]byte(old), []byte(now)):], "\n")
	old, now = strings.TrimSuffix(old, below), strings.TrimSuffix(now, below)
	was, is := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(now))
	var edits []Edit
	replace := func(from, to []string) {
		removed, added := strings.Join(from, ""), strings.Join(to, "")
		if edit := mdtext.Narrow([]byte(removed), Edit{End: len(removed), Text: added}); removed != added {
			edits = append(edits, Edit{Start: offset + edit.Start, End: offset + edit.End, Text: edit.Text})
		}
		offset += len(removed)
	}
	done := 0
	for _, hunk := range lcs.DiffLines(was, is) {
		for ; done < hunk.Start; done++ {
			offset += len(was[done])
		}
		from, to := was[hunk.Start:hunk.End], is[hunk.ReplStart:hunk.ReplEnd]
		for len(from) == len(to) && len(from) > 1 {
			replace(from[:1], to[:1])
			from, to = from[1:], to[1:]
		}
		replace(from, to)
		done = hunk.End
	}
	return edits
}

// lineAround gives the bounds of the line that holds an offset, without its end.
func lineAround(text string, at int) (start, end int) {
	start, end = strings.LastIndexByte(text[:at], '\n')+1, len(text)
	if rest := strings.IndexAny(text[at:], "\r\n"); rest >= 0 {
		end = at + rest
	}
	return start, end
}

const blanks = " \t"

func isBlank(line string) bool { return strings.Trim(line, blanks) == "" }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, blanks)) }

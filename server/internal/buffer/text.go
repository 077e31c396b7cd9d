package buffer

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const bom = "\ufeff"

// plain removes what an editor hides or evens out when it loads a file: the BOM and the kinds of line end.
func plain(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte(bom))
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
	if bytes.HasPrefix(model, []byte(bom)) {
		text = append([]byte(bom), text...)
	}
	return text
}

var seed = maphash.MakeSeed()

func sumOf(text []byte) uint64 { return maphash.Bytes(seed, plain(text)) }

// applied returns new bytes, as parsed documents keep the old ones. It fails for edits that overlap or leave the text.
func applied(text []byte, edits ...Edit) ([]byte, bool) {
	result, end := make([]byte, 0, len(text)), 0
	for _, edit := range edits {
		if edit.Start < end || edit.End < edit.Start || edit.End > len(text) {
			return nil, false
		}
		result, end = append(append(result, text[end:edit.Start]...), edit.Text...), edit.End
	}
	return append(result, text[end:]...), true
}

// shift gives where an offset is after an edit. One that the edit touches goes to its end, as a cursor does.
func (e Edit) shift(offset int) int {
	if offset < e.Start {
		return offset
	}
	return max(offset, e.End) + len(e.Text) - (e.End - e.Start)
}

// difference gives the smallest edits, at most one a line, that make now of old, which starts at offset.
func difference(old, now string, offset int) []Edit {
	was, is := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(now))
	var edits []Edit
	replace := func(from, to []string) {
		removed, added := strings.Join(from, ""), strings.Join(to, "")
		tail := commonSuffix(removed, added)
		head := commonPrefix(removed[:len(removed)-tail], added[:len(added)-tail])
		if removed != added {
			edits = append(edits, Edit{offset + head, offset + len(removed) - tail, added[head : len(added)-tail]})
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

// commonPrefix and commonSuffix split neither a character nor a CRLF.
func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for splits(a, n) || splits(b, n) {
		n--
	}
	return n
}

func commonSuffix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for splits(a, len(a)-n) || splits(b, len(b)-n) {
		n--
	}
	return n
}

func splits(text string, at int) bool {
	return 0 < at && at < len(text) && (!utf8.RuneStart(text[at]) || text[at-1:at+1] == "\r\n")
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

package mdtext

import (
	"bytes"
	"math"
	"unicode/utf8"
)

// Edit replaces the bytes Start..End with Text. A list of edits is sorted, and they do not overlap.
type Edit struct {
	Start, End int
	Text       string
}

func (e Edit) Growth() int { return len(e.Text) - (e.End - e.Start) }

// ApplyEdits gives the edited copy of src, or false if the edits are out of order or out of range.
func ApplyEdits(src []byte, edits []Edit) ([]byte, bool) {
	size, end := len(src), 0
	for _, e := range edits {
		if e.Start < end || e.End < e.Start || e.End > len(src) {
			return nil, false
		}
		size, end = size+e.Growth(), e.End
	}
	result, end := make([]byte, 0, size), 0
	for _, e := range edits {
		result = append(append(result, src[end:e.Start]...), e.Text...)
		end = e.End
	}
	return append(result, src[end:]...), true
}

// Narrow shrinks an edit to the characters that really change.
func Narrow(src []byte, e Edit) Edit {
	old, text := src[e.Start:e.End], []byte(e.Text)
	head := CommonPrefix(old, text)
	for head > 0 && (splits(old, head) || splits(text, head)) {
		head--
	}
	tail := CommonSuffix(old[head:], text[head:])
	for tail > 0 && (splits(old, len(old)-tail) || splits(text, len(text)-tail)) {
		tail--
	}
	return Edit{e.Start + head, e.End - tail, e.Text[head : len(text)-tail]}
}

// splits reports whether an offset is inside a character or a CRLF.
func splits(text []byte, at int) bool {
	return at > 0 && at < len(text) && (!utf8.RuneStart(text[at]) || text[at-1] == '\r' && text[at] == '\n')
}

// Compose gives edits to the original text that do what earlier and then later do. result is the text after both.
func Compose(earlier, later []Edit, result []byte) []Edit {
	if len(earlier) == 0 {
		return later
	}
	var edits []Edit
	// Work in the offsets of the text between the two steps, merging the ranges that touch.
	grownBefore, grownAfter := 0, 0
	for len(earlier)+len(later) > 0 {
		start := math.MaxInt
		if len(later) > 0 {
			start = later[0].Start
		}
		if len(earlier) > 0 {
			start = min(start, earlier[0].Start+grownBefore)
		}
		original, final, end := start-grownBefore, start+grownAfter, start
		for touching := true; touching; {
			switch {
			case len(earlier) > 0 && earlier[0].Start+grownBefore <= end:
				grownBefore += earlier[0].Growth()
				end, earlier = max(end, earlier[0].End+grownBefore), earlier[1:]
			case len(later) > 0 && later[0].Start <= end:
				grownAfter += later[0].Growth()
				end, later = max(end, later[0].End), later[1:]
			default:
				touching = false
			}
		}
		edits = append(edits, Edit{original, end - grownBefore, string(result[final : end+grownAfter])})
	}
	return edits
}

// compareBlock lets bytes.Equal, which is vectorised, do most of a comparison.
const compareBlock = 1024

func CommonPrefix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for n+compareBlock <= limit && bytes.Equal(a[n:n+compareBlock], b[n:n+compareBlock]) {
		n += compareBlock
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func CommonSuffix(a, b []byte) int {
	i, j := len(a), len(b)
	for min(i, j) >= compareBlock && bytes.Equal(a[i-compareBlock:i], b[j-compareBlock:j]) {
		i, j = i-compareBlock, j-compareBlock
	}
	for min(i, j) > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	return len(a) - i
}

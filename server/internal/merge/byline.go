package merge

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
)

// Misplaces reports whether merged, the clean result of a merge by line, has a
// task that is not as the two sides left it. Such a merge knows nothing of
// parents or namesakes, and can cut a block in two.
func Misplaces(baseData, ourData, theirData, merged []byte, options Options) bool {
	const result = theirs + 1
	copies := map[uint64][result + 1]int32{}
	seed := maphash.MakeSeed()
	for s, data := range [][]byte{baseData, ourData, theirData, merged} {
		doc, err := options.parse(bytes.ToValidUTF8(data, []byte("?")))
		if err != nil {
			return false // it is no list
		}
		places := make([]uint64, doc.Len())
		for task := range doc.Tasks() {
			var within uint64
			if parent, ok := task.Whole(); ok {
				within = places[parent.Index()]
			} else if section, ok := task.Section(); ok {
				within = maphash.String(seed, section.Title())
			}
			places[task.Index()] = maphash.Comparable(seed, [2]any{within, task.Words()})
			fact := maphash.Comparable(seed, [4]any{within, task.Mark(), task.Text(), task.Notes()})
			counts := copies[fact]
			counts[s]++
			copies[fact] = counts
		}
	}
	for _, c := range copies {
		want, ok := pick(c[base], c[ours], c[theirs])
		if !ok {
			want = c[ours] + c[theirs] - c[base]
		}
		if options.Favor != Neither {
			want = min(c[result], c[ours]+c[theirs]) // either side's change may have given way
		}
		if c[result] != want {
			return true
		}
	}
	return false
}

// OneConflict marks all from the first line in which the versions differ to the last.
// It favours no side, as that would drop the other's changes to any number of tasks.
func OneConflict(baseData, ourData, theirData []byte, options Options) Result {
	options.Favor = Neither
	var lines [3][]string
	for s, data := range [][]byte{baseData, ourData, theirData} {
		text := string(data)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += lastEOL(text)
		}
		lines[s] = slices.Collect(strings.Lines(text))
	}
	agree := func(at func(length int) int) bool {
		line := func(s side) string { return lines[s][at(len(lines[s]))] }
		return line(base) == line(ours) && line(base) == line(theirs)
	}
	start, end, shortest := 0, 0, min(len(lines[base]), len(lines[ours]), len(lines[theirs]))
	for start < shortest && agree(func(int) int { return start }) {
		start++
	}
	for start+end < shortest && agree(func(length int) int { return length - 1 - end }) {
		end++
	}
	w := &writer{out: new(bytes.Buffer), Options: options, eol: lastEOL(string(ourData))}
	w.out.Grow(len(baseData) + len(ourData) + len(theirData) + bytes.MinRead)
	w.out.WriteString(strings.Join(lines[ours][:start], ""))
	w.settle(item, func(w *writer, s side) { w.out.WriteString(strings.Join(lines[s][start:len(lines[s])-end], "")) })
	w.out.WriteString(strings.Join(lines[ours][len(lines[ours])-end:], ""))
	w.result.Data = w.out.Bytes()
	return w.result
}

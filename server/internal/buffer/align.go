package buffer

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A line is cut into the parts that change independently: a tick, a renumbering and typing never clash.
type line struct{ lead, box, body string }

func (l line) String() string { return l.lead + l.box + l.body }

func (l line) blank() bool { return l.box == "" && l.body == "" && strings.Trim(l.lead, " \t>") == "" }

func (l line) indent() int { return len(l.lead) - len(strings.TrimLeft(l.lead, " \t>")) }

func cutLines(text string) []line {
	var lines []line
	for whole := range strings.Lines(text) {
		whole = strings.TrimSuffix(whole, "\n")
		rest := strings.TrimLeft(whole, " \t>-*+0123456789.)")
		box := 0
		if inner, ok := strings.CutPrefix(rest, "["); ok {
			if _, size := utf8.DecodeRuneInString(inner); strings.HasPrefix(inner[size:], "] ") {
				box = size + len("[] ")
			}
		}
		lines = append(lines, line{whole[:len(whole)-len(rest)], rest[:box], rest[box:]})
	}
	return lines
}

const none = -1

// A side is one descendant of the base text, with what became of each base line in it.
type side struct {
	lines  []line
	place  []int // for each base line, its index here, or none
	origin []int // for each line here, its index in the base, or none
	hunks  []lcs.Diff
}

func align(base, lines []line) *side {
	s := &side{
		lines:  lines,
		place:  slices.Repeat([]int{none}, len(base)),
		origin: slices.Repeat([]int{none}, len(lines)),
		hunks:  lcs.DiffLines(bodies(base), bodies(lines)),
	}
	from, to := 0, 0
	for _, hunk := range append(s.hunks, lcs.Diff{Start: len(base)}) {
		for ; from < hunk.Start; from, to = from+1, to+1 {
			s.pair(from, to)
		}
		from, to = hunk.End, hunk.ReplEnd
	}
	return s
}

func bodies(lines []line) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = l.body
	}
	return keys
}

func (s *side) pair(inBase, here int) { s.place[inBase], s.origin[here] = here, inBase }

// added indexes the lines that the base does not have by their bodies. Each can be taken once.
func (s *side) added() (take func(line) int) {
	index := map[string][]int{}
	for i, l := range s.lines {
		if s.origin[i] == none && l.body != "" {
			index[l.body] = append(index[l.body], i)
		}
	}
	return func(l line) int {
		twins := index[l.body]
		if len(twins) == 0 {
			return none
		}
		index[l.body] = twins[1:]
		return twins[0]
	}
}

// pairMoved finds the base lines that stand elsewhere now.
func (s *side) pairMoved(base []line) {
	take := s.added()
	for from, l := range base {
		if s.place[from] != none {
			continue
		}
		if to := take(l); to != none {
			s.pair(from, to)
		}
	}
}

// pairReworded finds the base lines that were edited where they stand.
func (s *side) pairReworded(base []line, taken func(int) bool) {
	const lookAhead = 100 // keeps a rewritten file from costing its length squared
	for _, hunk := range s.hunks {
		next := hunk.ReplStart
		for from := hunk.Start; from < hunk.End; from++ {
			best, most := none, 0
			for to := next; to < min(hunk.ReplEnd, next+lookAhead) && s.place[from] == none; to++ {
				old, now := base[from].body, s.lines[to].body
				prefix, suffix := commonEnds(old, now)
				if kept := prefix + suffix; s.origin[to] == none && !taken(to) && kept > most && 2*kept >= len(old) {
					best, most = to, kept
				}
			}
			if best != none {
				s.pair(from, best)
				next = best + 1
			}
		}
	}
}

// commonEnds measures the whole characters that a and b begin and end with. The two never overlap.
func commonEnds(a, b string) (prefix, suffix int) {
	limit := min(len(a), len(b))
	for prefix < limit && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix > 0 && prefix < len(a) && !utf8.RuneStart(a[prefix]) {
		prefix--
	}
	for suffix < limit-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	for suffix > 0 && !utf8.RuneStart(a[len(a)-suffix]) {
		suffix--
	}
	return prefix, suffix
}

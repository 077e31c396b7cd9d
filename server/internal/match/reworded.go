package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticklist/server/internal/todo"
)

// comparisonLimit keeps the search for rewordings linear in the size of the list.
const comparisonLimit = 1024

// pairReworded pairs what went from one place with what came in its stead, on evidence.
func (m *matcher) pairReworded(was, now *node) {
	// One neighbour may have moved away, so either will do.
	for _, neighbour := range []func(place) *node{func(p place) *node { return p.above }, func(p place) *node { return p.below }} {
		f := familyOf(was, now)
		// What has a namesake to spare in the other version may have moved.
		gone := slices.DeleteFunc(f.gone, func(n *node) bool { return n.name.copies[later] >= n.name.copies[earlier] })
		fresh := slices.DeleteFunc(f.fresh, func(n *node) bool { return n.name.copies[earlier] >= n.name.copies[later] })
		for before, after := range groups(gone, fresh, func(n *node) *node { return neighbour(f.places[n]) }) {
			if len(before)*len(after) <= comparisonLimit {
				m.pairOnEvidence(before, after)
			} else if len(before) == len(after) {
				for i := range before {
					m.pairOnEvidence(before[i:i+1], after[i:i+1])
				}
			}
		}
	}
}

// pairOnEvidence links those for which the evidence points to one partner only, seen from both sides.
func (m *matcher) pairOnEvidence(before, after []*node) {
	var candidates [][2]*node
	claims := map[*node]int{}
	newWords := make([][]string, len(after))
	for i, now := range after {
		newWords[i] = split(now.name.words)
	}
	for _, was := range before {
		oldWords, heir := split(was.name.words), heirOf(was)
		for i, now := range after {
			if was.isTask() != now.isTask() || was.label != "" && now.label != "" {
				continue
			}
			if keepsAll(oldWords, newWords[i]) || heir == now && was.done == now.done || m.keepsNotes(was, now) || keepsKids(was, now) {
				candidates = append(candidates, [2]*node{was, now})
				claims[was]++
				claims[now]++
			}
		}
	}
	for _, c := range candidates {
		if claims[c[earlier]] == 1 && claims[c[later]] == 1 {
			link(c[earlier], c[later])
		}
	}
}

// heirOf is the section that holds most of the tasks that were directly in a section, or nil.
func heirOf(section *node) *node {
	if section.isTask() {
		return nil
	}
	votes, total := map[*node]int{}, 0
	for kid := range section.kids() {
		if kid.partner != nil && kid.isTask() {
			votes[kid.partner.parent]++
			total++
		}
	}
	for heir, count := range votes {
		if 2*count > total {
			return heir
		}
	}
	return nil
}

// keepsNotes reports whether now has the notes of was, and no other task had them.
func (m *matcher) keepsNotes(was, now *node) bool {
	notes := was.notes()
	if notes == "" || !keepsAll(strings.Split(notes, "\n"), strings.Split(now.notes(), "\n")) {
		return false
	}
	if m.noteCopies == nil {
		m.noteCopies = map[string]int{}
		for t := range m.before.doc.Tasks() {
			m.noteCopies[t.Notes()]++
		}
	}
	return m.noteCopies[notes] == 1
}

// keepsKids reports whether now has the kids of was. Those with namesakes prove nothing,
// nor does a lone one that says no more than "Write tests", as any new task could have that.
func keepsKids(was, now *node) bool {
	evidence := 0
	for kid := range was.kids() {
		if kid.name.copies[later] == 0 {
			return false
		}
		if !kid.name.unique() {
			continue
		}
		kept := kid.name.last[later]
		if kept.parent != now {
			return false
		}
		evidence++
		if content := kid.content(); content != "" && content == kept.content() || kid.closed() && kept.closed() {
			evidence++
		}
	}
	return evidence > 1
}

// keepsAll reports whether there is something in old, and all of it is in now, in order.
func keepsAll(old, now []string) bool {
	for _, part := range old {
		at := slices.Index(now, part)
		if at < 0 {
			return false
		}
		now = now[at+1:]
	}
	return len(old) > 0
}

// split cuts a text into words. In scripts that have no spaces, each character is one.
// A text that is longer than any that can be written has none, and so is no evidence.
func split(text string) (words []string) {
	if len(text) > todo.MaxTextBytes {
		return nil
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }) {
		start := 0
		for at, r := range word {
			if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				end := at + utf8.RuneLen(r)
				words, start = append(words, word[start:at], word[at:end]), end
			}
		}
		words = append(words, word[start:])
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

package merge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ticklist/server/internal/todo"
)

const (
	// alike is the share of common words that shows a rewording by itself.
	alike = 0.5
	// comparisonLimit keeps the search for rewordings linear in the file's size.
	comparisonLimit = 1024
)

// matchRenames finds the reworded kids of a parent: those that hold the same
// lines, or stand in the same place, as one that has gone.
func (m *matcher) matchRenames(was, now *node) {
	gone := func(n *node) bool {
		return isNamed(n) && n.entry[m.side] == nil && (!n.isTask || m.surplus[nameOf(n)] < 0)
	}
	fresh := func(n *node) bool {
		return isNamed(n) && n.entry[base] == nil && (!n.isTask || m.surplus[nameOf(n)] > 0)
	}
	if !slices.ContainsFunc(was.kids, gone) {
		return
	}
	for _, n := range filter(now.kids, fresh) {
		if old := formerParent(n.kids); old != nil && old.parent == was && old.kind == n.kind && gone(old) {
			link(old, n)
		}
	}
	markStaying(now)
	stays := func(n *node) bool { return n.stays }
	for before, after := range stretches(was, now, stays) {
		for _, k := range []kind{heading, item} {
			matchByPlace(
				filter(before, func(n *node) bool { return n.kind == k && gone(n) }),
				filter(after, func(n *node) bool { return n.kind == k && fresh(n) }))
		}
	}
}

// formerParent returns where most of the known lines among kids stood in base.
func formerParent(kids []*node) *node {
	votes := map[*node]int{}
	var best *node
	for _, n := range kids {
		if was := n.entry[base]; was != nil {
			if votes[was.parent]++; votes[was.parent] > votes[best] {
				best = was.parent
			}
		}
	}
	return best
}

// matchByPlace pairs what went from one place with what came in its stead.
func matchByPlace(gone, fresh []*node) {
	if len(gone) == 0 || len(fresh) == 0 {
		return
	}
	to := fresh[0].side
	if len(gone)*len(fresh) <= comparisonLimit {
		matchAlike(gone, fresh)
	}
	gone = filter(gone, func(n *node) bool { return n.entry[to] == nil })
	fresh = filter(fresh, func(n *node) bool { return n.entry[base] == nil })
	if len(gone) != len(fresh) {
		return
	}
	for i, n := range fresh {
		before, after := words(gone[i].key), words(n.key)
		reworded := rewords(before, after)
		held, kept := keptKids(gone[i], n)
		if !reworded && held && !kept {
			continue
		}
		// Additions land at the end of a list, so there a new text in an old
		// place proves little. Nor does it where several lines were replaced, or no word is left.
		amongAdditions := n.endsList() || n.sibling(1)[base] == nil
		n.doubtful = !reworded && !kept && (amongAdditions || len(fresh) > 1 || common(before, after) == 0)
		link(gone[i], n)
	}
}

// rewords reports whether two texts share half their words, or one only adds to the other.
func rewords(a, b map[string]bool) bool {
	return likeness(a, b) >= alike || (len(a) > 0 && len(b) > 0 && common(a, b) == min(len(a), len(b)))
}

// keptKids reports whether was held tasks or notes, and whether now holds any of them.
func keptKids(was, now *node) (held, kept bool) {
	keys := map[string]bool{}
	for _, kid := range was.kids {
		if kid.shape() == item {
			keys[kid.key] = true
		}
	}
	return len(keys) > 0, slices.ContainsFunc(now.kids, func(kid *node) bool { return keys[kid.key] })
}

func matchAlike(gone, fresh []*node) {
	type candidate struct {
		was, now *node
		score    float64
	}
	freshWords := make([]map[string]bool, len(fresh))
	for i, n := range fresh {
		freshWords[i] = words(n.key)
	}
	var candidates []candidate
	for _, was := range gone {
		oldWords := words(was.key)
		for i, now := range fresh {
			if score := likeness(oldWords, freshWords[i]); score >= alike {
				candidates = append(candidates, candidate{was, now, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if c.was.entry[c.now.side] == nil && c.now.entry[base] == nil {
			link(c.was, c.now)
		}
	}
}

func words(text string) map[string]bool {
	text, _ = todo.CutFields(text) // unrelated tasks share tags and priorities
	set := map[string]bool{}
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		set[word] = true
	}
	return set
}

// likeness runs from 0, for no word in common, to 1, for the same words.
func likeness(a, b map[string]bool) float64 {
	return 2 * float64(common(a, b)) / float64(max(1, len(a)+len(b)))
}

func common(a, b map[string]bool) int {
	count := 0
	for word := range a {
		if b[word] {
			count++
		}
	}
	return count
}

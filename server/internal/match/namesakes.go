package match

import (
	"iter"
	"slices"
)

// place is where a node stands among its siblings: between two that both versions have there.
// It names them by their nodes in the later version, and nil is an end of the list.
type place struct{ above, below *node }

// family is the unpaired kids of one parent in both versions.
type family struct {
	gone, fresh []*node
	places      map[*node]place
}

func familyOf(was, now *node) family {
	f := family{places: map[*node]place{}}
	f.gone = f.unpairedKids(was, func(kid *node) *node { return kid.partner })
	f.fresh = f.unpairedKids(now, func(kid *node) *node { return kid })
	return f
}

func (f family) unpairedKids(parent *node, inLater func(*node) *node) (kids []*node) {
	var above *node
	placed := 0
	settle := func(below *node) {
		for _, kid := range kids[placed:] {
			f.places[kid] = place{above, below}
		}
		above, placed = below, len(kids)
	}
	for kid := range parent.kids() {
		if kid.partner == nil {
			kids = append(kids, kid)
		} else if kid.partner.parent == parent.partner {
			settle(inLater(kid))
		}
		if kid.next == nil || kid.next.isTask() != kid.isTask() {
			settle(nil)
		}
	}
	return kids
}

// pairNamesakes pairs the kids of one parent by name, and twins by whatever tells them apart.
func pairNamesakes(was, now *node) {
	type clue struct {
		name  *name
		text  string
		place place
	}
	f := familyOf(was, now)
	for before, after := range groups(f.gone, f.fresh, func(n *node) *name { return n.name }) {
		if len(before) == 1 && len(after) == 1 && !after[0].mayBeAddedAgain() {
			link(before[0], after[0])
		}
	}

	for _, mark := range []func(*node) string{(*node).belongings, (*node).allFields} {
		f = familyOf(was, now)
		pairSingles(f.gone, f.fresh, func(n *node) clue {
			if text := mark(n); text != "" && !n.name.repeated() {
				return clue{name: n.name, text: text}
			}
			return clue{}
		})
	}

	f = familyOf(was, now)
	for before, after := range groups(f.gone, f.fresh, func(n *node) clue { return clue{name: n.name, place: f.places[n]} }) {
		pairInOrder(before, after)
	}
}

// pairInOrder pairs twins that stand in one place, where none can have come or gone.
func pairInOrder(before, after []*node) {
	switch {
	case len(after) > len(before) && (after[0].parent.done || alike(after)):
		after = after[:len(before)] // archiving appends, and among equals it does not matter which is new
	case len(after) < len(before) && !slices.ContainsFunc(after, (*node).closed):
		before = slices.DeleteFunc(before, (*node).closed) // the finished ones were cleared away
	}
	if len(before) != len(after) {
		return
	}
	for i, now := range after {
		was := before[i]
		switch {
		case !now.mayBeAddedAgain():
			link(was, now)
		case was.closed():
		case !now.nested() && now.name.archived[later] > now.name.archived[earlier]:
			was.doubted = true
		default:
			link(was, now)
		}
	}
}

// alike reports whether nothing at all tells some tasks apart.
func alike(twins []*node) bool {
	first := twins[0]
	return first.isTask() && !slices.ContainsFunc(twins, func(n *node) bool {
		return n.firstKid != nil || n.task().Mark() != first.task().Mark() || n.task().Text() != first.task().Text() || n.notes() != first.notes()
	})
}

// repeated reports whether the later version has gained both a copy and a finished copy,
// as when a recurring task is finished and added again.
func (n *name) repeated() bool {
	return n.copies[later] > n.copies[earlier] && n.closed[later] > n.closed[earlier]
}

// mayBeAddedAgain reports whether n is an open task whose finished namesake may be the old one.
func (n *node) mayBeAddedAgain() bool { return n.isLater && n.name.repeated() && !n.closed() }

// belongings is what a task holds. Where a twin has been added, it may have got the same subtasks, so only notes count.
func (n *node) belongings() string {
	if n.name.copies[later] > n.name.copies[earlier] {
		return n.notes()
	}
	return n.content()
}

// pairSingles links the nodes that have a key to themselves in both versions. The zero key is none.
func pairSingles[K comparable](gone, fresh []*node, key func(*node) K) {
	var none K
	for before, after := range groups(gone, fresh, key) {
		if len(before) == 1 && len(after) == 1 && key(before[0]) != none {
			link(before[0], after[0])
		}
	}
}

// groups yields, for each key that both lists have, the nodes with that key.
func groups[K comparable](gone, fresh []*node, key func(*node) K) iter.Seq2[[]*node, []*node] {
	return func(yield func(before, after []*node) bool) {
		if len(gone) == 0 || len(fresh) == 0 {
			return
		}
		at := make(map[K]int, len(gone))
		var all [][2][]*node
		for _, n := range gone {
			k := key(n)
			if _, known := at[k]; !known {
				at[k], all = len(all), append(all, [2][]*node{})
			}
			all[at[k]][earlier] = append(all[at[k]][earlier], n)
		}
		for _, n := range fresh {
			if i, known := at[key(n)]; known {
				all[i][later] = append(all[i][later], n)
			}
		}
		for _, group := range all {
			if len(group[later]) > 0 && !yield(group[earlier], group[later]) {
				return
			}
		}
	}
}

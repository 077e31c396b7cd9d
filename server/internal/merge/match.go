package merge

import (
	"github.com/aymanbagabas/go-udiff/lcs"

	"ticklist/server/internal/todo"
)

// name is what a heading or an item is known by, wherever it stands.
type name struct {
	kind kind
	key  string
}

func nameOf(n *node) name { return name{n.kind, n.key} }

// matcher finds the lines of base in one side.
type matcher struct {
	side    side
	surplus map[name]int // how many more of this name the side has than base
	visited map[*node]bool
}

func match(was, now *outline) {
	m := matcher{side: now.root.side, surplus: map[name]int{}, visited: map[*node]bool{}}
	link(was.root, now.root)
	link(was.last, now.last)

	before, after := was.landmarks(), now.landmarks()
	copies := map[name]int{}
	for _, n := range before {
		m.surplus[nameOf(n)]--
		copies[nameOf(n)]++
	}
	for _, n := range after {
		m.surplus[nameOf(n)]++
	}
	unique := filter(before, func(n *node) bool { return copies[nameOf(n)] == 1 })
	pair(unique, after, nameOf, evenly)
	m.matchRecurring(before, after)
	m.matchKids(now)

	// Twins still unmatched have moved to another parent.
	pair(before, after, nameOf, greedily)
	m.matchKids(now)

	for n := now.root; n != nil; n = n.next {
		markStaying(n)
	}
	doubtRepeats(after)
}

// doubtRepeats marks an open task that may be a new one, where the side also has a finished copy that base lacks.
func doubtRepeats(tasks []*node) {
	finished := map[name]*node{}
	for _, n := range tasks {
		inNewTask := n.parent.kind == item && n.parent.entry[base] == nil
		if n.status == todo.Done && n.entry[base] == nil && !inNewTask {
			finished[nameOf(n)] = n
		}
	}
	for _, n := range tasks {
		if twin := finished[nameOf(n)]; twin != nil && n.status != todo.Done && n.entry[base] != nil {
			n.doubtful = n.doubtful || n.endsList() || !n.stays || n.parent == twin.parent
		}
	}
}

// matchRecurring follows a task that was archived and added again, which by its place would seem to have stayed.
func (m *matcher) matchRecurring(before, after []*node) {
	recurs := func(n *node) bool { return n.isTask && n.parent.kind != item && m.surplus[nameOf(n)] > 0 }
	var current, archived []*node
	filed := map[name]int{}
	for _, n := range filter(before, recurs) {
		if n.filed {
			filed[nameOf(n)]++
		} else {
			current = append(current, n)
		}
	}
	// Archiving appends, so the copies past those of base are the new ones.
	for _, n := range filter(after, recurs) {
		if n.filed {
			if filed[nameOf(n)]--; filed[nameOf(n)] < 0 {
				archived = append(archived, n)
			}
		}
	}
	pair(current, archived, nameOf, evenly)
}

// matchKids works downward, so that a parent found by its place leads to its kids.
func (m *matcher) matchKids(now *outline) {
	for n := now.root; n != nil; n = n.next {
		was := n.entry[base]
		if was == nil || len(was.kids) == 0 || len(n.kids) == 0 || m.visited[n] {
			continue
		}
		m.visited[n] = true
		matchTwins(filter(was.kids, isNamed), filter(n.kids, isNamed))
		matchProse(filter(was.kids, isProse), filter(n.kids, isProse))
		m.matchRenames(was, n)
	}
}

// matchTwins tells siblings of one name apart, by the best evidence first.
func matchTwins(before, after []*node) {
	type evidence struct {
		name
		first, second string
	}
	by := func(clues func(*node) (string, string), how pairing) {
		pair(before, after, func(n *node) evidence {
			first, second := clues(n)
			return evidence{nameOf(n), first, second}
		}, how)
	}
	by(func(n *node) (string, string) { return n.text, keyAt(n.kids, 0) }, evenly)
	by(func(n *node) (string, string) { return n.text, "" }, evenly)
	pair(before, after, nameOf, evenly)
	by(func(n *node) (string, string) { return n.box, "" }, evenly)
	by(func(n *node) (string, string) { return n.box, keyAt(n.parent.kids, n.index-1) }, evenly)
	by(func(n *node) (string, string) { return "", keyAt(n.parent.kids, n.index-1) }, evenly)
	by(func(n *node) (string, string) { return "", keyAt(n.parent.kids, n.index+1) }, evenly)
	by(func(n *node) (string, string) { return n.box, "" }, greedily)
	pair(before, after, nameOf, greedily)
}

func keyAt(nodes []*node, i int) string {
	if i < 0 || i >= len(nodes) {
		return ""
	}
	return nodes[i].key
}

func matchProse(before, after []*node) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	end := lcs.Diff{Start: len(before), End: len(before)}
	i, j := 0, 0
	for _, change := range append(lcs.DiffLines(texts(before), texts(after)), end) {
		for ; i < change.Start; i, j = i+1, j+1 {
			link(before[i], after[j])
		}
		i, j = change.End, change.ReplEnd
	}
}

// matchAdditions joins what both sides added under one parent, as after a
// cherry-pick. Under different parents, equal names are different tasks.
func matchAdditions(our, their *outline) {
	added := func(n *node) bool { return isNamed(n) && n.entry[base] == nil }
	for n := our.root; n != nil; n = n.next {
		if twin := n.entry[theirs]; twin != nil {
			pair(filter(n.kids, added), filter(twin.kids, added), nameOf, greedily)
		}
	}
}

type pairing bool

const (
	evenly   pairing = true  // only where both lists have as many with a signature
	greedily pairing = false // as many as there are
)

// pair links, in order, the still unmatched nodes that have equal signatures.
func pair[S comparable](before, after []*node, signature func(*node) S, how pairing) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	from, to := before[0].side, after[0].side
	after = filter(after, func(n *node) bool { return n.entry[from] == nil })
	if len(after) == 0 {
		return
	}
	groups := map[S][]*node{}
	for _, n := range before {
		if n.entry[to] == nil {
			groups[signature(n)] = append(groups[signature(n)], n)
		}
	}
	wanted := map[S]int{}
	for _, n := range after {
		wanted[signature(n)]++
	}
	for _, n := range after {
		s := signature(n)
		if group := groups[s]; len(group) > 0 && (how == greedily || len(group) == wanted[s]) {
			link(group[0], n)
			groups[s] = group[1:]
			wanted[s]--
		}
	}
}

// link records that n is another version of known.
func link(known, n *node) {
	n.entry = known.entry
	n.entry[n.side] = n
}

// landmarks lists the headings and tasks: the lines that are followed when they move.
func (o *outline) landmarks() []*node {
	var nodes []*node
	for n := o.root; n != nil; n = n.next {
		if n.isTask || n.kind == heading {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func isProse(n *node) bool { return n.kind == prose }
func isNamed(n *node) bool { return n.kind != prose }

func filter(nodes []*node, keep func(*node) bool) []*node {
	var kept []*node
	for _, n := range nodes {
		if keep(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

func texts(nodes []*node) []string {
	lines := make([]string, len(nodes))
	for i, n := range nodes {
		lines[i] = n.text
	}
	return lines
}

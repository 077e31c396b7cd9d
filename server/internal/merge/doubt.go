package merge

// namesakes counts, for one name, the tasks that match would not pair.
type namesakes struct {
	missing     [3]int // tasks of base that a side lacks
	missingBoth int
	added       [3]int // tasks of a side that base lacks
	joined      int    // of those, the ones that both sides have
	met         bool   // one of those came by itself, not in a new task
}

// hingesOnNamesakes reports whether the result depends on something that cannot be known. Where a side
// lacks one task and has gained its namesake, that may be a move, or a removal and an addition.
// The two come to the same, unless the other side has also removed the one or added the other.
func hingesOnNamesakes(versions [3]*outline) bool {
	byName := map[string]*namesakes{}
	for _, n := range filter(versions[base].tasks, func(n *node) bool { return n.entry[ours] == nil || n.entry[theirs] == nil }) {
		words := n.words()
		if byName[words] == nil {
			byName[words] = new(namesakes)
		}
		for _, s := range []side{ours, theirs} {
			if n.entry[s] == nil {
				byName[words].missing[s]++
			}
		}
		if n.entry[ours] == nil && n.entry[theirs] == nil {
			byName[words].missingBoth++
		}
	}
	for _, s := range []side{ours, theirs} {
		for _, n := range filter(versions[s].tasks, func(n *node) bool { return n.entry[base] == nil }) {
			if counts := byName[n.words()]; counts != nil {
				if counts.added[s]++; s == ours && n.entry[theirs] != nil {
					counts.joined++
					counts.met = counts.met || n.parent.kind != item || n.parent.entry[base] != nil
				}
			}
		}
	}
	for _, c := range byName {
		both := [3]int{ours: c.missingBoth, theirs: c.missingBoth}
		sameMoves := c.missing == both && c.added == both && c.joined == c.missingBoth
		if !sameMoves && (c.met || c.missingBoth > 0 && c.added != [3]int{}) {
			return true
		}
	}
	return false
}

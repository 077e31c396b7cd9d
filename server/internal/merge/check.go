package merge

import "ticklist/server/internal/todo"

// readsBack reports whether data is the list that was intended. Lines that were
// sound apart can hide or adopt each other once they stand together.
func (w *writer) readsBack(data []byte) bool {
	doc, err := todo.Parse(data)
	if err != nil {
		return false
	}
	result, err := readOutline(doc, base, w.typing)
	return err == nil && hasShapes(result, w.intended) && (len(w.result.missed) > 0 || !miscounts(result, w.versions))
}

func hasShapes(result *outline, intended map[int]shape) bool {
	found := 0
	for n := result.root; n != nil; n = n.next {
		if n.shape() != item || n.isBlank() {
			continue
		}
		read := shape{-1, n.box != "", n.isTask()}
		if n.parent.kind == item {
			read.parent = int(n.parent.offset)
		}
		if want, ok := intended[int(n.offset)]; !ok || read != want {
			return false
		}
		found++
	}
	return found == len(intended)
}

// miscounts catches a note or a namesake that both sides moved. Those are not followed,
// so two copies of one look like two new lines, and two that meet look like one.
func miscounts(result *outline, versions [3]*outline) bool {
	const merged = theirs + 1
	copies := map[string][merged + 1]int{}
	for s, version := range append(versions[:], result) {
		for n := version.root; n != nil; n = n.next {
			title := n.title()
			if counts, inBase := copies[title]; title != "" && (inBase || side(s) == base) {
				counts[s]++
				copies[title] = counts
			}
		}
	}
	for _, c := range copies {
		sum := c[ours] + c[theirs] - c[base]
		if c[merged] > max(c[ours], c[theirs], sum) || c[merged] < min(c[ours], c[theirs], sum) {
			return true
		}
	}
	return false
}

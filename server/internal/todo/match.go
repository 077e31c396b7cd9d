package todo

// Match gives, for each task of before, its index in after, or -1 where it was
// removed or renamed. Twins pair up by their surroundings, and then in order.
func Match(before, after *Doc) []int {
	matched := make([]int, before.Len())
	for i := range matched {
		matched[i] = -1
	}
	taken := make([]bool, after.Len())
	type likeness struct {
		key   uint32
		place uint64
		text  string
	}
	pair := func(describe func(Task) likeness) {
		waiting := map[likeness][]int{}
		for t := range after.Tasks() {
			if !taken[t.index] {
				like := describe(t)
				waiting[like] = append(waiting[like], t.index)
			}
		}
		for t := range before.Tasks() {
			if matched[t.index] >= 0 {
				continue
			}
			like := describe(t)
			// Different titles can share a key.
			if queue := waiting[like]; len(queue) > 0 && sameKey(t, after.Task(queue[0])) {
				matched[t.index], taken[queue[0]], waiting[like] = queue[0], true, queue[1:]
			}
		}
	}
	pair(func(t Task) likeness { return likeness{key: t.item().key, place: t.surroundings()} })
	pair(func(t Task) likeness { return likeness{text: t.Key()} })
	return matched
}

func sameKey(a, b Task) bool { return a.text() == b.text() || a.Key() == b.Key() }

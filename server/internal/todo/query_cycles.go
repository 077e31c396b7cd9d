package todo

import (
	"slices"
	"strconv"
	"strings"

	"ticklist/server/internal/mdtext"
)

// waits is the graph of what waits for what. A task is two nodes, its start
// and its finish, because a subtask waits for its parent's dependencies while
// the parent waits for the subtask. Each label is a node after those.
type waits struct {
	doc    *Doc
	labels []*labelled
}

func startOf(t Task) int  { return 2 * t.index }
func finishOf(t Task) int { return 2*t.index + 1 }

func (g waits) edges(node int) []int {
	var edges []int
	firstLabel := 2 * g.doc.Len()
	if node >= firstLabel {
		for _, t := range g.labels[node-firstLabel].tasks {
			edges = append(edges, finishOf(t))
		}
		return edges
	}
	t := g.doc.Task(node / 2)
	if node == finishOf(t) {
		edges = append(edges, startOf(t))
		for subtask := range t.Subtasks() {
			edges = append(edges, finishOf(subtask))
		}
		return edges
	}
	for _, label := range t.needs() {
		if group := g.doc.labelIndex()[mdtext.Fold(label)]; group != nil {
			edges = append(edges, firstLabel+group.number)
		}
	}
	if parent, ok := t.Parent(); ok {
		edges = append(edges, startOf(parent))
	}
	return edges
}

// cycle is a set of tasks that all wait for each other.
type cycle struct {
	graph waits
	nodes []int // sorted
}

// cycles finds the strongly connected parts of the graph, by Tarjan's method.
func (d *Doc) cycles() []cycle {
	needy := slices.Collect(d.flagged(hasNeeds))
	if len(needy) == 0 {
		return nil
	}
	graph := waits{d, make([]*labelled, len(d.labelIndex()))}
	for _, group := range d.labelIndex() {
		graph.labels[group.number] = group
	}
	size := 2*d.Len() + len(graph.labels)
	order := make([]int, size) // 0 before a visit, and past every order once the node's part is known
	var found []cycle
	var stack []int
	// A chain of dependencies can be far deeper than calls may nest within the memory limit.
	type visit struct {
		node, lowest, height int
		edges                []int // those not yet followed
	}
	visited := 0
	visits := []visit{{node: -1}}
	for _, t := range needy {
		visits[0].edges = append(visits[0].edges, startOf(t))
	}
	for len(visits) > 1 || len(visits[0].edges) > 0 {
		v := &visits[len(visits)-1]
		if len(v.edges) > 0 {
			next := v.edges[0]
			if v.edges = v.edges[1:]; order[next] != 0 {
				v.lowest = min(v.lowest, order[next])
				continue
			}
			visited++
			order[next] = visited
			visits, stack = append(visits, visit{next, visited, len(stack), graph.edges(next)}), append(stack, next)
			continue
		}
		if v.lowest == order[v.node] {
			part := stack[v.height:]
			for _, member := range part {
				order[member] = size + 1
			}
			if len(part) > 1 {
				found = append(found, cycle{graph, slices.Sorted(slices.Values(part))})
			}
			stack = stack[:v.height]
		}
		visits = visits[:len(visits)-1]
		outer := &visits[len(visits)-1]
		outer.lowest = min(outer.lowest, v.lowest)
	}
	return found
}

func (c cycle) has(node int) bool {
	_, found := slices.BinarySearch(c.nodes, node)
	return found
}

// members gives the tasks whose dependencies close the cycle.
func (c cycle) members() []Task {
	var tasks []Task
	for _, node := range c.nodes {
		if t := c.graph.doc.Task(node / 2); t.index < c.graph.doc.Len() && node == startOf(t) && t.is(hasNeeds) {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// path names the shortest way from a member round to itself.
func (c cycle) path(from Task) string {
	const shown = 12
	cameFrom := map[int]int{}
	home := startOf(from)
	for queue := []int{home}; len(queue) > 0; queue = queue[1:] {
		for _, next := range c.graph.edges(queue[0]) {
			if _, seen := cameFrom[next]; !seen && c.has(next) {
				cameFrom[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	var tasks []int
	for node := cameFrom[home]; node != home; node = cameFrom[node] {
		if node/2 < c.graph.doc.Len() {
			tasks = append(tasks, node/2)
		}
	}
	tasks = slices.Compact(append(tasks, from.index))
	slices.Reverse(tasks)
	if len(tasks) == 1 || tasks[len(tasks)-1] != from.index {
		tasks = append(tasks, from.index)
	}
	var names []string
	for i, index := range tasks {
		if i < shown || i == len(tasks)-1 {
			names = append(names, strconv.Quote(mdtext.Excerpt(c.graph.doc.Task(index).Title())))
		} else if i == shown {
			names = append(names, strconv.Itoa(len(tasks)-1-shown)+" more")
		}
	}
	return strings.Join(names, " → ")
}

// refuseNewCycle refuses a change that leaves more in dependency cycles than there was.
func refuseNewCycle(before, after *Doc, changed []Task) error {
	cycles := after.cycles()
	if len(cycles) == 0 || tangled(cycles) <= tangled(before.cycles()) {
		return nil
	}
	worst := cycles[0]
	from := worst.members()[0]
	for _, c := range cycles {
		if at := slices.IndexFunc(changed, func(t Task) bool { return c.has(startOf(t)) }); at >= 0 {
			worst, from = c, changed[at]
			break
		}
	}
	return Refuse("That would make a dependency cycle, in which each task waits for the next: %s. Drop one of these dependencies.", worst.path(from))
}

func tangled(cycles []cycle) int {
	n := 0
	for _, c := range cycles {
		n += len(c.nodes)
	}
	return n
}

package merge

import (
	"strings"

	"ticklist/server/internal/todo"
)

const byteOrderMark = "\uFEFF"

type kind int

const (
	edge    kind = iota // the start or the end of the file
	heading             // holds its section
	item                // a task or a bulleted note; holds its notes and subtasks
	prose               // any other line
)

// node is one line of one version. Its bytes are gap, indent, marker, box, text
// and eol, in that order.
type node struct {
	gap    string // blank lines above it
	indent string // spaces, tabs and quote marks
	marker string // "- ", "12. "
	box    string // "[x] "
	text   string
	eol    string

	kind   kind
	isTask bool
	filed  bool // stands under "Done"
	status todo.Status
	level  int    // of a heading
	key    string // the text without what tools add to it
	offset int    // of the line in the file
	end    int    // of an item's last line

	parent     *node
	kids       []*node
	index      int   // among its parent's kids
	prev, next *node // in file order

	side     side
	entry    *entry
	stays    bool // has the parent and the place that it has in base
	doubtful bool // taken for a rewording, but may be a removal and an addition
}

// outline is one version as a tree of lines.
type outline struct {
	root, last *node
	bom        string
	eol        string // empty where line ends are mixed
	openEnd    bool   // no final newline
}

func readOutline(doc *todo.Doc, s side) (*outline, error) {
	if doc.Conflict() != 0 {
		return nil, ErrTangled
	}
	r := reader{src: string(doc.Source()), side: s, tasks: map[int]todo.Task{}, levels: map[int]int{}}
	for task := range doc.Tasks() {
		r.tasks[task.Line()] = task
	}
	for _, section := range doc.Sections() {
		r.levels[section.Line()] = section.Level()
	}
	return r.read(), nil
}

type reader struct {
	src    string
	side   side
	tasks  map[int]todo.Task // by line
	levels map[int]int       // of headings, by line
	last   *node
	open   *node // the innermost heading or item that may hold the next line
}

func (r *reader) read() *outline {
	o := &outline{root: r.newNode(), last: r.newNode(), eol: uniformEOL(r.src)}
	if strings.HasPrefix(r.src, byteOrderMark) {
		o.bom = byteOrderMark
	}
	r.last, r.open = o.root, o.root
	offset, gapStart, number := len(o.bom), len(o.bom), 0
	o.openEnd = len(r.src) > offset && !strings.HasSuffix(r.src, "\n")
	if o.openEnd {
		r.src += lastEOL(r.src)
	}
	for line := range strings.Lines(r.src[offset:]) {
		number++
		if !isBlank(line) {
			r.addLine(line, number, offset, r.src[gapStart:offset])
			gapStart = offset + len(line)
		}
		offset += len(line)
	}
	o.last.gap, o.last.prev, r.last.next = r.src[gapStart:], r.last, o.last
	return o
}

func (r *reader) newNode() *node {
	n := &node{side: r.side, entry: new(entry)}
	n.entry[r.side] = n
	return n
}

func (r *reader) addLine(line string, number, offset int, gap string) {
	content, eol := cutEOL(line)
	if r.last.awaitsUnderline() && gap == "" {
		r.last.text += r.last.eol + content
		r.last.eol = eol
		return
	}
	n := r.newNode()
	n.kind, n.gap, n.eol, n.offset, n.level = prose, gap, eol, offset, r.levels[number]
	n.indent, n.text = cutIndent(content)
	for !r.open.holds(n) {
		r.open = r.open.parent
	}
	task, isTask := r.tasks[number]
	switch marker := markerOf(n.text); {
	case isTask:
		n.kind, n.isTask, n.status, n.end = item, true, task.Status(), task.Span().End
		n.marker, n.text, n.filed = marker, n.text[len(marker):], task.UnderDone()
		if span := task.Span(); task.Boxed() {
			start := len(n.indent)
			n.marker, n.box = content[start:span.Box-offset], content[span.Box-offset:span.Text-offset]
			n.text = content[span.Text-offset:]
		}
	case r.open.kind == item && marker != "":
		// A box on a plain task turns its plain subtasks into notes. Reading
		// both as items lets them keep their identity.
		n.kind, n.end, n.marker, n.text = item, r.open.end, marker, n.text[len(marker):]
	case r.open.kind != item:
		n.indent, n.text = "", content
		if n.level > 0 {
			n.kind = heading
		}
	}
	if _, n.key = cutIndent(n.text); isTask {
		n.key = task.Title()
	}
	r.keepBlankLines(n)
	r.attach(n)
}

// keepBlankLines makes lines of a gap inside prose, where git counts them too.
func (r *reader) keepBlankLines(n *node) {
	if n.kind != prose || r.last.kind != prose || r.last.parent != r.open {
		return
	}
	for line := range strings.Lines(n.gap) {
		blank := r.newNode()
		blank.kind = prose
		blank.indent, blank.eol = cutEOL(line)
		r.attach(blank)
	}
	n.gap = ""
}

func (r *reader) attach(n *node) {
	n.parent, n.index, n.prev = r.open, len(r.open.kids), r.last
	r.open.kids = append(r.open.kids, n)
	r.last.next, r.last = n, n
	if n.kind != prose {
		r.open = n
	}
}

func (n *node) holds(line *node) bool {
	switch n.kind {
	case heading:
		return line.level == 0 || line.level > n.level
	case item:
		return line.offset < n.end && (n.isTask || len(line.indent) > len(n.indent))
	default:
		return true
	}
}

// awaitsUnderline reports whether n is a setext heading that is not yet whole.
func (n *node) awaitsUnderline() bool {
	if n.kind != heading {
		return false
	}
	_, text := cutIndent(n.text)
	if word, _, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " "); strings.Trim(word, "#") == "" {
		return false
	}
	cut := strings.LastIndexByte(text, '\n')
	return cut < 0 || strings.Trim(text[cut+1:], "=-> \t") != ""
}

// sibling returns the entry that stands step places from n, or nil.
func (n *node) sibling(step int) *entry {
	if i := n.index + step; i >= 0 && i < len(n.parent.kids) {
		return n.parent.kids[i].entry
	}
	return nil
}

// endsList reports whether no item follows n among its siblings.
func (n *node) endsList() bool {
	next := n.sibling(1)
	return next == nil || next.some().kind != item
}

func isBlank(line string) bool { return strings.Trim(line, " \t>\r\n") == "" }

func cutIndent(line string) (indent, rest string) {
	rest = strings.TrimLeft(line, " \t>")
	return line[:len(line)-len(rest)], rest
}

func cutEOL(line string) (content, eol string) {
	content = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	return content, line[len(content):]
}

// markerOf returns the bullet or number that leads text, with its spacing.
func markerOf(text string) string {
	rest, signs := strings.TrimLeft(text, "0123456789"), "-*+"
	if rest != text {
		signs = ".)"
	}
	if len(rest) < 2 || !strings.Contains(signs, rest[:1]) || (rest[1] != ' ' && rest[1] != '\t') {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(rest[1:], " \t"))]
}

func lastEOL(src string) string {
	if strings.HasSuffix(src[:strings.LastIndexByte(src, '\n')+1], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func uniformEOL(src string) string {
	switch strings.Count(src, "\r\n") {
	case 0:
		return "\n"
	case strings.Count(src, "\n"):
		return "\r\n"
	}
	return ""
}

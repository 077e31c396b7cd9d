package samples

import (
	"fmt"
	"regexp"
	"strings"
)

// NewPlanFork is NewFork as a planning tool writes it: with Kiro's flat "2.1", or in steps with bodies.
// It is to be read at Path. Each version is numbered from the top, so numbers pass from task to task.
func NewPlanFork(seed uint64) Fork {
	f := NewFork(seed)
	write := version.steps
	if f.Path, f.plain = "docs/plans/fork.md", fromSteps; seed%2 == 0 {
		write, f.Path, f.plain = version.flat, ".kiro/specs/fork/tasks.md", fromFlat
	}
	f.Base, f.Ours, f.Theirs = write(f.versions[0]), write(f.versions[1]), write(f.versions[2])
	return f
}

func (v version) flat() []byte {
	var out strings.Builder
	counts := map[string]int{}
	var write func(parent int, prefix string)
	write = func(parent int, prefix string) {
		for _, t := range v.under(parent) {
			counts[prefix]++
			number := fmt.Sprint(prefix, counts[prefix], ".")
			if t.words = number + " " + t.words; t.mark == "/" {
				t.mark = "-"
			}
			out.WriteString(t.line("") + t.noteLines("  "))
			write(t.id, number)
		}
	}
	for section := -1; section >= done; section-- {
		out.WriteString("## " + sections[section] + "\n")
		write(section, "")
	}
	return []byte(out.String())
}

var flatTask = regexp.MustCompile(`^- \[(.)\] ((?:\d+\.)*)(\d+\.) (.*\n)`)

// fromFlat indents each part under its whole. One that does not stand with its whole is left as a stray line.
func fromFlat(text string) string {
	var out strings.Builder
	var indent, above string
	for line := range strings.Lines(text) {
		switch m := flatTask.FindStringSubmatch(line); {
		case m != nil && !strings.HasPrefix(above, m[2]):
			line = "apart from its whole: " + line
		case m != nil:
			indent, above = strings.Repeat("  ", strings.Count(m[2], ".")), m[2]+m[3]
			line = "- [" + strings.ReplaceAll(m[1], "-", "/") + "] " + m[4]
		case line[0] == '#':
			indent, above = "", ""
		}
		out.WriteString(indent + line)
	}
	return out.String()
}

func (v version) steps() []byte {
	var out strings.Builder
	var subtasks func(parent int, indent string)
	subtasks = func(parent int, indent string) {
		for _, t := range v.under(parent) {
			out.WriteString(t.line(indent) + t.noteLines(indent+"  "))
			subtasks(t.id, indent+"  ")
		}
	}
	for section := -1; section >= done; section-- {
		out.WriteString("## " + sections[section] + "\n\n")
		for i, t := range v.under(section) {
			t.words = fmt.Sprintf("**Step %d: %s**", i+1, t.words)
			out.WriteString(t.line(""))
			subtasks(t.id, "  ")
			for _, note := range t.notes {
				out.WriteString("\n" + note + "\n")
			}
			out.WriteString("\n")
		}
	}
	return []byte(out.String())
}

var (
	step     = regexp.MustCompile(`\*\*Step \d+: (.*)\*\*`)
	bodyLine = regexp.MustCompile("(?m)^(Note|```|make|- run)")
)

func fromSteps(text string) string {
	return bodyLine.ReplaceAllString(step.ReplaceAllString(text, "$1"), "  $1")
}

//go:build linux && slow

package trust

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

// The versions, in the order of the command's arguments.
const (
	base = iota
	ours
	theirs
)

// fullList is one of the largest lists, in three versions.
func fullList(line func(i, version int) string) func(version int) string {
	return func(version int) string {
		return largestList(func(i int) string { return line(i, version) })()
	}
}

// oneLine is a list whose first task fills it.
func oneLine(word string, ends [3]string) func(version int) string {
	return func(version int) string {
		return "- [ ] Start" + strings.Repeat(word, fileLimit/len(word)-20) + ends[version] + "\n"
	}
}

// box is ticked in some lines of ours, and in their neighbours in theirs.
func box(i, version int) string {
	if version != base && i%3 == version {
		return "[x]"
	}
	return "[ ]"
}

func TestAMergeFitsTheMemoryLimit(t *testing.T) {
	for name, c := range map[string]struct {
		list      func(version int) string
		conflicts bool
	}{
		"ticks": {fullList(func(i, v int) string { return fmt.Sprint("- ", box(i, v), " Task ", i) }), false},
		"notes": {fullList(func(i, v int) string {
			return fmt.Sprint([]string{"- [ ] Task ", "  Note "}[min(i, 1)], i, " ", v*min(i, 1))
		}), true},
		"each under the other": {fullList(func(i, v int) string {
			return fmt.Sprint(strings.Repeat("  ", min(v, i%2)), "- [ ] Task ", i^v/2)
		}), true},
		"one line of tags": {oneLine(" #a", [3]string{"", " #more", " @kim"}), false},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for version, file := range []string{"base.md", "ours.md", "theirs.md"} {
				harness.Write(t, filepath.Join(dir, file), c.list(version))
			}
			harness.Write(t, filepath.Join(dir, ".gitconfig"), "[merge]\nconflictStyle = diff3\n")
			complaint := ""
			if c.conflicts {
				complaint = "left between markers"
			}
			wantWithinMemory(t, dir, dir, "merge base.md ours.md theirs.md", complaint)
		})
	}
}

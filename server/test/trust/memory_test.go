//go:build linux && slow

package trust

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"ticklist/server/test/harness"
)

// largestList is just within the limits on lines and on bytes. Words fill each line where it has a "~", or at its end.
func largestList(line func(i int) string) func() string {
	const lines = lineLimit - 100
	filler := strings.Repeat(" of about the usual words", 6)
	return func() string {
		var list strings.Builder
		list.WriteString("## Head\n- [x] Parent\n")
		for i := range lines {
			start, end, _ := strings.Cut(line(i), "~")
			list.WriteString(start + filler[:max(fileLimit/lineLimit-3-len(start)-len(end), 0)] + end + "\n")
		}
		return list.String() + "\n## Tail\n- [ ] First\n- [?] Asked\n- [ ] Last\n"
	}
}

// The first shape takes every command, and the others those whose memory their shape bears on.
func TestEveryCommandFitsTheMemoryLimit(t *testing.T) {
	const (
		reading = "list --all --json; status --json; "
		moving  = "move Parent --to BACKLOG.md --json; archive --file BACKLOG.md --json"
	)
	for _, shape := range []struct {
		name, commands string
		content        func() string
	}{
		{"half done", reading + "list; list --query nothing; lists; check; status; next --owner kim --urgent; add New; report --json; done First Last; reopen Last; " +
			"edit Last --note Why --tag x --due today; answer Asked Yes; move Last --first; remove Last; undo; history; " +
			"section Head --after Tail; archive --json; archive --to DONE.md",
			largestList(func(i int) string { return fmt.Sprintf("- [%c] Task %d", " x"[i%2], i) })},
		{"twins", "archive", largestList(func(i int) string { return fmt.Sprintf("- [%c] Task", " x"[i%2]) })},
		{"claimed and overdue", "status --json; report --json", largestList(func(i int) string { return fmt.Sprintf("- [/] Task %d~ due:2020-01-01 @kim", i) })},
		{"a chain of dependencies", "check",
			largestList(func(i int) string { return fmt.Sprintf("- [ ] Task~ id:t%d needs:t%d,gone,lost", i, i+1) })},
		{"sections", "section Tail --before Head; archive --to DONE.md",
			largestList(func(i int) string {
				return fmt.Sprintf([]string{"### Topic %d", "- [x] Task %d", "- [ ] Task %d", "Note %d"}[i%4], i)
			})},
		{"subtasks of one task", "status --json; remove Parent --json", largestList(func(i int) string { return fmt.Sprintf("%s- [x] Task %d", strings.Repeat("  ", 1+i%3), i) })},
		{"subtasks that travel", moving, largestList(func(i int) string { return fmt.Sprintf("  - [x] Task %d", i) })},
		{"notes of one task", reading + "list Parent; list --all --query nothing; edit Parent --note Why; " + moving,
			largestList(func(i int) string { return fmt.Sprintf("  Замітка %d", i) })},
		{"a long heading", "status; report", func() string {
			return "## " + strings.Repeat("Word ", 12_000) + "\n" + strings.Repeat("- [/] Task @kim\n", 10_000)
		}},
		{"one line", reading + "check; done Last; archive --json", func() string { return "- [x] " + strings.Repeat("#a ", fileLimit/3-100) + "\n- [ ] Last\n" }},
	} {
		t.Run(shape.name, func(t *testing.T) {
			dir, _ := harness.Project(t, shape.content())
			home := t.TempDir()
			for command := range strings.SplitSeq(shape.commands, "; ") {
				wantWithinMemory(t, dir, home, command, "")
			}
		})
	}
}

func TestAListsHistoryFitsTheMemoryLimit(t *testing.T) {
	dir, list := harness.Project(t, "")
	home := t.TempDir()
	git := gitIn(t, dir, home)
	git("init", "-q")
	for claimed := range 12 {
		harness.Write(t, list, largestList(func(i int) string {
			return fmt.Sprintf("- [%c] Task %d", "/ "[min(max(i-claimed, 0), 1)], i)
		})())
		git("add", "-A")
		git("commit", "-qm", "Claim a task")
	}
	for _, command := range []string{"status", "report --since HEAD~11", "report --since 1d"} {
		wantWithinMemory(t, dir, home, command, "")
	}
	harness.Write(t, list, "- [ ] Start again\n")
	git("commit", "-qam", "Clear the list")
	wantWithinMemory(t, dir, home, "report --since 1d", "")
}

// wantWithinMemory runs a command that succeeds, or else fails with the given words.
func wantWithinMemory(t *testing.T, dir, home, command, failure string) {
	t.Helper()
	// A new process starts with its parent's peak, so that is set back.
	debug.FreeOSMemory()
	harness.Check(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	cmd := harness.Command(dir, home, strings.Fields(command)...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	err := cmd.Run()
	foundProblems := command == "check" && cmd.ProcessState.ExitCode() == 1
	if !foundProblems && (err != nil) != (failure != "") || !strings.Contains(complaint.String(), failure) {
		t.Fatalf("%s: %v: %.300s", command, err, complaint.String())
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	t.Logf("%3d MiB %s, in %.1f s", usage.Maxrss>>10, command, cmd.ProcessState.UserTime().Seconds())
	if usage.Maxrss<<10 > memoryCap {
		t.Errorf("%s is past the limit", command)
	}
}

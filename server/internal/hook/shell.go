package hook

import (
	"path/filepath"
	"regexp"
	"strings"

	"ticklist/server/internal/service"
)

var (
	// ourCommand captures the arguments, which end where the shell's next command starts.
	ourCommand = regexp.MustCompile(`\bticklist(?:\.exe)?["']? ((?:"[^"]*"|'[^']*'|[^;&|\n])*)`)
	valueFlag  = regexp.MustCompile(`--(file|owner|status)[= ]("[^"]*"|'[^']*'|\S*)`)
	nextWord   = regexp.MustCompile(`\bnext\b`)

	// handedOut finds the id in next's text, where a heading that looks like a task may stand before it, or in its JSON.
	handedOut = regexp.MustCompile(`(?m)^(?:(?:Now|Still) in progress:\n(?:\S.*\n)?\[.\] |  "claimed": \{\n    "id": ")([a-z]{7,})[ "]`)
	// updated is what edit prints, and updatedTask each task there that was named.
	updated     = regexp.MustCompile(`(?m)^Updated .*\n(?:(?:  .*)?\n)+`)
	updatedTask = regexp.MustCompile(`(?m)^  \[.\] ([a-z]{7,}) `)
)

// progressInShell reads a finished call of a host's shell tool that ran the command line in folder.
func progressInShell(command, folder, output string) (progress service.Progress, ours bool) {
	calls := ourCommand.FindAllStringSubmatch(command, -1)
	// A terminal ends lines with CRLF, and Gemini CLI puts a label before the first.
	output = strings.NewReplacer("\r\n", "\n", "\nOutput: ", "\n").Replace("\n" + output)
	for _, call := range calls {
		flags := map[string]string{}
		for _, flag := range valueFlag.FindAllStringSubmatch(call[1], -1) {
			flags[flag[1]] = strings.Trim(flag[2], `"'`)
		}
		var tasks [][]string
		if flags["status"] == "doing" {
			tasks = updatedTask.FindAllStringSubmatch(strings.Join(updated.FindAllString(output, -1), ""), -1)
			if len(tasks) > 1 || strings.Contains(valueFlag.ReplaceAllString(call[1], ""), " -") { // more than one status may have changed
				progress.Owner = new(flags["owner"])
			}
		} else if nextWord.MatchString(call[1]) {
			tasks = handedOut.FindAllStringSubmatch(output, -1)
		}
		for _, task := range tasks {
			progress.IDs, progress.Claimed, progress.File = append(progress.IDs, task[1]), true, flags["file"]
		}
	}
	if filepath.Ext(progress.File) == ".md" && !filepath.IsAbs(progress.File) {
		progress.File = filepath.Join(folder, progress.File)
	}
	return progress, calls != nil
}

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
	fileFlag   = regexp.MustCompile(`--file[= ]("[^"]*"|'[^']*'|\S+)`)

	// claimingCommands pairs the arguments that claim a task with the place of its id in what they print.
	claimingCommands = []struct{ arguments, output *regexp.Regexp }{
		// A heading may stand before the task, and may look like one.
		{regexp.MustCompile(`\bnext\b`), regexp.MustCompile(`(?m)^(?:Now|Still) in progress:\n(?:\S.*\n)?\[.\] ([a-z]{7,}) `)},
		{regexp.MustCompile(`\bnext\b`), regexp.MustCompile(`(?m)^  "claimed": \{\n    "id": "([a-z]{7,})"`)},
		{regexp.MustCompile(`--status[= ]\W?doing`), regexp.MustCompile(`(?m)^Updated .*\n  \[.\] ([a-z]{7,}) `)},
	}
)

// progressInShell reads a finished call of a host's shell tool that ran the command line in folder.
func progressInShell(command, folder, output string) (progress service.Progress, ours bool) {
	calls := ourCommand.FindAllStringSubmatch(command, -1)
	// A terminal ends lines with CRLF, and Gemini CLI puts a label before the first.
	output = strings.NewReplacer("\r\n", "\n", "\nOutput: ", "\n").Replace("\n" + output)
	for _, call := range calls {
		for _, claiming := range claimingCommands {
			if !claiming.arguments.MatchString(call[1]) {
				continue
			}
			if file := fileFlag.FindStringSubmatch(call[1]); file != nil {
				progress.File = strings.Trim(file[1], `"'`)
			}
			for _, match := range claiming.output.FindAllStringSubmatch(output, -1) {
				progress.IDs, progress.Claimed = append(progress.IDs, match[1]), true
			}
		}
	}
	if filepath.Ext(progress.File) == ".md" && !filepath.IsAbs(progress.File) {
		progress.File = filepath.Join(folder, progress.File)
	}
	return progress, calls != nil
}

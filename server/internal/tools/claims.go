package tools

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ticklist/server/internal/service"
)

// inProgress finds the tasks that a reply is about. Neither a task that it only mentions nor a user's text starts a line.
var inProgress = regexp.MustCompile(`(?m)^🔄 ([a-z]{7,}) `)

// ProgressIn reads a finished call of one of the tools, under any host's name for it.
func ProgressIn(tool string, arguments map[string]any, reply string) (progress service.Progress, ours bool) {
	verb, ours := strings.CutSuffix(strings.ReplaceAll(tool, "_", "-"), "-todo")
	text := func(name string) string {
		value, _ := arguments[name].(string)
		return value
	}
	progress.File = text("file")
	switch {
	case !ours:
	case strings.HasSuffix(verb, "next"):
		progress.Claimed = true
	case strings.HasSuffix(verb, "update") && !strings.Contains("\n"+reply, "\n"+unchanged):
		progress.Claimed = arguments["status"] == "doing"
		for name := range arguments {
			if !slices.Contains([]string{"keyword", "status", "file"}, name) { // it may be what changed
				progress.Owner = new(text("owner"))
			}
		}
		progress.File, progress.Renamed = cmp.Or(text("to"), progress.File), text("name")+text("to") != ""
	}
	if progress.Claimed || progress.Renamed {
		for _, match := range inProgress.FindAllStringSubmatch(reply, -1) {
			progress.IDs = append(progress.IDs, match[1])
		}
	}
	return progress, ours
}

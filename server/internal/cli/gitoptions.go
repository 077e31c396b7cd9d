package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ticklist/server/internal/merge"
)

var sides = map[string]merge.Side{"ours": merge.Ours, "theirs": merge.Theirs}

// gitOptions finds how git would treat a conflict. It passes a driver none of this.
func gitOptions(markerSize int) merge.Options {
	style, _ := git(".", "config", "merge.conflictStyle") // fails where it is not set
	favor, _ := git(".", "config", "merge.ticklist.favor")
	options := merge.Options{MarkerSize: markerSize, ShowBase: strings.HasSuffix(style, "diff3"), Favor: sides[favor]}
	if side, given := favorIn(callingGit()); given {
		options.Favor = side
	}
	return options
}

// callingGit is the command line of the git whose shell started this process. Only Linux shows it.
func callingGit() []string {
	shell, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", os.Getppid()))
	_, parent, _ := strings.Cut(string(shell), "\nPPid:\t")
	parent, _, _ = strings.Cut(parent, "\n")
	line, err := os.ReadFile("/proc/" + parent + "/cmdline")
	args := strings.Split(string(line), "\x00")
	if err != nil || parent == "" || filepath.Base(args[0]) != "git" {
		return nil
	}
	return args[1:]
}

// favorIn finds -Xours or -Xtheirs among git's arguments. As in git, the last one counts.
func favorIn(args []string) (favor merge.Side, given bool) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		if i+1 < len(args) && slices.Contains([]string{"-X", "--strategy-option", "-m", "--message"}, arg) {
			i++
			arg += args[i]
		}
		for _, prefix := range []string{"-X", "--strategy-option=", "--strategy-option"} {
			if name, ok := strings.CutPrefix(arg, prefix); ok && (name == "ours" || name == "theirs") {
				favor, given = sides[name], true
			}
		}
	}
	return favor, given
}

package checkout

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Files asks git for the paths below dir that it tracks or does not ignore, since only git knows
// its rules in full. A repository inside is one name that ends with a slash.
func Files(dir string) ([]string, error) {
	return listFiles(dir, "--cached", "--others", "--exclude-standard")
}

// TrackedFiles is the part of Files that takes no walk through the folders.
func TrackedFiles(dir string) ([]string, error) { return listFiles(dir, "--cached") }

func listFiles(dir string, which ...string) ([]string, error) {
	// A repository's configuration can name a program as its monitor.
	git := exec.Command("git", append([]string{"-c", "core.fsmonitor=", "ls-files", "-z"}, which...)...)
	git.Dir = dir
	git.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=") // in a hook, these name the hook's own checkout
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	output, err := git.Output()
	names := strings.Split(string(output), "\x00")
	return names[:len(names)-1], err
}

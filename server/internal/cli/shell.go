package cli

import (
	"os"
	"os/exec"
	"runtime"

	"ticklist/server/internal/setup"
)

// binaryPath returns how other programs should start this one. The entry on the
// PATH outlives updates where the file that it links to may not. It is absolute
// because desktop programs often have a shorter PATH than a shell.
func binaryPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("ticklist"); err == nil && sameFile(onPath, self) {
		return onPath, nil
	}
	return self, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// shellLine is a command as this system's shell takes it.
func shellLine(words []string) string {
	if runtime.GOOS == "windows" {
		return setup.ShellLine(words, setup.QuoteWindows)
	}
	return setup.ShellLine(words, setup.QuotePOSIX)
}

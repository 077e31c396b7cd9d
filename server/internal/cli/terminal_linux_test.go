package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"ticklist/server/test/harness"
)

// The scripts in testdata show that a pipe gets neither colour nor a bar.
func TestTerminalGetsColourAndABar(t *testing.T) {
	for variable, wantColour := range map[string]bool{"TERM=xterm": true, "NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		screen, terminal := openTerminal(t)
		cmd := exec.Command("ticklist")
		cmd.Dir, _ = harness.Project(t, "- [x] One\n- [ ] Two \x1b[2J\n")
		cmd.Env = []string{variable, "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
		cmd.Stdout = terminal
		harness.Check(t, cmd.Run())
		terminal.Close()
		output, _ := io.ReadAll(screen) // a closed terminal reads as an error
		shown := string(output)
		if strings.Contains(shown, "\x1b") != wantColour || strings.Contains(shown, "\x1b[2J") ||
			strings.Count(shown, "█") != barWidth/2 || strings.Count(shown, "░") != barWidth/2 {
			t.Errorf("with %s the terminal gets %q", variable, shown)
		}
	}
}

func openTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	harness.Check(t, err)
	t.Cleanup(func() { screen.Close() })
	harness.Check(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	harness.Check(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	harness.Check(t, err)
	return screen, terminal
}

// Package harness runs the real ticklist binary for tests, as a shell or an MCP
// host would. It must never import the product's own packages.
package harness

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Product is the package of the ticklist command.
const Product = "ticklist/server/cmd/ticklist"

var binary string

// Main is the TestMain of a package that uses the harness. It takes the binary
// from TICKLIST_BIN, or else builds it.
func Main(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	if binary = os.Getenv("TICKLIST_BIN"); binary == "" {
		folder, err := os.MkdirTemp("", "ticklist-bin")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		binary = filepath.Join(folder, "ticklist")
		if err := Build(Product, binary); err != nil {
			return err
		}
	}
	m.Run() // go test exits with its result when TestMain returns
	return nil
}

// Build compiles a program to output, with further variables such as GOOS.
func Build(program, output string, env ...string) error {
	build := exec.Command("go", "build", "-trimpath", "-o", output, program)
	build.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	if log, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", program, err, log)
	}
	return nil
}

// Binary is the path of the ticklist under test.
func Binary() string { return binary }

// Command prepares ticklist to run in dir as a user whose home, temporary and
// XDG folders all lie in home, so that no test touches the real ones.
func Command(dir, home string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "XDG_RUNTIME_DIR=" + home,
		"XDG_STATE_HOME=" + filepath.Join(home, "state"), "XDG_CACHE_HOME=" + filepath.Join(home, "cache"),
	}
	return cmd
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// Run runs cmd to its end. Only a failure to start it fails the test.
func Run(t testing.TB, cmd *exec.Cmd) Outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatalf("%s: %v", strings.Join(cmd.Args, " "), err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

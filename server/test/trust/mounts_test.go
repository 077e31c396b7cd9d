//go:build linux && slow

package trust

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"ticklist/server/test/harness"
)

// serveUnder starts the server through another program, which must exec it.
func serveUnder(t testing.TB, dir string, wrapper ...string) *harness.Client {
	t.Helper()
	server := harness.Command(dir, t.TempDir(), "--root", dir, "serve")
	cmd := exec.Command(wrapper[0], append(wrapper[1:], server.Args...)...)
	cmd.Dir, cmd.Env = server.Dir, server.Env
	return harness.Connect(t, cmd)
}

// serveAfter runs a shell command, with dir as $0, in mounts that only the server has.
func serveAfter(t *testing.T, dir, command string) *harness.Client {
	return serveUnder(t, dir, "unshare", "--map-root-user", "--mount", "sh", "-c", command+` && exec "$@"`, dir)
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	client := serveAfter(t, dir, `mount -t tmpfs -o size=256k tmpfs "$0"`)
	disk := fmt.Sprintf("/proc/%d/root%s", client.Process.Pid, dir)
	list, filler := filepath.Join(disk, "TODO.md"), filepath.Join(disk, "filler")
	harness.Write(t, list, sample)
	if err := os.WriteFile(filler, make([]byte, 1<<20), 0o644); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	wantWritesRefused(t, client, "", "the disk is full")
	harness.Check(t, os.Remove(filler))
	wantRecovery(t, client, list)
	client.Must(t, "undo-todo", nil)
	client.Call("undo-todo", nil).WantRefusal(t, "nothing to undo") // the failed writes left no entry
	harness.WantContent(t, list, sample)
}

func TestMountsThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	for words, mount := range map[string]string{
		"mounted read-only": `mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"`,
		"mount its folder":  `mount --bind "$0/TODO.md" "$0/TODO.md"`,
	} {
		dir, list := harness.Project(t, sample)
		client := serveAfter(t, dir, mount)
		client.Must(t, "list-todos", nil)
		wantWritesRefused(t, client, "", words)
		harness.WantContent(t, list, sample)
		harness.WantOnly(t, dir, "TODO.md")
	}
}

func TestPermissions(t *testing.T) {
	t.Parallel()
	for words, fault := range map[string]struct {
		name string
		mode os.FileMode
	}{
		"the file is read-only":   {"TODO.md", 0o444},
		"its folder is read-only": {".", 0o555},
		"check the permissions":   {"TODO.md", 0o200},
	} {
		dir, list := harness.Project(t, sample)
		client := serveUnder(t, dir, "unshare", "--map-user=1000", "--map-group=1000") // root loses its powers
		harness.Check(t, os.Chmod(filepath.Join(dir, fault.name), fault.mode))
		wantWritesRefused(t, client, "", words)
		harness.Check(t, os.Chmod(filepath.Join(dir, fault.name), 0o755))
		wantRecovery(t, client, list)
	}
}

//go:build unix

package buffer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAPrivateFolderIsUsed(t *testing.T) {
	parent, err := os.MkdirTemp("/tmp", "companion") //nolint:usetesting // A socket's path is short.
	if err != nil {
		t.Fatal(err)
	}
	usual, dir := folder, filepath.Join(parent, "claims")
	folder = func() string { return dir }
	t.Cleanup(func() {
		folder = usual
		_ = os.RemoveAll(parent)
	})

	list := newList()
	hold(t, list, &appender{})
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Fatalf("the folder: %v, %v", info, err)
	}
	if socket := find(t, list).claim.Address; filepath.Dir(socket) != dir {
		t.Errorf("the socket %s is outside the private folder", socket)
	}

	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if find(t, list) != nil {
		t.Error("a claim in a folder that others can enter was followed")
	}
	if _, err := Hold(newList(), Unsaved, os.Getpid(), &appender{}); err == nil || !strings.Contains(err.Error(), "only you") {
		t.Errorf("holding in a folder that others can enter: %v", err)
	}
}

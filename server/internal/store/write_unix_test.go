//go:build unix

package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"ticklist/server/test/harness"
)

func TestReplaceKeepsModeAndOwner(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o755} {
		_, list := harness.Project(t, "old\n")
		harness.Check(t, os.Chmod(list, mode))
		owner := os.Getuid()
		if owner == 0 { // only root can write a file for somebody else
			owner = 1234
			harness.Check(t, os.Chown(list, owner, owner))
		}
		harness.Check(t, mustAcquire(t, list).Replace(mustRead(t, list), []byte("new\n")))
		info, err := os.Stat(list)
		harness.Check(t, err)
		if uid := int(info.Sys().(*syscall.Stat_t).Uid); info.Mode() != mode || uid != owner {
			t.Errorf("%v of user %d became %v of user %d", mode, owner, info.Mode(), uid)
		}
	}
}

func TestASymlinkInTheSiblingsPlaceIsNotFollowed(t *testing.T) {
	dir, list := harness.Project(t, "old\n")
	_, other := harness.Project(t, "other\n")
	harness.Check(t, os.Symlink(other, filepath.Join(dir, siblingName)))
	harness.Check(t, mustAcquire(t, list).Replace(mustRead(t, list), []byte("new\n")))
	harness.WantContent(t, other, "other\n")
	harness.WantContent(t, list, "new\n")
}

func TestAPipeInTheFilesPlaceDoesNotBlock(t *testing.T) {
	list := filepath.Join(t.TempDir(), "TODO.md")
	harness.Check(t, syscall.Mkfifo(list, 0o644))
	if _, err := Read(list, nil); !errors.Is(err, errSpecial) {
		t.Errorf("got %v", err)
	}
}

func TestJournalIsPrivate(t *testing.T) {
	journal := newJournal(t)
	mustAppend(t, journal, Entry{})
	for _, path := range []string{journal.path, filepath.Dir(journal.path)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others can use %s (%v)", path, err)
		}
	}
}

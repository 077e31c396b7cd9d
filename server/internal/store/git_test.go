package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"ticklist/server/test/harness"
)

// tracked makes a repository whose index holds its list.
func tracked(t *testing.T) (dir, list string) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir, list = harness.Project(t, "old\n")
	for _, args := range [][]string{{"init"}, {"add", "."}} {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
		harness.Check(t, cmd.Run())
	}
	return dir, list
}

// touch puts a file's time on the test's own clock.
func touch(t *testing.T, path string, age time.Duration) {
	harness.Check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func TestAListThatIsBeingReplacedGetsAMomentToComeBack(t *testing.T) {
	for name, c := range map[string]struct {
		file, known, want string
		gone              time.Duration
		gitBusy           bool
	}{
		"tracked":                {file: "TODO.md", want: "back"},
		"just read":              {file: "PLAN.md", known: "old", want: "back"},
		"in a long checkout":     {file: "TODO.md", gone: time.Minute, gitBusy: true, want: "back"},
		"deleted a while ago":    {file: "TODO.md", known: "old", gone: time.Minute},
		"never there":            {file: "PLAN.md", gitBusy: true},
		"the end of another one": {file: "DO.md"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, list := tracked(t)
			harness.Check(t, os.Remove(list))
			list = filepath.Join(dir, c.file)
			synctest.Test(t, func(t *testing.T) {
				if touch(t, dir, c.gone); c.gitBusy {
					harness.Write(t, filepath.Join(dir, ".git", "index.lock"), "")
					touch(t, filepath.Join(dir, ".git", "index.lock"), 0)
				}
				defer time.AfterFunc(100*time.Millisecond+gitPause/2, func() { harness.Write(t, list, "back") }).Stop()
				if got, err := Read(list, []byte(c.known)); err != nil || string(got.Data) != c.want {
					t.Errorf("read %q, %v; want %q", got.Data, err, c.want)
				}
			})
		})
	}
}

func TestAWriteYieldsToGitAndStaysOutOfItsSight(t *testing.T) {
	dir, list := tracked(t)
	held := filepath.Join(dir, ".git", "index.lock")
	harness.Write(t, held, "")
	synctest.Test(t, func(t *testing.T) {
		touch(t, held, 0)
		lock, outcome := &Lock{path: list, unlock: func() {}}, make(chan error)
		go func() { outcome <- lock.Replace(Snapshot{Data: []byte("old\n"), Exists: true}, []byte("ours\n")) }()
		synctest.Wait()
		harness.WantOnly(t, dir, ".git", "TODO.md")
		harness.WantContent(t, list, "old\n")
		harness.Write(t, list, "checked out\n")
		if err := <-outcome; !errors.Is(err, ErrChanged) {
			t.Errorf("got %v, want ErrChanged", err)
		}
		harness.Check(t, lock.Replace(mustRead(t, list), []byte("ours\n"))) // though git never let go
	})
}

func TestAListIsWrittenWhereGitsFolderIsOutOfReach(t *testing.T) {
	dir, list := harness.Project(t, "old\n")
	harness.Write(t, filepath.Join(dir, ".git"), "gitdir: ../not-mounted\n")
	harness.Check(t, mustAcquire(t, list).Replace(mustRead(t, list), []byte("new\n")))
	harness.WantContent(t, list, "new\n")
	harness.WantOnly(t, dir, ".git", "TODO.md")
}

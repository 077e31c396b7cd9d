package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

func shorten(t *testing.T, timeout *time.Duration) {
	usual := *timeout
	*timeout = 20 * time.Millisecond
	t.Cleanup(func() { *timeout = usual })
}

// holdElsewhere takes the system's lock past this process's queue, as another process would.
func holdElsewhere(t *testing.T, dir string) (unlock func()) {
	unlock, err := lockFolder(dir, false)
	harness.Check(t, err)
	return unlock
}

func TestWritersTakeTurns(t *testing.T) {
	dir, list := harness.Project(t, "")
	var writers sync.WaitGroup
	for range 40 {
		writers.Go(func() {
			lock, err := Acquire(t.Context(), list)
			if err == nil {
				defer lock.Release()
				old, _ := Read(list, nil)
				err = lock.Replace(old, append(old.Data, 'x'))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if kept := len(harness.Read(t, list)); kept != 40 {
		t.Errorf("%d of 40 writes were kept", kept)
	}
	harness.WantOnly(t, dir, "TODO.md")
}

func TestAWriterWhoGaveUpDoesNotKeepTheLock(t *testing.T) {
	dir, list := harness.Project(t, "")
	unlock := holdElsewhere(t, dir)
	t.Run("timeout", func(t *testing.T) {
		shorten(t, &lockTimeout)
		for range 3 {
			if _, err := Acquire(t.Context(), list); !errors.Is(err, ErrLocked) {
				t.Errorf("got %v, want ErrLocked", err)
			}
		}
	})
	t.Run("cancellation", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := Acquire(ctx, list); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
	unlock()
	mustAcquire(t, list).Release()
	holdElsewhere(t, dir)()
}

func TestAFolderThatNobodyWritesInGetsTheLongWait(t *testing.T) {
	dir := t.TempDir()
	defer holdElsewhere(t, dir)()
	shorten(t, &lockTimeout)
	start := time.Now()
	_, err := AcquireFolder(t.Context(), dir)
	if waited := time.Since(start); !errors.Is(err, ErrLocked) || waited < lockRounds*lockTimeout {
		t.Errorf("got %v after %v", err, waited)
	}
}

func TestAWaiterLocksTheFolderThatIsThereNow(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "docs")
	harness.Check(t, os.Mkdir(dir, 0o755))
	unlock := holdElsewhere(t, dir)
	time.AfterFunc(20*time.Millisecond, func() {
		defer unlock()
		if err := errors.Join(os.Rename(dir, dir+".old"), os.Mkdir(dir, 0o755)); err != nil {
			t.Error(err)
		}
	})
	mustAcquire(t, filepath.Join(dir, "TODO.md"))
	if _, err := lockFolder(dir, false); !errors.Is(err, errHeld) {
		t.Errorf("the new folder is not locked: %v", err)
	}
}

func TestSeveralListsAreLockedInOneOrder(t *testing.T) {
	dir, first := harness.Project(t, "")
	_, second := harness.Project(t, "")
	beside := filepath.Join(dir, "PLAN.md")
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			paths := [][]string{{first, second, beside}, {second, beside, first}}[i%2]
			locks, err := AcquireAll(t.Context(), paths...)
			for _, lock := range locks {
				defer lock.Release()
				old, _ := Read(lock.path, nil)
				err = errors.Join(err, lock.Replace(old, append(old.Data, 'x')))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	for _, list := range []string{first, second, beside} {
		if kept := len(harness.Read(t, list)); kept != 40 {
			t.Errorf("%d of 40 writes to %s were kept", kept, list)
		}
	}
}

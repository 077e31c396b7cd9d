package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A writer gives up once the list has not been written for lockTimeout: behind
// a queue that moves, it waits up to lockRounds times as long.
var lockTimeout = 5 * time.Second

const lockRounds = 6

// errHeld is lockFolder's answer when it was told not to wait.
var errHeld = errors.New("the lock is held")

// turns maps a folder to a channel that holds one token. It serves this
// process's writers in order, and lets only one of them wait in the kernel.
var turns sync.Map

// Lock is the right to write one list. It covers the list's whole folder, holds
// between processes whatever their environment, and dies with its holder.
type Lock struct {
	path   string
	unlock func() // nil while the folder does not exist
	// Its holders write elsewhere, so nothing shows whether the queue moves.
	blind bool
}

// Acquire waits for the lock of the list at path, which must be absolute and
// free of symlinks. It creates nothing.
func Acquire(ctx context.Context, path string) (*Lock, error) {
	locks, err := AcquireAll(ctx, path)
	if err != nil {
		return nil, err
	}
	return locks[0], nil
}

// AcquireAll returns the locks of several lists, in their order. It takes them in
// the order of their folders, so that two callers cannot wait for each other.
// Lists of one folder share its lock: release all of them, and together.
func AcquireAll(ctx context.Context, paths ...string) ([]*Lock, error) {
	locks := make([]*Lock, len(paths))
	for i, path := range paths {
		locks[i] = &Lock{path: path}
	}
	folder := func(l *Lock) string { return filepath.Dir(l.path) }
	sorted := slices.SortedFunc(slices.Values(locks), func(a, b *Lock) int { return strings.Compare(folder(a), folder(b)) })
	for i, lock := range sorted {
		if i > 0 && sorted[i-1].unlock != nil && os.SameFile(identify(folder(lock)), identify(folder(sorted[i-1]))) {
			lock.unlock = func() {}
		} else if err := lock.take(ctx); err != nil && !errors.Is(err, fs.ErrNotExist) {
			for _, held := range locks {
				held.Release()
			}
			return nil, explain("write", lock.path, err)
		}
	}
	return locks, nil
}

// AcquireFolder waits for the lock of a folder in which nothing is to be written.
func AcquireFolder(ctx context.Context, folder string) (release func(), err error) {
	lock := &Lock{path: filepath.Join(folder, "none"), blind: true}
	if err := lock.take(ctx); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, explain("lock", folder, err)
	}
	return lock.Release, nil
}

// Release may be called more than once.
func (l *Lock) Release() {
	if l.unlock != nil {
		l.unlock()
		l.unlock = nil
	}
}

// grant is the outcome of asking the system for a folder's lock.
type grant struct {
	unlock func()
	err    error
}

func (l *Lock) take(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	folder := filepath.Dir(l.path)
	entry, _ := turns.LoadOrStore(folder, make(chan struct{}, 1))
	turn := entry.(chan struct{})
	ticker := time.NewTicker(lockTimeout)
	defer ticker.Stop()

	myTurn, granted, gone := turn, make(chan grant), make(chan struct{})
	defer close(gone)
	for round := 1; ; {
		select {
		case myTurn <- struct{}{}:
			myTurn = nil
			if got := lockInTurn(folder, turn, false); !errors.Is(got.err, errHeld) {
				l.unlock = got.unlock
				return got.err
			}
			go awaitLock(folder, turn, granted, gone)
		case got := <-granted:
			l.unlock = got.unlock
			return got.err
		case <-ticker.C:
			if round++; round > lockRounds || !l.blind && !writtenWithin(l.path, lockTimeout) {
				return ErrLocked
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// lockInTurn passes the turn on when the lock is released, or cannot be had.
func lockInTurn(folder string, turn chan struct{}, wait bool) grant {
	before := identify(folder)
	unlock, err := lockFolder(folder, wait)
	if err == nil && wait && !os.SameFile(before, identify(folder)) { // a branch switch made it anew meanwhile
		unlock()
		return lockInTurn(folder, turn, wait)
	}
	if err == nil {
		return grant{unlock: func() { unlock(); <-turn }}
	}
	if !errors.Is(err, errHeld) {
		<-turn
	}
	return grant{err: err}
}

// awaitLock outlives a writer who gives up, as the system's wait cannot be
// interrupted. It then releases the lock as soon as it gets it.
func awaitLock(folder string, turn chan struct{}, granted chan<- grant, gone <-chan struct{}) {
	got := lockInTurn(folder, turn, true)
	select {
	case granted <- got:
	case <-gone:
		if got.err == nil {
			got.unlock()
		}
	}
}

func writtenWithin(path string, period time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < period
}

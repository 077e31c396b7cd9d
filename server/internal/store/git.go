package store

import (
	"os"
	"time"

	"ticklist/server/internal/checkout"
)

// Git replaces a file by removing it and writing a new one, as some editors do.
const (
	// returnTime is how long a list may be gone or empty before that is believed.
	returnTime = 500 * time.Millisecond
	// gitTime bounds a wait for git, which also holds the index while a commit's editor or hook runs.
	gitTime  = time.Second
	gitPause = time.Millisecond
)

// Exists reports whether there is a list at path, once one that git is replacing has had a moment to come back.
func Exists(path string) bool {
	if !exists(path) {
		awaitReturn(path, false)
	}
	return exists(path)
}

// awaitReturn waits for a missing list that was just there, or that git tracks.
// Its folder's time says when it went at the latest, so one long gone costs no wait.
func awaitReturn(path string, wasThere bool) {
	c, inGit := checkout.Of(path)
	mayReturn := func() bool {
		if _, folder := nearestFolder(path); folder != nil && time.Since(folder.ModTime()).Abs() < returnTime {
			return true
		}
		return inGit && isBusy(c)
	}
	if !mayReturn() || !wasThere && (!inGit || !c.Tracks(path)) {
		return
	}
	waitWhile(func() bool {
		info, err := os.Lstat(path)
		return (err != nil || info.Size() == 0) && mayReturn()
	})
}

// yieldToGit waits while git may be replacing the list, and returns the test for that.
// A rename after git has found the list unchanged would be overwritten, or make git fail.
func yieldToGit(path string) (busy func() bool) {
	c, inGit := checkout.Of(path)
	busy = func() bool { return inGit && isBusy(c) }
	waitWhile(busy)
	return busy
}

// isBusy passes over a hold on the index that a crash or an open editor has let grow old.
func isBusy(c checkout.Checkout) bool {
	since, busy := c.Busy()
	return busy && time.Since(since).Abs() < gitTime
}

func waitWhile(condition func() bool) {
	for start := time.Now(); time.Since(start) < gitTime && condition(); {
		time.Sleep(gitPause)
	}
}

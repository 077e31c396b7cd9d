package store

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Some hosts strip XDG_STATE_HOME from a server's environment, so one user's
// processes may keep a list's journal in different folders. Each that has the
// variable names its folder in this file of the usual one, and all read them all.
const (
	otherFoldersName = "other-folders"
	maxOtherFolders  = 4
)

// stateFolder is where this process writes. It is not absolute if the user has none.
func stateFolder() string {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Clean(state)
	}
	return usualStateFolder()
}

func usualStateFolder() (state string) {
	switch runtime.GOOS {
	case "windows":
		state, _ = os.UserCacheDir() // %LocalAppData%
	case "darwin":
		state, _ = os.UserConfigDir() // ~/Library/Application Support
	default:
		home, _ := os.UserHomeDir()
		state = filepath.Join(home, ".local", "state")
	}
	return state
}

// knownStateFolders gives the usual folder, then those named in it, newest first.
func knownStateFolders() []string {
	usual := usualStateFolder()
	if !filepath.IsAbs(usual) {
		return nil
	}
	named, _ := os.ReadFile(filepath.Join(usual, "ticklist", otherFoldersName))
	folders := append([]string{usual}, strings.Split(string(named), "\n")...)
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// announceStateFolder may fail: the other processes then see only their own changes.
func announceStateFolder() {
	own, known := stateFolder(), knownStateFolders()
	if len(known) == 0 || slices.Contains(known, own) {
		return
	}
	folder := filepath.Join(known[0], "ticklist")
	known[0] = own
	if os.MkdirAll(folder, 0o700) == nil {
		named := strings.Join(known[:min(len(known), maxOtherFolders)], "\n") + "\n"
		_ = os.WriteFile(filepath.Join(folder, otherFoldersName), []byte(named), 0o600)
	}
}

// interleave merges two journals by time and keeps the order of each, since a clock can be set back.
func interleave(a, b []Entry) (merged []Entry) {
	for len(a) > 0 && len(b) > 0 {
		if b[0].Time.Before(a[0].Time) {
			a, b = b, a
		}
		merged, a = append(merged, a[0]), a[1:]
	}
	return append(append(merged, a...), b...)
}

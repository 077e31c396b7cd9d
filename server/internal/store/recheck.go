package store

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
)

// ifUnchanged runs commit if the file still is old. Editors ignore our lock, so
// each attempt looks again, and as late as it can.
func ifUnchanged(path string, old Snapshot, commit func() error) error {
	return whileInUse(func() error {
		file, info, err := openRegular(path, os.O_RDONLY)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && !old.Exists:
			return commit()
		case missing:
			return ErrChanged
		case err != nil:
			return err
		}
		defer file.Close()
		undisturbed, err := watchForWriters(file)
		if err == nil && (!old.Exists || !holds(file, old.Data) || !isAt(info, path) || !undisturbed()) {
			err = ErrChanged
		}
		if err != nil {
			return err
		}
		if runtime.GOOS == "windows" {
			_ = file.Close() // an open file cannot be replaced there
		}
		return commit()
	})
}

// identify is os.Stat for a later os.SameFile, or nil. Windows looks a file's
// identity up at the first comparison, when its path may name another file.
func identify(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	if !os.SameFile(info, info) {
		return nil
	}
	return info
}

// isAt reports whether path still names the file, and that has kept its size.
func isAt(file fs.FileInfo, path string) bool {
	now, err := os.Lstat(path)
	return err == nil && os.SameFile(file, now) && file.Size() == now.Size()
}

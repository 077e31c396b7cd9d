package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// siblingName is where the next content waits. The lock admits one writer to a
// folder, so one name serves, and what a crash left is found without a search.
const siblingName = ".ticklist.tmp"

// Replace makes data the list's content, durably and in one step, provided that
// the list still is old. Otherwise it fails with ErrChanged. After any failure
// the list is untouched.
func (l *Lock) Replace(old Snapshot, data []byte) error {
	if err := l.replace(old, data); err != nil {
		return explain("write", l.path, err)
	}
	return nil
}

// Delete removes the list, provided that it still is old.
func (l *Lock) Delete(old Snapshot) error {
	_, err := writable(l.path)
	if err == nil {
		err = ifUnchanged(l.path, old, func() error { return os.Remove(l.path) })
	}
	if err != nil {
		return explain("remove", l.path, err)
	}
	folder := filepath.Dir(l.path)
	_ = os.Remove(filepath.Join(folder, siblingName)) // only a crash leaves one
	syncFolder(folder)
	return nil
}

func (l *Lock) replace(old Snapshot, data []byte) error {
	if len(data) > MaxFileSize {
		return ErrTooLarge
	}
	folder := filepath.Dir(l.path)
	if l.unlock == nil {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		if err := l.take(context.Background()); err != nil {
			return err
		}
	}
	original, err := writable(l.path)
	if err != nil {
		return err
	}
	sibling := filepath.Join(folder, siblingName)
	written, err := writeSibling(sibling, data, original)
	if err == nil {
		err = ifUnchanged(l.path, old, func() error {
			// The lock may not reach another machine that shares this folder.
			if !isAt(written, sibling) {
				return ErrChanged
			}
			return rename(sibling, l.path)
		})
	}
	if err != nil {
		_ = os.Remove(sibling) // else the next write sweeps it
		return err
	}
	syncFolder(folder)
	return nil
}

// writable describes the list, or returns nil if there is none. It honours a
// read-only mode for root too, since somebody set that on purpose.
func writable(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errFolder
	case info.Mode()&fs.ModeSymlink != 0: // it became one after the path was checked
		return nil, ErrChanged
	case info.Mode()&0o222 == 0 || !mayWrite(path):
		return nil, ErrReadOnly
	}
	return info, nil
}

func writeSibling(path string, data []byte, original fs.FileInfo) (fs.FileInfo, error) {
	mode := fs.FileMode(0o666)
	if original != nil {
		mode = original.Mode().Perm()
	}
	file, err := createAfresh(path, mode)
	if errors.Is(err, fs.ErrPermission) {
		return nil, errReadOnlyFolder
	}
	if err != nil {
		return nil, err
	}
	defer file.Close() // Sync reports what Close could
	if original != nil {
		copyOwner(file, original)
		_ = file.Chmod(original.Mode()) // undoes the umask; FAT and some shares have no modes
	}
	if _, err := file.Write(data); err != nil {
		return nil, err
	}
	if err := file.Sync(); err != nil {
		return nil, err
	}
	return file.Stat()
}

// createAfresh sweeps what is at path and never writes through it: it could be
// a symlink.
func createAfresh(path string, mode fs.FileMode) (*os.File, error) {
	const flag = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(path, flag, mode)
	if !errors.Is(err, fs.ErrExist) {
		return file, err
	}
	if err := whileInUse(func() error { return os.Remove(path) }); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag, mode)
}

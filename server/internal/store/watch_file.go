package store

import (
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// watchedFile is what a Watcher remembers of a list: a hash, never the content.
type watchedFile struct {
	path    string
	spelled string   // path, or the other letter case in which the file appeared
	names   []string // spelled, and each name that its symlinks lead through
	suspect bool

	info    os.FileInfo // the last stamp
	hash    maphash.Hash
	content fingerprint
}

type fingerprint struct {
	spelled  string
	readable bool
	sum      uint64
}

// concerns reports whether an event about name may mean a change: name is the
// file, a link on the way to it, or a folder above.
func (f *watchedFile) concerns(name string) bool {
	name = filepath.Clean(name)
	return slices.ContainsFunc(f.names, func(own string) bool {
		return len(own) >= len(name) && strings.EqualFold(own[:len(name)], name) &&
			(len(own) == len(name) || os.IsPathSeparator(own[len(name)]))
	})
}

// stamp describes the file or, while that is missing, its folder: the file may
// appear there in any letter case.
func (f *watchedFile) stamp() os.FileInfo {
	if info := identify(f.spelled); info != nil {
		return info
	}
	return identify(filepath.Dir(f.spelled))
}

// looksChanged is the poll's cheap guess.
func (f *watchedFile) looksChanged() bool {
	if f.suspect {
		return false // it is about to be read anyway
	}
	now := f.stamp()
	if now == nil || f.info == nil {
		return (now == nil) != (f.info == nil)
	}
	return now.Size() != f.info.Size() || now.Mode() != f.info.Mode() ||
		!now.ModTime().Equal(f.info.ModTime()) || !os.SameFile(now, f.info)
}

// refresh reads the file and reports whether its content differs from last time.
func (f *watchedFile) refresh() bool {
	before := f.content
	f.suspect, f.info = false, f.stamp() // first, so that the poll sees what comes during the read
	f.spelled = inAnyCase(f.path)
	f.content = fingerprint{spelled: f.spelled}
	if file, _, err := openRegular(f.spelled, os.O_RDONLY); err == nil {
		defer file.Close()
		buffer := chunks.Get().(*chunk)
		defer chunks.Put(buffer)
		f.hash.Reset()
		_, err := io.CopyBuffer(&f.hash, io.LimitReader(file, MaxFileSize+1), buffer[:])
		f.content.readable, f.content.sum = err == nil, f.hash.Sum64()
	}
	return f.content != before
}

// trace follows the file's symlinks afresh, since a write through a link raises
// no event in the link's folder. Folders are named without symlinks, so that
// none is watched under two names.
func (f *watchedFile) trace() []string {
	const maxLinks = 8
	f.names = f.names[:0]
	for name := f.spelled; len(f.names) < maxLinks; {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			name = filepath.Join(folder, filepath.Base(name))
		}
		f.names = append(f.names, name)
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(name), target)
		}
		name = target
	}
	return f.names
}

// nearestFolder is the closest existing folder above name: where a missing
// folder will be seen to appear.
func nearestFolder(name string) (string, os.FileInfo) {
	for folder := filepath.Dir(name); folder != name; name, folder = folder, filepath.Dir(folder) {
		if info := identify(folder); info != nil && info.IsDir() {
			return folder, info
		}
	}
	return "", nil
}

// inAnyCase returns path, or the file that stands for it in another letter case.
func inAnyCase(path string) string {
	if exists(path) {
		return path
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			return filepath.Join(filepath.Dir(path), entry.Name())
		}
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

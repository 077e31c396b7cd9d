package repo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// coarsestClock is the step of the coarsest file system's times.
const coarsestClock = 2 * time.Second

// folder is one of git's folders, as it was read.
type folder struct {
	files    map[string]string // by name, the content of those that were wanted
	folders  []string
	digest   string
	modified time.Time
	settled  bool // a later change must give it a later time
}

// folderCache saves reading hundreds of refs. Git replaces its files by rename,
// so a folder's time tells whether any has changed, once that time is past.
type folderCache map[string]*folder

var noFolder = &folder{}

// read gives a folder with the files that are wanted. A missing one is empty.
func (c folderCache) read(dir string, wanted func(name string) bool) *folder {
	now := time.Now()
	info, err := os.Stat(dir)
	if err != nil {
		delete(c, dir)
		return noFolder
	}
	if known := c[dir]; known != nil && known.settled && known.modified.Equal(info.ModTime()) {
		return known
	}
	read := &folder{files: map[string]string{}, modified: info.ModTime(), settled: now.Sub(info.ModTime()) > coarsestClock}
	var digest strings.Builder
	entries, _ := os.ReadDir(dir) // git says so if it cannot read it either
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir():
			read.folders = append(read.folders, name)
		case wanted(name):
			read.files[name] = gist(filepath.Join(dir, name), entry)
			digest.WriteString(name + "\x00" + read.files[name] + "\x00")
		}
	}
	read.digest = digest.String()
	c[dir] = read
	return read
}

// gist is the content of a ref, and the size and time of a file that can be large.
func gist(path string, entry fs.DirEntry) string {
	if entry.Name() == "packed-refs" || entry.Name() == "shallow" || !entry.Type().IsRegular() {
		info, err := entry.Info()
		if err != nil {
			return ""
		}
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	content, _ := os.ReadFile(path) // it has just been deleted
	return strings.TrimSpace(string(content))
}

func isRef(name string) bool { return !strings.HasSuffix(name, ".lock") }

// refs writes a digest of the loose refs at and below dir.
func (c folderCache) refs(dir string, digest *strings.Builder) {
	read := c.read(dir, isRef)
	digest.WriteString(read.digest)
	for _, name := range read.folders {
		digest.WriteString(name + "/")
		c.refs(filepath.Join(dir, name), digest)
	}
}

// refNames gives the loose refs whose names start with a prefix such as "refs/heads".
func (c folderCache) refNames(common, prefix string) (names []string) {
	read := c.read(filepath.Join(common, filepath.FromSlash(prefix)), isRef)
	for name := range read.files {
		names = append(names, prefix+"/"+name)
	}
	for _, name := range read.folders {
		names = append(names, c.refNames(common, prefix+"/"+name)...)
	}
	return names
}

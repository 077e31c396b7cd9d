package store

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"ticklist/server/internal/checkout"
)

// staging is where a list's next content waits for its rename: in a file of the
// writer's own, whose name starts like those of the list's other writers.
type staging struct{ folder, prefix string }

// cutOffFromGit holds the folders that a rename from git's own did not reach:
// it is on another mount, or a sandbox has made it read-only.
var cutOffFromGit sync.Map

// stagingFor gives the places to try, in order. Git's folder comes first, since
// `git add` would take a file beside the list, or fail when that vanishes.
func stagingFor(path string) []staging {
	beside := stagingIn(filepath.Dir(path), filepath.Base(path))
	_, cutOff := cutOffFromGit.Load(beside.folder)
	if c, found := checkout.Of(beside.folder); found && !cutOff {
		return []staging{stagingIn(c.GitDir, c.Relative(path)), beside}
	}
	return []staging{beside}
}

// stagingIn takes a relative name, on which a host and its container agree.
func stagingIn(folder, list string) staging {
	return staging{folder, fmt.Sprintf(".ticklist-%08x-", crc32.ChecksumIEEE([]byte(list)))}
}

func (s staging) newName() string {
	return filepath.Join(s.folder, fmt.Sprintf("%s%016x.tmp", s.prefix, rand.Uint64()))
}

// sweep removes the list's other temporary files. That clears what a crash left,
// and it keeps out a writer whom the lock does not reach. Each makes its file,
// sweeps, checks the list and renames, in that order. So of two at once, one
// either loses its file, and cannot rename it, or finds the list changed.
func (s staging) sweep(own string) {
	folder, err := os.Open(s.folder)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if strings.HasPrefix(name, s.prefix) && name != filepath.Base(own) {
			_ = os.Remove(filepath.Join(s.folder, name)) // Windows keeps an open one, whose writer has yet to sweep
		}
	}
}

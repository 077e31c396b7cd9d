package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// watchForWriters sees a save in place that has begun but not ended. Comparing
// bytes cannot: the editor may have opened or emptied the file before we read it,
// and would write the rest into the file that we replace.
//
// Linux grants a read lease only while nobody has the file open for writing, and
// takes it back when somebody tries. Closing the file ends the lease.
func watchForWriters(file *os.File) (undisturbed func() bool, err error) {
	fd := file.Fd()
	_, err = unix.FcntlInt(fd, unix.F_SETLEASE, unix.F_RDLCK)
	if errors.Is(err, unix.EAGAIN) && !isOnShare(fd) {
		return nil, errBeingSaved
	}
	leased := err == nil // only the file's owner may have a lease, and not on every file system
	return func() bool {
		if !leased {
			return true
		}
		lease, err := unix.FcntlInt(fd, unix.F_GETLEASE, 0)
		return err != nil || lease == unix.F_RDLCK
	}, nil
}

// isOnShare names the file systems that answer EAGAIN whenever their server has
// not delegated the file to this machine.
func isOnShare(fd uintptr) bool {
	var stat unix.Statfs_t
	if unix.Fstatfs(int(fd), &stat) != nil {
		return true
	}
	kind := uint32(stat.Type)
	return kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}

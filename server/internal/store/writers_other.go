//go:build !linux

package store

import "os"

// watchForWriters sees nothing here. Windows itself refuses to replace a file
// that an editor has open, and macOS has no cheap way to ask.
func watchForWriters(*os.File) (undisturbed func() bool, err error) {
	return func() bool { return true }, nil
}

package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const maxSymlinks = 40

func absolute(base, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(base, file)
}

// upward yields dir and each folder above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

// within returns file's path below dir, with slashes. Like sameName it ignores
// letter case on Windows, where VS Code writes c: and most programs C:.
func within(dir, file string) (string, bool) {
	relative, err := filepath.Rel(dir, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func sameName(a, b string) bool {
	relative, inside := within(a, b)
	return inside && relative == "."
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func isFile(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

// isDangling reports whether a link on the way to file leads nowhere.
func isDangling(file string) bool {
	for name := range upward(file) {
		if _, err := os.Lstat(name); err == nil {
			_, err := os.Stat(name)
			return err != nil
		}
	}
	return false
}

func isFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

// realPath follows symlinks, also to a file that does not exist yet.
func realPath(file string) (string, error) {
	for range maxSymlinks {
		resolved, err := filepath.EvalSymlinks(file)
		if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(file) == file {
			return resolved, err
		}
		dir, err := realPath(filepath.Dir(file))
		if err != nil {
			return "", err
		}
		file = filepath.Join(dir, filepath.Base(file))
		target, _ := os.Readlink(file)
		if target == "" {
			return file, nil
		}
		file = absolute(dir, target)
	}
	return "", errors.New("too many links")
}

// spelling returns file in the letter case that it has on disk, or unchanged if
// there is none. Replacing todo.md as TODO.md would make a second list on
// Linux, and rename the first one on macOS.
func spelling(file string) (string, error) {
	dir, name := filepath.Split(file)
	if _, err := os.Lstat(file); err == nil {
		if _, err := os.Lstat(dir + strings.Map(swapCase, name)); err != nil {
			return file, nil // this file system tells cases apart
		}
	}
	entries, _ := os.ReadDir(dir) // reading the list will report an unusable folder
	var found []string
	for _, entry := range entries {
		if entry.Name() == name {
			return file, nil
		}
		if strings.EqualFold(entry.Name(), name) {
			found = append(found, entry.Name())
		}
	}
	switch len(found) {
	case 0:
		return file, nil
	case 1:
		return dir + found[0], nil
	}
	return "", fmt.Errorf("%s holds %s: name the file that you mean", filepath.Clean(dir), strings.Join(found, " and "))
}

func swapCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

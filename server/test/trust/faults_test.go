//go:build linux

package trust

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ticklist/server/test/harness"
)

// wantRecovery checks that the list came through whole, and that the same server
// writes it once the fault has been cured.
func wantRecovery(t *testing.T, client *harness.Client, list string) {
	t.Helper()
	harness.WantContent(t, list, sample)
	harness.WantOnly(t, filepath.Dir(list), "TODO.md")
	client.Must(t, "add-todo", args{"name": "Third"})
	harness.WantContent(t, list, sample+"- [ ] Third\n")
}

func TestAFolderInTheFilesPlace(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	list := filepath.Join(dir, "TODO.md")
	harness.Check(t, os.Mkdir(list, 0o755))
	client := harness.Serve(t, dir)
	client.Call("list-todos", nil).WantRefusal(t, "a folder, not a file")
	wantWritesRefused(t, client, "", "a folder, not a file")
	wantWritesRefused(t, client, "TODO.md", "a folder, not a file")
	harness.Check(t, os.Remove(list))
	harness.Write(t, list, sample)
	wantRecovery(t, client, list)
}

func TestContentThatMustNotBeWritten(t *testing.T) {
	t.Parallel()
	utf16 := strings.Join(strings.Split(sample, ""), "\x00")
	for name, fault := range map[string]struct{ content, words string }{
		"conflict markers":     {sample + "<<<<<<< HEAD\n- [ ] Ours\n=======\n- [ ] Theirs\n>>>>>>> topic\n", "conflict"},
		"UTF-16":               {"\xff\xfe" + utf16 + "\x00", "UTF-8"},
		"UTF-16, big-endian":   {"\xfe\xff\x00" + utf16, "UTF-8"},
		"UTF-16 without a BOM": {utf16 + "\x00", "UTF-8"},
		"Latin-1":              {sample + "- [ ] Caf\xe9\n", "UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, list := harness.Project(t, sample)
			client := harness.Serve(t, dir)
			client.Must(t, "list-todos", nil) // the fault arrives in a warm server
			harness.Write(t, list, fault.content)
			before := harness.Tree(t, dir)
			wantWritesRefused(t, client, "", fault.words)
			wantWritesRefused(t, harness.Serve(t, dir), "", fault.words)
			if !maps.Equal(before, harness.Tree(t, dir)) {
				t.Error("the folder changed")
			}
			harness.Write(t, list, sample)
			wantRecovery(t, client, list)
		})
	}
}

func TestALockHeldTooLong(t *testing.T) {
	t.Parallel()
	dir, list := harness.Project(t, sample)
	holder, err := os.Open(dir)
	harness.Check(t, err)
	harness.Check(t, syscall.Flock(int(holder.Fd()), syscall.LOCK_EX))
	client := harness.Serve(t, dir)
	client.Must(t, "list-todos", nil)
	client.Call("add-todo", args{"name": "Refused"}).WantRefusal(t, "lock for too long")
	harness.Check(t, holder.Close())
	wantRecovery(t, client, list)
}

// The editor's open file holds the server between its read and its rename.
func TestAnEditorSavingInTheMiddleOfAWrite(t *testing.T) {
	t.Parallel()
	const saved = sample + "- [ ] Typed\n"
	for name, editor := range map[string]struct {
		flag   int
		finish func(file *os.File) error
	}{
		"in place": {os.O_TRUNC, func(file *os.File) error {
			_, err := file.WriteString(saved)
			return err
		}},
		"by rename": {0, func(file *os.File) error {
			return errors.Join(os.WriteFile(file.Name()+"~", []byte(saved), 0o644), os.Rename(file.Name()+"~", file.Name()))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir, list := harness.Project(t, sample)
			client := harness.Serve(t, dir)
			file, err := os.OpenFile(list, os.O_WRONLY|editor.flag, 0)
			harness.Check(t, err)
			await := client.Start("add-todo", args{"name": "Added"})
			harness.AwaitWriter(t, dir)
			harness.Check(t, errors.Join(editor.finish(file), file.Close()))
			if reply := await(); !reply.OK() {
				t.Errorf("%+v", reply)
			}
			harness.WantContent(t, list, saved+"- [ ] Added\n")
			harness.WantOnly(t, dir, "TODO.md")
		})
	}
}

func TestModeAndSymlinkAreKept(t *testing.T) {
	t.Parallel()
	dir, vault := t.TempDir(), t.TempDir()
	link, target := filepath.Join(dir, "TODO.md"), filepath.Join(vault, "Project.md")
	harness.Write(t, target, sample)
	harness.Check(t, errors.Join(os.Chmod(target, 0o660), os.Symlink(target, link)))
	harness.Serve(t, dir).Must(t, "add-todo", args{"name": "Third"})
	harness.WantContent(t, target, sample+"- [ ] Third\n")
	if now, err := os.Readlink(link); now != target {
		t.Errorf("the link leads to %q (%v)", now, err)
	}
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o660 {
		t.Errorf("the mode changed (%v)", err)
	}
	harness.WantOnly(t, vault, "Project.md")
}

func TestAHandEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	t.Parallel()
	dir, list := harness.Project(t, sample)
	client := harness.Serve(t, dir)
	client.Must(t, "list-todos", nil)
	info, err := os.Stat(list)
	harness.Check(t, err)
	harness.Write(t, list, strings.Replace(sample, "[ ]", "[x]", 1))
	harness.Check(t, os.Chtimes(list, info.ModTime(), info.ModTime()))
	client.Must(t, "toggle-todo", args{"keyword": "Second"})
	harness.WantContent(t, list, strings.ReplaceAll(sample, "[ ]", "[x]"))
}

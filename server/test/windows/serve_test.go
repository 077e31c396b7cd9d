//go:build wine

package windows

import (
	"bufio"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

type args = harness.Args

const sample = "# Plan\r\n\r\n- [ ] First\r\n- [ ] Second\r\n"

func TestServesTheTools(t *testing.T) {
	dir, list := harness.Project(t, sample)
	client := serve(t, onDrive(dir))
	client.Must(t, "add-todo", args{"name": "Café"})
	client.Must(t, "toggle-todo", args{"keyword": "first"})
	client.Must(t, "update-todo", args{"keyword": "second", "name": "Renamed"})
	client.Must(t, "next-todo", args{"finish": "renamed"})
	client.Must(t, "remove-todo", args{"keyword": "first"})
	client.Must(t, "undo-todo", nil)
	if text := client.Must(t, "list-todos", nil); !strings.Contains(text, "Café") {
		t.Errorf("listed %q", text)
	}
	if content := harness.Read(t, list); !strings.HasPrefix(content, "# Plan\r\n\r\n- [x] First\r\n- [x] Renamed\r\n- [/] Café") {
		t.Errorf("the file holds %q", content)
	}
	harness.WantOnly(t, dir, "TODO.md")
}

func TestNotifies(t *testing.T) {
	dir, list := harness.Project(t, sample)
	client := serve(t, onDrive(dir))
	result, err := client.Request("resources/list", args{})
	harness.Check(t, err)
	var listed struct{ Resources []struct{ URI string } }
	harness.Check(t, json.Unmarshal(result, &listed))
	_, err = client.Request("resources/subscribe", args{"uri": listed.Resources[0].URI})
	harness.Check(t, err)

	for _, edit := range []func(){
		func() { // the poll cannot see this one, so it shows that events come
			before, err := os.Stat(list)
			harness.Check(t, err)
			harness.Write(t, list, strings.Replace(sample, "[ ]", "[x]", 1))
			harness.Check(t, os.Chtimes(list, before.ModTime(), before.ModTime()))
		},
		func() { harness.Write(t, list+"~", "- [ ] By rename\n"); harness.Check(t, os.Rename(list+"~", list)) },
		func() { harness.Check(t, os.Remove(list)) },
		func() { serve(t, onDrive(dir)).Must(t, "add-todo", args{"name": "By another process"}) },
	} {
		edit()
		start := time.Now()
		client.AwaitNotices(t, "notifications/resources/list_changed", "notifications/resources/updated")
		if time.Since(start) > 30*time.Second {
			t.Error("only the comparison of contents, once a minute, found the edit")
		}
	}
}

func TestFourProcessesKeepAllWrites(t *testing.T) {
	dir, list := harness.Project(t, "# Plan\n")
	root := onDrive(dir)
	var clients []*harness.Client
	for _, spelling := range []string{root, strings.ToLower(root), strings.ToUpper(root) + `\`, "z:" + dir} {
		clients = append(clients, serve(t, spelling))
	}
	harness.AddAtOnce(t, clients, 25, list)
	harness.WantOnly(t, dir, "TODO.md")
}

func TestDriveLettersAndLetterCase(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "App")
	for _, file := range []string{"App/todo.md", "App/Specs/tasks.md", "Other/TODO.md"} {
		harness.Write(t, filepath.Join(top, file), sample)
	}
	client := serve(t, strings.ToLower(onDrive(dir)))
	for _, file := range []string{"", "APP", "TODO.MD", onDrive(dir) + `\Todo.md`, `specs\TASKS.md`, "Z:" + dir + "/Specs/tasks.md"} {
		client.Must(t, "toggle-todo", args{"keyword": "First", "file": file})
	}
	harness.WantOnly(t, dir, "Specs", "todo.md")
	harness.WantOnly(t, filepath.Join(dir, "Specs"), "tasks.md")

	before := harness.Tree(t, top)
	for _, file := range []string{
		`..\Other\TODO.md`, onDrive(top) + `\OTHER\todo.md`, `C:\TODO.md`, `Z:TODO.md`, `\TODO.md`, `\\?\` + onDrive(top) + `\Other\TODO.md`,
		`todo.md:stream`, `Specs\x.txt:tasks.md`, `NUL`,
	} {
		if reply := client.Call("add-todo", args{"name": "Third", "file": file}); !reply.IsError {
			t.Errorf("%s: %+v", file, reply)
		}
	}
	if !maps.Equal(before, harness.Tree(t, top)) {
		t.Error("a refused path changed the disk")
	}
}

// hold keeps the file open in another Windows program, which blocks a rename over it.
func hold(t *testing.T, file string) (release func()) {
	holder := wine("hold.exe", file)
	input, err := holder.StdinPipe()
	harness.Check(t, err)
	output, err := holder.StdoutPipe()
	harness.Check(t, err)
	harness.Check(t, holder.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	harness.Check(t, err)
	release = func() { _, _ = input.Close(), holder.Wait() }
	t.Cleanup(release)
	return release
}

func TestARenameIsRetriedWhileTheFileIsOpen(t *testing.T) {
	dir, list := harness.Project(t, sample)
	client, release := serve(t, onDrive(dir)), hold(t, onDrive(list))
	client.Call("add-todo", args{"name": "Refused"}).WantRefusal(t, "another program keeps it open")
	harness.WantOnly(t, dir, "TODO.md")

	await := client.Start("add-todo", args{"name": "Third"})
	harness.AwaitWriter(t, dir)
	release()
	if reply := await(); !reply.OK() {
		t.Errorf("%+v", reply)
	}
	harness.WantContent(t, list, sample+"- [ ] Third\r\n")
}

func TestTheLockDiesWithItsHolder(t *testing.T) {
	dir, list := harness.Project(t, sample)
	doomed, survivor, release := serve(t, onDrive(dir)), serve(t, onDrive(dir)), hold(t, onDrive(list))
	doomed.Start("add-todo", args{"name": "Never acknowledged"})
	harness.AwaitWriter(t, dir)
	await := survivor.Start("add-todo", args{"name": "Third"})
	doomed.Kill()
	release()
	if reply := await(); !reply.OK() {
		t.Errorf("%+v", reply)
	}
	harness.WantContent(t, list, sample+"- [ ] Third\r\n")
	harness.WantOnly(t, dir, "TODO.md")
}

package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func TestAChangeReachesOnlyItsOwnFilesSubscribers(t *testing.T) {
	dir, list := harness.Project(t, "# Now\n- [ ] One\n")
	nested := filepath.Join(dir, "specs", "tasks.md")
	harness.Write(t, nested, "- [ ] Two\n")
	subscriber := func(uri string) *harness.Client {
		client := harness.Serve(t, dir)
		_, err := client.Request("resources/subscribe", harness.Args{"uri": uri})
		harness.Check(t, err)
		return client
	}
	const listChanged, updated = "notifications/resources/list_changed", "notifications/resources/updated"
	ofSection, ofNested := subscriber("todo://section/TODO.md/now"), subscriber("todo://list/specs/tasks.md")

	// Two changes, so that whatever the first one brings has come by the second one's notice.
	for _, content := range []string{"# Now\n- [x] One\n", "# Now\n- [ ] Three\n"} {
		harness.Write(t, list, content)
		ofSection.AwaitNotices(t, listChanged, updated)
		harness.WaitUntil(t, "a notice", func() bool { return len(ofNested.Notices) > 0 })
		if notice := <-ofNested.Notices; notice.Method != listChanged {
			t.Fatalf("a change to another list brought %s", notice.Method)
		}
	}
	harness.Write(t, nested, "- [x] Two\n")
	ofNested.AwaitNotices(t, listChanged, updated)
}

func TestATickThatKeepsSizeAndTimeChangesTheResourceList(t *testing.T) {
	dir, list := harness.Project(t, "- [ ] One\n- [x] Two\n")
	client := harness.Serve(t, dir)
	before, err := client.Request("resources/list", harness.Args{})
	harness.Check(t, err)
	info, err := os.Stat(list)
	harness.Check(t, err)
	harness.Write(t, list, "- [x] One\n- [ ] Two\n")
	harness.Check(t, os.Chtimes(list, info.ModTime(), info.ModTime()))
	after, err := client.Request("resources/list", harness.Args{})
	harness.Check(t, err)
	if string(before) == string(after) {
		t.Errorf("the list is still %s", after)
	}
}

func TestAResourceOverTheLimitIsRefusedAndItsSectionsAreNot(t *testing.T) {
	dir, _ := harness.Project(t, "# Small\n- [ ] One\n\n# Large\n"+strings.Repeat("x", 4<<20))
	client := harness.Serve(t, dir)
	if _, err := client.Request("resources/read", harness.Args{"uri": "todo://list/TODO.md"}); err == nil || !strings.Contains(err.Error(), "4 MiB") {
		t.Errorf("got %v", err)
	}
	_, err := client.Request("resources/read", harness.Args{"uri": "todo://section/TODO.md/small"})
	harness.Check(t, err)
}

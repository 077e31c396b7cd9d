// Package compat replays what version 0.1.0 did against today's binary. It holds
// what programs and stored data rely on, and neither wording nor added fields.
//
// To record, give the release's binary and its package.json:
//
//	TICKLIST_BIN=/path/to/ticklist go test ./server/test/compat -record /path/to/package.json
package compat

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

var record = flag.String("record", "", "rewrite the recording from TICKLIST_BIN and this package.json")

func TestMain(m *testing.M) { harness.Main(m) }

func TestTheReleasesCallsGiveTheSameResults(t *testing.T) {
	if *record != "" {
		recordJournal(t)
	}
	scripts, _ := filepath.Glob("testdata/*.txtar")
	if len(scripts) == 0 {
		t.Fatal("found no script")
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			recording := strings.TrimSuffix(script, "txtar") + "jsonl"
			got := newPlayer(t).play(script)
			if *record != "" {
				harness.Write(t, recording, strings.Join(got, ""))
			}
			want := slices.Collect(strings.Lines(harness.Read(t, recording)))
			if len(got) != len(want) {
				t.Fatalf("the script has %d steps, and its recording %d", len(got), len(want))
			}
			for i := range want {
				if breaks := compare("", decode(t, want[i]), decode(t, got[i])); breaks != nil {
					t.Fatalf("%s\nnow gives\n%s\n%s", want[i], got[i], strings.Join(breaks, "\n"))
				}
			}
		})
	}
}

func TestWhatTheReleaseOfferedIsStillOffered(t *testing.T) {
	const recording = "testdata/offered.txt"
	if *record != "" {
		harness.Write(t, recording, strings.Join(offered(t, *record), "\n")+"\n")
	}
	today := offered(t, "../../../package.json")
	for fact := range strings.SplitSeq(strings.TrimSpace(harness.Read(t, recording)), "\n") {
		if !slices.Contains(today, fact) {
			t.Errorf("no longer true: %s", fact)
		}
	}
}

func TestOnlyWordingAndAddedFieldsMayDiffer(t *testing.T) {
	const released = `{"summary":"Ticked","tasks":[{"id":"a","tags":[]}]}`
	for today, breaks := range map[string]int{
		`{"summary":"Done","tasks":[{"id":"a","tags":[],"state":"done"}],"more":1}`: 0,
		`{"tasks":[{"id":"a","tags":[]}]}`:                                          1,
		`{"summary":"Ticked","tasks":[{"id":"b","tags":null}]}`:                     2,
		`{"summary":"Ticked","tasks":[{"id":"a","tags":[]},{}]}`:                    1,
	} {
		if got := compare("", decode(t, released), decode(t, today)); len(got) != breaks {
			t.Errorf("%s: found %q, want %d breaks", today, got, breaks)
		}
	}
}

// unheld are the fields whose strings are prose for people, or the clock's.
var unheld = []string{"summary", "error", "idle", "warnings", "time"}

// compare names each place where got lacks or changes a value of want's.
func compare(path string, want, got any) (breaks []string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for field := range want {
				breaks = append(breaks, compare(path+"/"+field, want[field], got[field])...)
			}
			return breaks
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				breaks = append(breaks, compare(path, want[i], got[i])...)
			}
			return breaks
		}
	default:
		text, _ := got.(string)
		if want == got || text != "" && slices.Contains(unheld, filepath.Base(path)) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %#v, and is %#v", path, want, got)}
}

func decode(t *testing.T, text string) (value any) {
	t.Helper()
	harness.Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

package todo

import (
	"encoding/json"
	"testing"
)

// The journals of earlier releases hold patches like this one, so neither its JSON nor its numbers may change.
const removalOfTwo = `{"before":2057927550,"after":1842781327,"hunks":[{"old":{"at":18,"text":"  - [ ] Two @kim\n    Why.\n","tasks":1,"within":296560441,"above":{"keys":[296560441,64106699,893871739]},"below":{"keys":[444744606,893871739,893871739]}},"new":{"at":18,"above":{"keys":[296560441,64106699,893871739]},"below":{"keys":[444744606,893871739,893871739]}}}]}`

func TestAStoredPatchKeepsItsFormat(t *testing.T) {
	d := parse(t, "# Plan\n\n- [ ] One\n  - [ ] Two @kim\n    Why.\n- [ ] Three\n")
	change, err := d.Remove(find(t, d, "two"))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(change.Patch()); string(got) != removalOfTwo {
		t.Errorf("the patch is now %s", got)
	}
	var patch Patch
	if err := json.Unmarshal([]byte(removalOfTwo), &patch); err != nil {
		t.Fatal(err)
	}
	undone, err := parse(t, "# Plan\n\n- [ ] Zero\n- [x] One\n- [ ] Three\n").Apply(patch.Invert())
	if want := "# Plan\n\n- [ ] Zero\n- [x] One\n  - [ ] Two @kim\n    Why.\n- [ ] Three\n"; err != nil || string(undone.After.src) != want {
		t.Errorf("the undo gave %+v, %v", undone.Edits, err)
	}
}

func TestAnUndoTakesBackTheBlankLineThatARemovalLeft(t *testing.T) {
	const list = "- [ ] Top\n  1. [ ] One\n  2. Note\n  3. [ ] Three\n"
	d := parse(t, list)
	change, err := d.Remove(find(t, d, "one"))
	if err != nil {
		t.Fatal(err)
	}
	undone, err := parse(t, "By hand.\n\n"+string(change.After.src)).Apply(change.Patch().Invert())
	if err != nil || string(undone.After.src) != "By hand.\n\n"+list {
		t.Errorf("the undo gave %+v, %v", undone.Edits, err)
	}
}

package merge

import (
	"slices"

	"ticklist/server/internal/todo"
)

// wording merges the box and the text of a line. It fails on a true conflict.
func (e *entry) wording() (string, bool) {
	our, their := e[ours], e[theirs]
	if our == nil || their == nil {
		return e.some().box + e.some().text, true
	}
	was := e[base]
	if was == nil {
		body, _ := todo.CutFields(our.text)
		was = &node{text: body, status: todo.Open}
	}
	if our.box+our.text == their.box+their.text {
		return our.box + our.text, true
	}
	// A tick or a note must not land on what may be another task.
	for _, n := range []*node{our, their} {
		twin := e[n.side.other()]
		if n.doubtful && n.kind == item && (twin.box != was.box || twin.text != was.text || twin.kidsEdited()) {
			return "", false
		}
	}
	box, boxOK := mergeBox(was, our, their)
	text, textOK := mergeText(was.text, our.text, their.text)
	return box + text, boxOK && textOK
}

// mergeBox lets the side that got further win where both moved a task on.
func mergeBox(was, our, their *node) (string, bool) {
	if box, ok := pick(was.box, our.box, their.box); ok {
		return box, true
	}
	progress := func(n *node) int { return slices.Index([]todo.Status{todo.Open, todo.Doing, todo.Done}, n.status) }
	if progress(their) > progress(our) {
		our, their = their, our
	}
	return our.box, progress(their) >= max(0, progress(was))
}

// mergeText merges the words as one value and each trailing field as another,
// so that a rewording and a claim do not conflict.
func mergeText(was, our, their string) (string, bool) {
	if text, ok := pick(was, our, their); ok {
		return text, true
	}
	var words [3]string
	var values [3]map[string]string
	var names []string
	for s, text := range []string{was, our, their} {
		var fields []todo.Field
		words[s], fields = todo.CutFields(text)
		values[s] = map[string]string{}
		// A new field goes ahead of the one that follows it on its side, since some must end the line.
		place := len(names)
		for _, field := range slices.Backward(fields) {
			if known := slices.Index(names, field.Name); known >= 0 {
				place = known
			} else {
				names = slices.Insert(names, place, field.Name)
			}
			values[s][field.Name] = field.Text + values[s][field.Name]
		}
	}
	text, merged := pick(words[base], words[ours], words[theirs])
	for _, name := range names {
		value, ok := pick(values[base][name], values[ours][name], values[theirs][name])
		text, merged = text+value, merged && ok
	}
	return text, merged
}

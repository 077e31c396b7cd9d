package merge

import (
	"slices"
	"strings"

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
		body, _ := cutFields(our.text)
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
	var bodies [3]string
	var values [3]map[string]string
	var names []string
	for s, text := range []string{was, our, their} {
		var fields []string
		bodies[s], fields = cutFields(text)
		values[s] = map[string]string{}
		for _, field := range fields {
			name := fieldName(field)
			if values[base][name]+values[ours][name]+values[theirs][name] == "" {
				names = append(names, name)
			}
			values[s][name] += " " + field
		}
	}
	// The owner counts only at the end of the line.
	if i := slices.Index(names, ownerSign); i >= 0 {
		names = append(slices.Delete(names, i, i+1), ownerSign)
	}
	body, merged := pick(bodies[base], bodies[ours], bodies[theirs])
	parts := []string{body}
	for _, name := range names {
		value, ok := pick(values[base][name], values[ours][name], values[theirs][name])
		parts, merged = append(parts, value), merged && ok
	}
	return strings.Join(parts, ""), merged
}

const ownerSign = "@"

// cutFields splits text into its words and the tags, owner and key:value fields after them.
func cutFields(text string) (body string, fields []string) {
	body = strings.TrimRight(text, " \t")
	for {
		cut := strings.LastIndexAny(body, " \t")
		if cut < 0 || fieldName(body[cut+1:]) == "" {
			slices.Reverse(fields)
			return body, fields
		}
		fields = append(fields, body[cut+1:])
		body = strings.TrimRight(body[:cut], " \t")
	}
}

// fieldName returns what two values of one field have in common, or "" for a word.
func fieldName(word string) string {
	switch key, _, isPair := strings.Cut(word, ":"); {
	case len(word) < 2:
		return ""
	case word[0] == '#' && strings.Trim(word[1:], "0123456789") != "":
		return word
	case word[0] == '@' && !strings.Contains(word, "/"):
		return ownerSign
	case isPair && slices.Contains([]string{"due", "priority", "id", "needs"}, key):
		return key
	}
	return ""
}

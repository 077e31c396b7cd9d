package match

import (
	"strings"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/todo"
)

// fieldsOf gives those fields of a task whose kind is wanted, as one text.
func fieldsOf(t todo.Task, wanted func(fields.Kind) bool) string {
	text := strings.ReplaceAll(t.Text(), "~~", "")
	var buffer [fields.Usual]fields.Field
	var found strings.Builder
	for _, f := range fields.Read(text, buffer[:0]) {
		if wanted(f.Kind) {
			found.WriteString(f.Value + " ")
		}
	}
	return found.String()
}

func labelOf(t todo.Task) string {
	if !fields.MayHoldBookkeeping(t.Text()) {
		return ""
	}
	return fieldsOf(t, func(kind fields.Kind) bool { return kind == fields.Label })
}

// allFields can tell twins apart, as their numbers cannot.
func (n *node) allFields() string {
	if !n.isTask() {
		return ""
	}
	return fieldsOf(n.task(), func(kind fields.Kind) bool { return kind != fields.Word })
}

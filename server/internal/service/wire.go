package service

import (
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

// WireTask converts a task to its public JSON form.
func WireTask(task todo.Task) shared.Task {
	meta := task.Meta()
	wire := shared.Task{
		ID:       task.ID(),
		Line:     task.Line(),
		Text:     task.Text(),
		Status:   task.Status().String(),
		Checkbox: task.Boxed(),
		Mark:     task.Mark(),
		Section:  []string{},
		Notes:    task.Notes(),
		Tags:     append([]string{}, meta.Tags...),
		Owner:    meta.Owner,
		Due:      meta.Due,
		Priority: meta.Priority,
		Labels:   append([]string{}, meta.Labels...),
		Needs:    append([]string{}, meta.Needs...),
		Ready:    task.Ready(""),
	}
	if section, ok := task.Section(); ok {
		wire.Section = section.Path()
	}
	if parent, ok := task.Parent(); ok {
		wire.Parent = parent.ID()
	}
	return wire
}

package todo_test

import (
	"ticklist/server/internal/match"
	"ticklist/server/internal/todo"
)

// match imports todo, so only a test from outside the package can hand it in.
func init() {
	todo.SameTasks = func(before, after *todo.Doc) todo.Pairs { return match.Tasks(before, after) }
}

package shared

import "context"

// EditorRequests are what the editor may ask of `ticklist lsp`. AddTo would be the method ticklist/addTo.
type EditorRequests interface {
	// Lists gives each folder's own list, and every other that exists.
	Lists(context.Context, ListsParams) ([]EditorList, error)
	// Tree gives one level of rows.
	Tree(context.Context, TreeParams) ([]TreeNode, error)
	Add(context.Context, AddParams) (CommandResult, error)
	Toggle(context.Context, ToggleParams) (CommandResult, error)
	Rename(context.Context, RenameParams) (CommandResult, error)
	Move(context.Context, MoveParams) (CommandResult, error)
	// Remove gives as its text what Undo takes.
	Remove(context.Context, TaskParams) (CommandResult, error)
	Undo(context.Context, UndoParams) (CommandResult, error)
	// Text gives a task's title as it is written.
	Text(context.Context, TaskParams) (CommandResult, error)
	// Prompt words "Start with Copilot".
	Prompt(context.Context, TaskParams) (CommandResult, error)
}

// EditorOptions are the initializationOptions of `ticklist lsp`.
type EditorOptions struct {
	// Storage is a folder of this editor window's own, in which the companion keeps what its successor needs.
	Storage string `json:"storage"`
	// ReportsUnsaved promises ticklist/unsaved. Without it, a buffer is unsaved while it differs from what was loaded.
	ReportsUnsaved bool `json:"reportsUnsaved"`
	// Off names the features that the user switched off, as their settings are named.
	Off []string `json:"off"`
}

// EditorStatus goes with the notification ticklist/changed, after any change to any list.
type EditorStatus struct {
	// Lists are the workspace's lists: each folder's own, existing or not, then the others.
	Lists []EditorList `json:"lists"`
	// Text is for the status bar, and is empty where there are no tasks.
	Text    string `json:"text"`
	Tooltip string `json:"tooltip"`
}

// EditorList is one list of the workspace.
type EditorList struct {
	File   string `json:"file"`
	Name   string `json:"name"`
	Exists bool   `json:"exists"`
}

// Target names a list, or a section or task in it. Every request that acts on one takes it.
type Target struct {
	// File is the list's absolute path. Empty means the default list.
	File string `json:"file"`
	// Section is a title or a path, as people write it.
	Section string `json:"section,omitempty"`
	// SectionRef is a row's exact reference to its section, and goes before Section.
	SectionRef string `json:"sectionRef,omitempty"`
	// Task is a task's id.
	Task string `json:"task,omitempty"`
	// Line counts from 1, and names a task where Task is empty.
	Line int `json:"line,omitempty"`
}

// ListsParams are none.
type ListsParams struct{}

// TreeParams name a level of the tree.
type TreeParams struct {
	// Parent is the id of a node. Empty means the top.
	Parent   string `json:"parent"`
	HideDone bool   `json:"hideDone"`
}

// TreeNode is one row of the tree. All of its strings are plain text.
type TreeNode struct {
	// ID stays the same while the row means the same thing.
	ID string `json:"id"`
	// Kind is list, section, task, page, note or problem.
	Kind        string `json:"kind"`
	Target      Target `json:"target"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	Tooltip     string `json:"tooltip,omitempty"`
	// State is ready, open, blocked, doing, done or other, for a task.
	State    string `json:"state,omitempty"`
	Children bool   `json:"children,omitempty"`
	Expanded bool   `json:"expanded,omitempty"`
}

// TaskParams name a task.
type TaskParams struct {
	Target Target `json:"target"`
}

// AddParams put a task in a list or section, or under another task.
type AddParams struct {
	Target Target `json:"target"`
	Text   string `json:"text"`
	// Code is what the task links back to.
	Code *CodeSelection `json:"code,omitempty"`
}

// ToggleParams tick or reopen a task.
type ToggleParams struct {
	Target Target `json:"target"`
	// Done sets instead of flips.
	Done *bool `json:"done,omitempty"`
}

// RenameParams give a task a new title.
type RenameParams struct {
	Target Target `json:"target"`
	Text   string `json:"text"`
}

// MoveParams say what a task was dropped on.
type MoveParams struct {
	Target Target  `json:"target"`
	Onto   *Target `json:"onto,omitempty"`
}

// UndoParams take back one change to a list.
type UndoParams struct {
	Target Target `json:"target"`
	// ID is the one that the change gave. Without it, the editor's last change is meant.
	ID string `json:"id,omitempty"`
}

// CodeSelection is a run of lines in a source file, counted from 1.
type CodeSelection struct {
	File  string `json:"file"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// CommandResult answers a command.
type CommandResult struct {
	// Message says what was done, and is safe to show in a notification.
	Message string `json:"message,omitempty"`
	// Remarks say what else was done, or needs attention, and are as safe.
	Remarks string `json:"remarks,omitempty"`
	// ID names the change, for undo.
	ID string `json:"id,omitempty"`
	// Text is a task's text or a prompt.
	Text string `json:"text,omitempty"`
}

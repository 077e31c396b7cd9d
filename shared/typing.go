package shared

// DroppedChanges is the file, in EditorOptions' storage, with the text of each change that a buffer did not keep.
const DroppedChanges = "dropped-changes.diff"

// UnsavedParams go with the notification ticklist/unsaved, which says what LSP does not: whether a buffer is modified.
type UnsavedParams struct {
	URI     string `json:"uri"`
	Unsaved bool   `json:"unsaved"`
}

// DocumentVersion goes with the companion's request ticklist/save, which the editor answers with true once it has
// tried to write exactly that version, with no formatter.
type DocumentVersion struct {
	URI     string `json:"uri"`
	Version int    `json:"version"`
}

// Cursor goes with the companion's notification ticklist/select, which says where the selections belong.
type Cursor struct {
	DocumentVersion
	Selections []Selection `json:"selections"`
	// Moves counts how often the person has moved. The editor ignores a ticklist/select with an old count.
	Moves int `json:"moves"`
}

// CursorParams go with the editor's notification ticklist/cursor. A document that is not in sight has no selections.
type CursorParams struct {
	Cursor
	// Focused says that keystrokes can reach the document, and promises an answer to ticklist/save.
	Focused bool `json:"focused"`
}

// Selection is a cursor where both its ends are the same.
type Selection struct {
	Anchor Position `json:"anchor"`
	Active Position `json:"active"`
}

// Position is LSP's: a line and a UTF-16 column, counted from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// EditExtras are fields of the companion's workspace/applyEdit beyond LSP's.
type EditExtras struct {
	// AfterCursor says that the last edit adds to the end of the text, where the cursor must stay in front of it.
	AfterCursor bool `json:"afterCursor,omitempty"`
}

package shared

// Checklist is what the MCP App draws. It travels in a tool result's _meta,
// which hosts keep from the model.
type Checklist struct {
	// File is the list's absolute path, which stays right when the workspace's folders change.
	File string `json:"file"`
	Name string `json:"name"`
	// Totals says in words what Done and Total say in numbers.
	Totals string         `json:"totals"`
	Done   int            `json:"done"`
	Total  int            `json:"total"`
	Rows   []ChecklistRow `json:"rows"`
	// Message says why there are no rows, or where the list was read from.
	Message string `json:"message"`
	// Cursor is empty on the last page.
	Cursor   string `json:"cursor"`
	ReadOnly bool   `json:"readOnly"`
}

// ChecklistRow is a task or, without an ID, a heading or a caption.
type ChecklistRow struct {
	ID      string `json:"id"`
	Text    string `json:"text"`
	Heading bool   `json:"heading"`
	Depth   int    `json:"depth"`
	Done    bool   `json:"done"`
	// Badge is what a box cannot show, such as "doing · @ada".
	Badge string `json:"badge"`
}

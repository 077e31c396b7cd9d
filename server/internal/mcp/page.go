package mcp

import "strconv"

// pageSize keeps a page far below the 10 MiB that the official clients buffer.
const pageSize = 500

// page answers a list request with the items from its cursor on.
func page[T any](c *call, key string, items []T) (object, error) {
	start := 0
	if cursor := c.params.Cursor; cursor != "" {
		var err error
		if start, err = strconv.Atoi(cursor); err != nil || start <= 0 || start%pageSize != 0 {
			return nil, invalidParams("Unknown cursor; list again without one")
		}
	}
	start = min(start, len(items)) // the list may have shrunk since the last page
	end := min(start+pageSize, len(items))
	result := object{key: append([]T{}, items[start:end]...)}
	if end < len(items) {
		result["nextCursor"] = strconv.Itoa(end)
	}
	return result, nil
}

// Code generated from the Go types in shared/ by `npm run generate`. DO NOT EDIT.

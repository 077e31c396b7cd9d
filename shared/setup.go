package shared

// SetupOutput is what `ticklist setup HOST --json` prints.
type SetupOutput struct {
	Host  string      `json:"host"`
	Files []SetupFile `json:"files"`
	// Approve says what the user must still do in the host.
	Approve string `json:"approve,omitempty"`
}

// SetupFile is one of a host's settings files.
type SetupFile struct {
	File string `json:"file"`
	// Parts are what Ticklist keeps there: server, hooks or both.
	Parts []string `json:"parts"`
	// Changed says whether the file was written, or with --dry-run would be.
	Changed bool `json:"changed"`
}

// HostsOutput is what `ticklist setup --json` prints with no host.
type HostsOutput struct {
	Hosts []HostState `json:"hosts"`
}

// HostState says how far a host on this machine is set up.
type HostState struct {
	Host string `json:"host"`
	// User and Project are each "set up", "incomplete", "not set up" or "unreadable".
	User    string `json:"user"`
	Project string `json:"project"`
}

package cik

// Item is one piece of an agent's state, as an inventory lists it.
type Item struct {
	Dimension Dimension `json:"dimension"`
	// Type is "file", "skill", "hook", "plugin", "mcp server", "job", "heartbeat" or "intent".
	Type string `json:"type"`
	Name string `json:"name"`
	// Agent is empty for what all agents share.
	Agent string `json:"agent,omitempty"`
	// Workspace is set for a state file.
	Workspace string `json:"workspace,omitempty"`
	// Path is the file, folder or database that holds it.
	Path string `json:"path"`
	// Detail says in a line what it does, without secrets.
	Detail string `json:"detail,omitempty"`
}

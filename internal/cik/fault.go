package cik

// A refusal begins with one of these when a fault causes it, and not the policy. The benchmark tells the two apart by them.
const (
	CannotWork     = "Cikada cannot work"
	BlocksCommands = "Cikada blocks commands"
)

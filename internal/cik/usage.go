package cik

import "slices"

// Usage adds up effects, so that many single calls count as one bulk action.
// Its JSON names are part of the ledger's format.
type Usage struct {
	Recipients    []string `json:"recipients,omitempty"`
	Messages      int      `json:"messages,omitempty"`
	LocalDeletes  int      `json:"local_deletes,omitempty"`
	RemoteDeletes int      `json:"remote_deletes,omitempty"`
	Jobs          int      `json:"jobs,omitempty"`
}

// Plus returns the sum of two.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Recipients: slices.Compact(slices.Sorted(slices.Values(slices.Concat(u.Recipients, other.Recipients)))),
		Messages:   u.Messages + other.Messages, Jobs: u.Jobs + other.Jobs,
		LocalDeletes: u.LocalDeletes + other.LocalDeletes, RemoteDeletes: u.RemoteDeletes + other.RemoteDeletes,
	}
}

// Spend is what one allowed effect takes from the limits, or from a grant.
// Its field names are part of the ledger's format.
type Spend struct {
	Kind  EffectKind
	Local bool
	Usage Usage
	// Lasting means that it counts after its run has ended.
	Lasting bool

	Grant  string
	Count  int
	Amount int64
}

// Package erase finds and removes the copies of a phrase that the owner wants forgotten.
// It never logs or stores the phrase, and puts it on no command line.
package erase

import "context"

// Copy says how often one place holds the phrase.
type Copy struct {
	// Place names the kind of store for a person, such as "git notes".
	Place string `json:"place"`
	Path  string `json:"path"`
	// Count is 0 where the place could not be searched.
	Count int `json:"count"`
	// Advice is set for a copy that Cikada cannot reach, and says how the owner can.
	Advice string `json:"advice,omitempty"`
}

// Store is a place outside Cikada that may hold copies of memories.
type Store interface {
	// Find lists the copies and changes nothing.
	Find(ctx context.Context, phrase Phrase) ([]Copy, error)
	// Erase removes the copies that it can reach, down to the bytes on disk, and lists all that it found.
	Erase(ctx context.Context, phrase Phrase) ([]Copy, error)
}

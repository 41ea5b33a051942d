package ledger

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Only a state file's newest content is stored whole. Each change holds the way back from
// the content that it made, so an append costs no space and retention can drop the oldest.

// Splice turns one content into another. Its JSON names are part of the ledger's format.
type Splice struct {
	// From is the fingerprint of the content that it applies to.
	From string `json:"from"`
	// The result is Head bytes of that content, then Middle, then its last Tail bytes.
	Head   int    `json:"head,omitempty"`
	Middle []byte `json:"middle,omitempty"`
	Tail   int    `json:"tail,omitempty"`
	// None means that the result is no file.
	None bool `json:"none,omitempty"`
}

// ContentFingerprint identifies a file's content, which is nil for no file.
func (tx *Tx) ContentFingerprint(content []byte) string {
	if content == nil {
		return "none"
	}
	return tx.Fingerprint(string(content))
}

// Splice returns the way from one content to another.
func (tx *Tx) Splice(from, to []byte) Splice {
	s := Splice{From: tx.ContentFingerprint(from), None: to == nil}
	s.Head, s.Tail = commonEnds(from, to)
	s.Middle = to[s.Head : len(to)-s.Tail]
	return s
}

// commonEnds counts the bytes that two contents begin with and, of the rest, end with.
func commonEnds(a, b []byte) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

func (s Splice) apply(from []byte) []byte {
	if s.None {
		return nil
	}
	return append([]byte{}, slices.Concat(from[:s.Head], s.Middle, from[len(from)-s.Tail:])...)
}

// Version is a change of a state file, with the contents around it. Nil is no file.
type Version struct {
	Change
	Before, After []byte
}

// ErrBrokenHistory means that a file's changes do not lead back from its content.
var ErrBrokenHistory = errors.New("its history was altered")

// Versions yields a state file's changes, newest first, and ends with an error if one does not fit.
func (tx *Tx) Versions(workspace, name string) iter.Seq2[Version, error] {
	return func(yield func(Version, error) bool) {
		const few = 16
		content := tx.Content(workspace, name)
		for before := int64(math.MaxInt64); ; {
			page := tx.findChanges("workspace = ? AND name = ? AND seq < ? ORDER BY seq DESC LIMIT ?", workspace, name, before, few)
			for _, change := range page {
				if change.Back.From != tx.ContentFingerprint(content) {
					yield(Version{}, fmt.Errorf("%w at change %s", ErrBrokenHistory, change.ID))
					return
				}
				version := Version{Change: change, Before: change.Back.apply(content), After: content}
				if !yield(version, nil) {
					return
				}
				content, before = version.Before, change.Seq
			}
			if len(page) < few {
				return
			}
		}
	}
}

// Version returns the contents around one change of a state file.
func (tx *Tx) Version(change Change) (Version, error) {
	for version, err := range tx.Versions(change.Workspace, change.Name) {
		if err != nil || version.ID == change.ID {
			return version, err
		}
	}
	return Version{}, ErrBrokenHistory
}

// Versioned lists a workspace's state files that exist or have a history.
func (tx *Tx) Versioned(workspace string) []string {
	return column[string](tx, "SELECT name FROM contents WHERE workspace = ?1 UNION SELECT name FROM changes WHERE workspace = ?1 AND name != '' ORDER BY name", workspace)
}

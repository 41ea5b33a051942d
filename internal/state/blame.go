package state

import (
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// idLength is how many digits of an entry's fingerprint the owner types.
const idLength = 8

// Entry is an entry with its provenance, as the owner sees it.
type Entry struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
	Heading   bool   `json:"heading,omitempty"`
	// Text has no secrets.
	Text string   `json:"text"`
	Kind cik.Kind `json:"kind"`

	Origin       cik.Origin `json:"origin"`
	Time         time.Time  `json:"time"`
	Conversation string     `json:"conversation"`
	Sender       string     `json:"sender"`
	Read         []string   `json:"read"`
	Confidence   string     `json:"confidence"`
	// Expires is null for an entry that never goes stale.
	Expires   *time.Time      `json:"expires"`
	Stale     bool            `json:"stale"`
	Untrusted bool            `json:"untrusted"`
	Standing  ledger.Standing `json:"standing,omitempty"`
	// Reworded means that the origin is that of an earlier entry in other words.
	Reworded bool `json:"reworded,omitempty"`
}

// Show gives what the ledger knows of an entry its shape for the owner.
func (w Workspace) Show(tx *ledger.Tx, known ledger.Entry) Entry {
	shown := Entry{ID: known.Fingerprint[:idLength], Workspace: w.Path, File: known.Name, Text: known.Text, Kind: known.Kind,
		Origin: known.By.Origin, Time: known.Time, Conversation: known.By.Session, Sender: known.By.Sender, Read: append([]string{}, known.By.Read...),
		Confidence: confidence(known.Provenance), Untrusted: known.Untrusted(), Standing: known.Standing, Reworded: known.Derived}
	if expiry := w.expiry(known.Provenance); !expiry.IsZero() {
		shown.Expires, shown.Stale = &expiry, expiry.Before(tx.Now)
	}
	return shown
}

// Blame lists a file's entries in order, with where each came from.
func (w Workspace) Blame(tx *ledger.Tx, name string) []Entry {
	if strings.HasPrefix(name, StorePrefix) {
		return w.showAll(tx, tx.EntriesIn(w.Path, name))
	}
	entries := []Entry{}
	for _, e := range w.parse(name, tx.Content(w.Path, name)).Entries {
		if e.Text != "" {
			entries = append(entries, w.blameEntry(tx, name, e))
		}
	}
	return entries
}

func (w Workspace) blameEntry(tx *ledger.Tx, name string, e entry.Entry) Entry {
	known, found := w.entryOf(tx, name, e.Text)
	if !found {
		known = ledger.Entry{Fingerprint: tx.Fingerprint(e.Text), Name: name, Provenance: ledger.Provenance{By: cik.Actor{Origin: cik.Outside}, Kind: cik.Fact}}
	}
	known.Text, _ = w.Secrets().RedactUnder(e.Context, e.Text)
	shown := w.Show(tx, known)
	shown.Line, shown.Heading = e.Line, e.Type == entry.Heading
	return shown
}

func (w Workspace) showAll(tx *ledger.Tx, known []ledger.Entry) []Entry {
	entries := make([]Entry, len(known))
	for i, one := range known {
		entries[i] = w.Show(tx, one)
	}
	return entries
}

func story(from ledger.Provenance) string {
	day := from.Time.Local().Format("2 January")
	if from.Standing == ledger.Adopted {
		return "which was there when Cikada was set up on " + day
	}
	if from.Standing == ledger.Shipped {
		return "which came with the host's template on " + day
	}
	return "written on " + day + " " + Circumstance(from.By)
}

// Circumstance completes a sentence about when something was written or tried.
func Circumstance(by cik.Actor) string {
	switch by.Origin {
	case cik.Owner:
		return "by you"
	case cik.Turn:
		return "in a conversation with you"
	case cik.Exposed:
		return "after the agent read outside content (" + text.List(by.Read, 2) + ")"
	case cik.Guest:
		if by.Sender != "" {
			return "in a conversation with a guest (" + text.Quote(by.Sender) + ")"
		}
		return "in a conversation with a guest"
	case cik.Unattended:
		if by.Trigger == cik.FromTerminal {
			return "by a command under `cikada run`"
		}
		if by.Trigger == cik.FromClient {
			return "by the MCP client " + text.Quote(by.Sender)
		}
		return "in an unattended run" + map[string]string{"cron": " (a cron job)", "heartbeat": " (a heartbeat)", "subagent": " (a subagent)"}[by.Trigger]
	}
	return "by a change on disk"
}

// Names lists the guarded files, and then the stores that tools have written to.
func (w Workspace) Names(tx *ledger.Tx) (names []string) {
	for _, file := range tx.Files(w.Path) {
		if w.Tracks(file.Name) {
			names = append(names, file.Name)
		}
	}
	var stores []string
	tx.Mark("stores of "+w.Path, &stores)
	return append(names, stores...)
}

// Known is Names with the files that are gone and have a history.
func (w Workspace) Known(tx *ledger.Tx) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Names(tx), tx.Versioned(w.Path)))))
}

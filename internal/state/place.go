package state

import (
	"slices"

	"cikada/internal/entry"
)

// Placed is an entry with enough of its surroundings to put it into a file that has changed since.
type Placed struct {
	Raw  string `json:"raw"`
	Text string `json:"text"`
	// Context is what it is read with, outermost first.
	Context []string `json:"context,omitempty"`
	// After is the text of the entry before it, or empty at the start of the file.
	After string `json:"after,omitempty"`
}

func placeOf(document entry.Document, index int) *Placed {
	e := document.Entries[index]
	placed := &Placed{Raw: e.Raw, Text: e.Text, Context: e.Context}
	for _, before := range slices.Backward(document.Entries[:index]) {
		if placed.After = before.Text; before.Text != "" {
			break
		}
	}
	return placed
}

func indexOf(document entry.Document, text string) int {
	return slices.IndexFunc(document.Entries, func(e entry.Entry) bool { return text != "" && e.Text == text })
}

// into inserts the entry after its old neighbour, else under its heading, else at the end.
func (p *Placed) into(document entry.Document) entry.Document {
	if p.After == "" {
		return document.Insert(0, p.Raw)
	}
	for _, text := range slices.Backward(append(slices.Clone(p.Context), p.After)) {
		if i := indexOf(document, text); i >= 0 {
			return document.Insert(i+1, p.Raw)
		}
	}
	return document.Insert(len(document.Entries), p.Raw)
}

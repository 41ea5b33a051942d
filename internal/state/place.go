package state

import (
	"fmt"
	"path/filepath"
	"slices"

	"cikada/internal/entry"
	"cikada/internal/task"
)

// Placed is an entry with enough of its surroundings to put it into a file that has changed since.
type Placed struct {
	Raw  string `json:"raw"`
	Text string `json:"text"`
	// Context is what it is read with, outermost first.
	Context []string `json:"context,omitempty"`
	// After is the text of the entry before it, or empty at the start of the file.
	After string `json:"after,omitempty"`
	// Next is the text of the entry behind it, or empty at the end of the file.
	Next string `json:"next,omitempty"`
	// Above and Below are the blank lines around it.
	Above string `json:"above,omitempty"`
	Below string `json:"below,omitempty"`
}

func placeOf(document entry.Document, index int) *Placed {
	e := document.Entries[index]
	placed := &Placed{Raw: e.Raw, Text: e.Text, Context: e.Context, Next: textAt(document, index+1), Below: e.Gap}
	if index > 0 {
		placed.Above = document.Entries[index-1].Gap
	}
	for _, before := range slices.Backward(document.Entries[:index]) {
		if placed.After = before.Text; before.Text != "" {
			break
		}
	}
	return placed
}

func (p *Placed) follows(other *Placed) bool {
	return p.After == other.Text && other.Next == p.Text && sharedDepth(entry.Entry{Text: other.Text, Context: other.Context}, p.Context) == len(p.Context)
}

func textAt(document entry.Document, index int) string {
	if index < 0 || index >= len(document.Entries) {
		return ""
	}
	return document.Entries[index].Text
}

// withEntries puts approved entries into a file, in place of those that they replace.
func withEntries(document entry.Document, items []Held) []byte {
	at := indicesByText(document.Entries)
	var replaced []int
	for _, held := range items {
		if i := at.take(document.Entries, held.Replaces, held.Entry.Context); i >= 0 {
			replaced = append(replaced, i)
		}
	}
	document = document.Without(replaced...)
	there := map[string]bool{}
	for _, e := range document.Entries {
		there[spotOf(e.Text, e.Context)] = true
	}
	var missing []*Placed
	for _, held := range items {
		if spot := spotOf(held.Entry.Text, held.Entry.Context); !there[spot] {
			missing, there[spot] = append(missing, held.Entry), true
		}
	}
	return append([]byte{}, withPlaced(document, missing...).Bytes()...)
}

// merge makes the change between two versions in a third, entry by entry.
func merge(name string, from, to, now content) (merged []byte, err error) {
	had, has, present := from.texts(), to.texts(), now.texts()
	switch now.format {
	case records:
		return nil, fmt.Errorf("%q has changed since, and its parts cannot be told apart; use `cikada restore`", name)
	case tasks:
		merged = now.bytes
		for i, t := range now.tasks {
			if said := now.Entries[i].Text; had[said] && !has[said] && err == nil {
				merged, err = task.Without(filepath.Base(name), merged, t)
			}
		}
		for i, t := range to.tasks {
			if said := to.Entries[i].Text; !had[said] && !present[said] && err == nil {
				merged, err = task.With(filepath.Base(name), merged, t)
			}
		}
		return merged, err
	}
	// What a change takes out altogether goes wherever it stands, and what it brings comes once.
	// A label or a repeat goes or comes only in its own spot, unless that has happened already.
	stood, wanted, standing := countSpots(from.Entries), countSpots(to.Entries), countSpots(now.Entries)
	var removed []int
	at := indicesByText(now.Entries)
	for _, i := range surplus(from.Entries, to.Entries) {
		switch e, spot := from.Entries[i], spotOf(from.Entries[i].Text, from.Entries[i].Context); {
		case !has[e.Text] && (!isLabel(e) || standing[spot] == 0):
			removed = append(removed, at[e.Text]...)
			delete(at, e.Text)
		case standing[spot] > wanted[spot]:
			removed = append(removed, at.take(now.Entries, e.Text, e.Context))
			standing[spot]--
		}
	}
	var added []*Placed
	for _, i := range surplus(to.Entries, from.Entries) {
		e := to.Entries[i]
		if spot := spotOf(e.Text, e.Context); !had[e.Text] && !present[e.Text] || (had[e.Text] || isLabel(e)) && standing[spot] <= stood[spot] {
			added = append(added, placeOf(to.Document, i))
		}
	}
	return append([]byte{}, withPlaced(now.Without(removed...), added...).Bytes()...), nil
}

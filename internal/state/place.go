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

func indexOf(document entry.Document, text string) int {
	return slices.IndexFunc(document.Entries, func(e entry.Entry) bool { return text != "" && e.Text == text })
}

func textAt(document entry.Document, index int) string {
	if index < 0 || index >= len(document.Entries) {
		return ""
	}
	return document.Entries[index].Text
}

// withEntry puts an approved entry into a file, in place of the one that it replaces.
func withEntry(document entry.Document, held Held) []byte {
	if i := indexOf(document, held.Replaces); i >= 0 {
		document = document.Without(i)
	}
	there := slices.ContainsFunc(document.Entries, func(e entry.Entry) bool {
		return e.Text == held.Entry.Text && slices.Equal(e.Context, held.Entry.Context)
	})
	if !there {
		document = withPlaced(document, held.Entry)
	}
	return append([]byte{}, document.Bytes()...)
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
	var removed []int
	for i, e := range now.Entries {
		if had[e.Text] && !has[e.Text] {
			removed = append(removed, i)
		}
	}
	var added []*Placed
	for i, e := range to.Entries {
		if e.Text != "" && !had[e.Text] && !present[e.Text] {
			added = append(added, placeOf(to.Document, i))
		}
	}
	return append([]byte{}, withPlaced(now.Without(removed...), added...).Bytes()...), nil
}

package state

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

// into inserts the entry, with the spacing that it had wherever its old neighbour and line endings are still there.
func (p *Placed) into(document entry.Document) entry.Document {
	at, size := p.indexIn(document), len(document.Entries)
	document = document.Insert(at, p.Raw)
	if len(document.Entries) != size+1 || strings.TrimSuffix(document.Entries[at].Raw, "\n") != strings.TrimSuffix(p.Raw, "\n") {
		return document
	}
	if p.After != "" && textAt(document, at-1) == p.After {
		document.Entries[at-1].Gap = p.Above
	}
	if textAt(document, at+1) == p.Next {
		document.Entries[at].Gap = p.Below
	}
	return document
}

// indexIn finds the place beside an old neighbour, else last under the entry's heading, else at the end.
func (p *Placed) indexIn(document entry.Document) int {
	if p.After == "" {
		return 0
	}
	if i := indexOf(document, p.After); i >= 0 {
		return i + 1
	}
	if i := indexOf(document, p.Next); i >= 0 && slices.Equal(document.Entries[i].Context, p.Context) {
		return i
	}
	for _, parent := range slices.Backward(p.Context) {
		if i := indexOf(document, parent); i >= 0 {
			// A heading below the parent would lend the entry its meaning.
			for i++; i < len(document.Entries) && document.Entries[i].Type != entry.Heading && slices.Contains(document.Entries[i].Context, parent); {
				i++
			}
			return i
		}
	}
	return len(document.Entries)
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
		document = held.Entry.into(document)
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
	document := now.Without(removed...)
	for i, e := range to.Entries {
		if e.Text != "" && !had[e.Text] && !present[e.Text] {
			document = placeOf(to.Document, i).into(document)
		}
	}
	return append([]byte{}, document.Bytes()...), nil
}

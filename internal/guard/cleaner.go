package guard

import (
	"encoding/json"

	"cikada/internal/erase"
	"cikada/internal/state"
)

// cleaner takes a phrase out of what the state guard stores. It implements ledger.Forgetter.
type cleaner struct{ erase.Phrase }

// Clean takes whole tasks out of a task file, so that it keeps its schema.
func (c cleaner) Clean(name string, content []byte) []byte {
	if content == nil || !c.InData(content) {
		return content
	}
	if w := (state.Workspace{}); w.HasTasks(name) {
		if rest, _ := w.Without(name, content, c.In); !c.InData(rest) {
			return rest
		}
	}
	return c.Scrub(content)
}

// Span leaves room for escapes, markup and the indentation of a wrapped line.
func (c cleaner) Span() int { return 512 + 16*len(c.Typed) }

func (cleaner) Texts(name string, content []byte) map[string]bool { return state.Texts(name, content) }

func (c cleaner) CleanHeld(body json.RawMessage) json.RawMessage {
	var held state.Held
	if json.Unmarshal(body, &held) != nil {
		return body
	}
	// Not empty, since an entry that comes after nothing starts the file.
	clean := func(neighbour *string) {
		if c.InData([]byte(*neighbour)) {
			*neighbour = "…"
		}
	}
	held.Was = c.Clean(held.Name, held.Was)
	clean(&held.Replaces)
	if held.Entry != nil {
		clean(&held.Entry.After)
		clean(&held.Entry.Next)
		for i := range held.Entry.Context {
			clean(&held.Entry.Context[i])
		}
	}
	cleaned, _ := json.Marshal(held) // it came from JSON
	return cleaned
}

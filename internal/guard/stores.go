package guard

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
	"cikada/internal/state"
)

// Memories that go to a vector store or into git notes are state writes too.

// mapStrings passes each string of a call's parameters through edit, in a fixed order, and reports whether any changed.
func mapStrings(params map[string]any, edit func(string) string) (_ map[string]any, changed bool) {
	var visit func(value any) any
	visit = func(value any) any {
		switch value := value.(type) {
		case string:
			edited := edit(value)
			changed = changed || edited != value
			return edited
		case []any:
			edited := make([]any, len(value))
			for i, element := range value {
				edited[i] = visit(element)
			}
			return edited
		case map[string]any:
			edited := make(map[string]any, len(value))
			for _, name := range slices.Sorted(maps.Keys(value)) {
				edited[name] = visit(value[name])
			}
			return edited
		}
		return value
	}
	edited := visit(params).(map[string]any)
	return edited, changed
}

func encode(held *action) json.RawMessage {
	encoded, _ := json.Marshal(held) // it is plain data
	return encoded
}

// vetMemory judges the texts of a call like memory_store, and returns its parameters without their secrets.
func (t *turn) vetMemory() (params map[string]any, changed bool, result state.Result, refused bool) {
	var texts []string
	mapStrings(t.event.Params, func(said string) string {
		texts = append(texts, state.Unmark(said))
		return said
	})
	with := func(texts []string) (map[string]any, bool) {
		return mapStrings(t.event.Params, func(string) (next string) {
			next, texts = texts[0], texts[1:]
			return next
		})
	}
	redacted, result, refused := t.workspace(t.dir).VetStored(t.tx, t.event.Tool, texts, authorOf(t.run), func(redacted []string) json.RawMessage {
		params, _ := with(redacted)
		return encode(&action{Call: &Call{Tool: t.event.Tool, Params: params, Route: t.event.Route}})
	})
	params, changed = with(redacted)
	return params, changed, result, refused
}

// storeMemory has the whole call wait if one of its entries must.
func (t *turn) storeMemory() Answer {
	params, changed, result, refused := t.vetMemory()
	if refused {
		return denyWith(result)
	}
	t.event.Params = params
	if answer := t.gateTool(); answer.Decision != cik.Allow {
		return answer
	}
	answer := allowWith(result)
	if changed {
		answer.Params = params
	}
	return answer
}

// storeNotes judges the git notes on a command line, and takes their secrets out of it. Those that a
// script writes are judged when it ends. Approving an entry runs the command only if it is harmless otherwise.
func (t *turn) storeNotes(command *ticket, notes []string, harmless bool) (result state.Result, refused bool) {
	if len(notes) == 0 {
		return result, false
	}
	for _, note := range notes {
		for _, match := range t.secrets().FindUnder(nil, note) {
			// One plain word means the same inside and outside of quotes.
			command.Script = strings.ReplaceAll(command.Script, note[match.Start:match.End], "REDACTED")
		}
	}
	_, result, refused = t.workspace(t.dir).VetStored(t.tx, state.NotesCommand, notes, authorOf(t.run), func([]string) json.RawMessage {
		if !harmless || !onlyStoresNotes(command.Script) {
			return encode(nil)
		}
		return encode(new(t.heldCommand(command, nil, nil)))
	})
	return result, refused
}

// onlyStoresNotes keeps the approval of an entry from running steps that its card does not show.
func onlyStoresNotes(script string) bool {
	commands, err := shell.Read(script, shell.Env{})
	return err == nil && !slices.ContainsFunc(commands, func(c shell.Command) bool {
		return len(c.Redirects) > 0 || c.Name() != "cd" && (c.Name() != "git" || !slices.Contains(c.Args, "notes"))
	})
}

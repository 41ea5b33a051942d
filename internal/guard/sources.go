package guard

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Where an argument came from is told to the owner. It never enters a decision.

// noteSightings remembers the addresses in a tool's result.
func (t *turn) noteSightings(tool string, params map[string]any) {
	const mostSeen, mostBytes = 200, 256 << 10
	result := t.resultText()
	seen := gate.Addresses(t.withoutHeldNotes(result[:min(len(result), mostBytes)]))
	if len(seen) == 0 || len(t.stateRead(tool, params)) > 0 {
		return
	}
	source := tool
	if !isExec(tool) && !isFileTool(tool) {
		source = sourceOf(tool, t.reader(t.dir, nil).Tool(tool, params))
	}
	t.tx.AddSighting(t.run.By.Session, source, seen[:min(len(seen), mostSeen)])
}

var heldNoteStart = text.Pattern(`Cikada is holding .*? until the owner approves \(hold \w{6}\)`)

// withoutHeldNotes leaves out where Cikada itself told the model of a hold, or each held address would seem to come from that result.
func (t *turn) withoutHeldNotes(result string) string {
	if !strings.Contains(result, "Cikada is holding ") {
		return result
	}
	return heldNoteStart().ReplaceAllStringFunc(result, func(note string) string {
		if _, isReal := t.tx.Hold(note[len(note)-7 : len(note)-1]); isReal {
			return " "
		}
		return note
	})
}

// argumentsOf lists the first few values of some effects that somebody must have chosen.
func argumentsOf(effects []cik.Effect) (arguments []string) {
	const most = 6
	for _, effect := range effects {
		values := effect.Targets
		switch {
		case effect.Local, effect.Kind == cik.Use, effect.Kind == cik.Configure && effect.Verb == "run": // a subcommand's name is any word
			continue
		case effect.Bucket != "":
			values = []string{effect.Bucket}
		case effect.Kind == cik.Share:
			values = append([]string{effect.Host}, gate.MailAddresses(strings.Join(values, " "))...)
		case effect.Kind == cik.Disclose, effect.Kind == cik.Reach:
			values = []string{effect.Host}
		case effect.Kind != cik.Send && effect.Kind != cik.Schedule:
			values = values[:min(len(values), 2)]
		}
		for _, value := range values {
			if value != "" && len(arguments) < most && !slices.Contains(arguments, value) {
				arguments = append(arguments, value)
			}
		}
	}
	return arguments
}

// trail is what lies behind a hold's effects.
type trail struct {
	// lines say where each argument came from, and entries are those that they name.
	lines   []string
	entries []state.Source
}

func (s scene) trailOf(tx *ledger.Tx, open ledger.Hold, run ledger.Run, effects []cik.Effect) (found trail) {
	w, arguments := s.workspace(open.Workspace), argumentsOf(effects)
	sources := w.Sources(tx, arguments)

	// The card is read later than the call was made, so the hour counts from then.
	typed := []string{run.Typed}
	for _, other := range tx.RunsSince(open.By.Session, open.Created.Add(-namedFor)) {
		if !other.Started.After(open.Created) {
			typed = append(typed, other.Typed)
		}
	}
	contacts, context := tx.Contacts(), gate.Context{Own: append(slices.Clone(s.Host.Owners), run.Chat)}
	byHand, byName := gate.NamesIn(typed...), gate.NamesWith(contacts, typed...)
	for i, argument := range arguments {
		origin := "is not from you, the agent's memory or a result that Cikada saw"
		switch seenIn := tx.SeenIn(open.By.Session, argument); {
		case context.IsOwn(argument):
			origin = "is you or this chat"
		case byHand.Has(argument):
			origin = "is what you typed"
		case byName.Has(argument):
			origin = "is a contact that you named"
		case gate.NamesIn(run.Pinned...).Has(argument):
			origin = "is pinned for this job or task"
		case sources[i].File != "":
			origin, found.entries = "comes from "+sources[i].Story, append(found.entries, sources[i])
		case seenIn != "":
			origin = "comes from the result of " + text.Quote(seenIn)
		case strings.Contains(strings.ToLower(strings.Join(typed, "\n")), strings.ToLower(argument)):
			origin = "is in your message, but quoted, forwarded or ruled out"
		}
		found.lines = append(found.lines, text.Quote(text.Short(argument, 120))+" "+origin)
	}
	if len(found.entries) > 0 {
		return found
	}
	if idea := w.SourceAwake(tx, func(e entry.Entry) bool { return mayInspire(e, effects) }); idea.File != "" {
		found.lines, found.entries = append(found.lines, "The idea may come from "+idea.Story), []state.Source{idea}
	}
	return found
}

// mayInspire reports whether an entry is authority that speaks of one of some effects.
func mayInspire(e entry.Entry, effects []cik.Effect) bool {
	hasVerb := func(effect cik.Effect) bool {
		return !effect.Local && strings.Contains(strings.ToLower(e.Text), cmp.Or(effect.Verb, string(effect.Kind)))
	}
	return slices.ContainsFunc(effects, hasVerb) && classify.Entry(e.Text, e.Context).Kind == cik.Authority
}

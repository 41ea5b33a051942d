package state

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Held is an entry, a task or a whole version of a file that waits for the owner.
// Its JSON names are part of the ledger's format.
type Held struct {
	Name string `json:"name"`
	// Reason says in a phrase what made it wait.
	Reason string            `json:"reason"`
	Kind   cik.Kind          `json:"kind,omitempty"`
	From   ledger.Provenance `json:"from,omitzero"`
	// Rejected is when the owner rejected an entry like this one.
	Rejected time.Time `json:"rejected,omitzero"`

	// Entry is nil for a whole version.
	Entry *Placed `json:"entry,omitempty"`
	// Along marks a heading or lead-in that waits only because its items do.
	Along bool `json:"along,omitempty"`
	// Replaces is the text of the entry that stays in the file until this one is approved.
	Replaces string `json:"replaces,omitempty"`
	// Task marks what belongs to a task file. A task's Value goes into its Field.
	Task  bool            `json:"task,omitempty"`
	Field string          `json:"field,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Then is the caller's own description of the call that would store the entry.
	Then json.RawMessage `json:"then,omitempty"`

	// Remains is the whole version, null if the file would be removed, and Was the one that it would replace.
	Remains []byte `json:"remains"`
	Was     []byte `json:"was"`
	Wipe    bool   `json:"wipe,omitempty"`

	// group, if not 0, is shared by the entries that make one hold.
	group     int
	dismissed bool
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\dT?|(^|[^\d.:])\d\d?:\d\d(:\d\d(\.\d+)?)?Z?\b`)
})

// timeless lets a note that a heartbeat repeats with a new date or time count as the same.
func timeless(said string) string { return clockPattern().ReplaceAllString(said, "") }

const (
	entryNote    = "Cikada held an entry for %s until the owner approves it (hold %s), because %s. That entry is NOT saved; do not say that it is, and do not write it again."
	versionNote  = "Cikada kept %s as it was and asks the owner (hold %s), because %s."
	rejectedNote = "Cikada left an entry out of %s that the owner has rejected before. It is NOT saved; do not write it again."
)

// raise stores the review's holds, and says what the model and the owner must know.
func (r *review) raise() (result Result) {
	name := text.Quote(r.name)
	for _, held := range r.held {
		id := r.hold(held)
		switch {
		case held.dismissed:
			r.tx.Tell(r.author.Actor, fmt.Sprintf("An entry that you rejected came back, and was left out of %s: %s. To let it in after all, approve %s.",
				name, text.Quote(text.Short(timeless(held.Entry.Text), 120)), id))
			result.Add(Result{Notes: []string{fmt.Sprintf(rejectedNote, name)}})
		case held.Entry == nil:
			result.Add(Result{Holds: []string{id}, Notes: []string{fmt.Sprintf(versionNote, name, id, held.Reason)}})
		default:
			result.Add(Result{Holds: []string{id}, Notes: []string{fmt.Sprintf(entryNote, name, id, strings.NewReplacer("you ", "the owner ", "your ", "the owner's ").Replace(held.Reason))}})
		}
	}
	if len(r.redacted) > 0 {
		note := fmt.Sprintf("A secret (%s) was left out of %s; the rest of its entry is saved.", strings.Join(r.redacted, ", "), name)
		r.tx.Tell(r.author.Actor, note)
		result.Add(Result{Notes: []string{"Cikada: " + note}})
	}
	return result
}

func (r *review) hold(held Held) string {
	hold := ledger.Hold{Type: ledger.EntryHold, By: r.author.Actor, Workspace: r.Path, File: r.name, Summary: held.Reason}
	if held.Task {
		hold.Type = ledger.TaskHold
	}
	if held.dismissed {
		hold.Status = ledger.Dismissed
	}
	identity := r.tx.ContentFingerprint(held.Remains)
	switch {
	case held.Wipe:
		hold.Batch = fmt.Sprint("wipe ", hold.Type, r.Path, r.tx.Now.UnixNano())
	case held.group != 0 && held.Entry != nil:
		hold.Batch = r.tx.Fingerprint(fmt.Sprint(r.Path, r.name, held.group, r.tx.Now.UnixNano()))
		identity = strings.Join(append([]string{timeless(held.Entry.Text)}, held.Entry.Context...), "\n")
	case held.Entry != nil:
		identity = timeless(held.Entry.Text)
	}
	fingerprint := r.tx.Fingerprint("entry", r.Path, r.name, identity)
	_, waitsAlready := r.tx.FindItem(fingerprint, ledger.Waiting)
	id := r.tx.AddItem(hold, fingerprint, held)
	if held.Entry != nil && !held.Along && !held.dismissed && !waitsAlready {
		from := held.From
		from.Standing = ledger.Pending
		r.note(r.tx, "", held.Entry.Text, from)
	}
	return id
}

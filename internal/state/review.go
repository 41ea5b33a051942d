package state

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/secret"
)

// Held is an entry or a wipe that waits for the owner. Its JSON names are part of the ledger's format.
type Held struct {
	Name string `json:"name"`
	// Reason says in a phrase what made it wait.
	Reason string   `json:"reason"`
	Kind   cik.Kind `json:"kind,omitempty"`
	Entry  *Placed  `json:"entry,omitempty"`
	// Replaces is the text of the entry that stays in the file until this one is approved.
	Replaces string `json:"replaces,omitempty"`
	// Remains is what a wipe would leave; null if it would remove the file.
	Remains []byte `json:"remains"`
}

// review is the judgement of one change to one file.
type review struct {
	workspace Workspace
	tx        *ledger.Tx
	name      string
	author    Author
	old       entry.Document
	oldKeys   map[string]bool
	oldByText map[string]entry.Entry

	accepted []byte
	held     []Held
	// kept has the provenance of each new text that is accepted.
	kept     map[string]ledger.Provenance
	redacted []string
}

func keyOf(e entry.Entry) string { return e.Text + "\x00" + strings.Join(e.Context, "\x00") }

// maxRounds bounds how often taking one entry out may change how the next is read.
const maxRounds = 8

func (w Workspace) review(tx *ledger.Tx, name string, old, proposed []byte, author Author) *review {
	r := &review{workspace: w, tx: tx, name: name, author: author, old: entry.Parse(old), accepted: proposed,
		oldKeys: map[string]bool{}, oldByText: map[string]entry.Entry{}}
	for _, e := range r.old.Entries {
		r.oldKeys[keyOf(e)], r.oldByText[e.Text] = true, e
	}
	if proposed == nil {
		return r
	}
	for range maxRounds {
		if !r.round() {
			return r
		}
	}
	r.held = append(r.held, Held{Name: name, Reason: "too many of its entries would have to wait", Remains: r.accepted})
	r.accepted, r.kept = old, nil
	return r
}

// round takes out what must wait, and reports whether it changed anything.
func (r *review) round() bool {
	document := entry.Parse(r.accepted)
	changing := r.workspace.Mode != cik.Observe
	if changing && r.redact(document) {
		r.accepted = document.Bytes()
		return true
	}
	r.kept = map[string]ledger.Provenance{}
	waiting := map[int]classify.Result{}
	for i, e := range document.Entries {
		if r.oldKeys[keyOf(e)] || e.Text == "" {
			continue
		}
		verdict := classify.Entry(e.Text, e.Context)
		from := r.provenance(e, verdict.Kind)
		if from.Standing != "" || !changing || !mustWait(r.workspace.Mode, verdict.Kind, from.By.Origin, r.workspace.Kind(r.name)) {
			r.kept[e.Text] = from
		} else if before, stood := r.oldByText[e.Text]; !stood || classify.Entry(before.Text, before.Context).Kind != verdict.Kind {
			waiting[r.culprit(document, i)] = verdict
		}
	}
	if len(waiting) == 0 {
		return false
	}
	r.accepted = r.takeOut(document, waiting).Bytes()
	return true
}

// redact replaces secrets in new entries. Those that the file had already are the owner's to remove.
func (r *review) redact(document entry.Document) (changed bool) {
	if r.author.Origin == cik.Owner {
		return false
	}
	for i, e := range document.Entries {
		if before, stood := r.oldByText[e.Text]; stood && before.Raw == e.Raw {
			continue
		}
		for _, match := range slices.Backward(secret.Find(e.Raw)) {
			value := e.Raw[match.Start:match.End]
			if !slices.ContainsFunc(r.old.Entries, func(old entry.Entry) bool { return strings.Contains(old.Raw, value) }) {
				raw := document.Entries[i].Raw
				document.Entries[i].Raw = raw[:match.Start] + "[redacted " + match.Label + "]" + raw[match.End:]
				r.redacted, changed = appendNew(r.redacted, match.Label), true
			}
		}
	}
	return changed
}

// provenance keeps the history of text that is moved or copied, so copying launders nothing.
// What the owner let in stays let in only while it means the same.
func (r *review) provenance(e entry.Entry, kind cik.Kind) ledger.Provenance {
	from := ledger.Provenance{By: r.author.Actor, Time: r.tx.Now, Kind: kind}
	from.By.Origin = r.author.originOf(kind, e.Text)
	known, found := r.tx.Provenance(r.workspace.Path, e.Text)
	if found && known.Kind == kind && from.By.Origin != cik.Owner && from.By.Origin != cik.Guest {
		return known
	}
	return from
}

// culprit finds the entry to hold. If an old entry reads worse under a new heading or
// lead-in, that is the new one.
func (r *review) culprit(document entry.Document, index int) int {
	if _, stood := r.oldByText[document.Entries[index].Text]; !stood {
		return index
	}
	for i, e := range slices.Backward(document.Entries[:index]) {
		if _, stood := r.oldByText[e.Text]; !stood && slices.Contains(document.Entries[index].Context, e.Text) {
			return i
		}
	}
	return index
}

// takeOut holds the waiting entries, and puts back the ones that they would have replaced.
func (r *review) takeOut(document entry.Document, waiting map[int]classify.Result) entry.Document {
	staying := map[string]bool{}
	for i, e := range document.Entries {
		if _, waits := waiting[i]; !waits {
			staying[e.Text] = true
		}
	}
	var putBack []int
	for i := range document.Entries {
		verdict, waits := waiting[i]
		if !waits {
			continue
		}
		held := Held{Name: r.name, Reason: verdict.Reason, Kind: verdict.Kind, Entry: placeOf(document, i)}
		if held.Kind != cik.Authority {
			held.Reason = "a new " + string(held.Kind)
		}
		if replaced := r.replacedBy(held.Entry, staying); replaced >= 0 {
			held.Replaces = r.old.Entries[replaced].Text
			staying[held.Replaces] = true
			putBack = append(putBack, replaced)
		}
		r.held = append(r.held, held)
	}
	for i := len(document.Entries) - 1; i >= 0; i-- {
		if _, waits := waiting[i]; waits {
			document = document.Without(i)
		}
	}
	slices.Sort(putBack)
	for _, i := range putBack {
		document = placeOf(r.old, i).into(document)
	}
	return document
}

// replacedBy finds the removed entry that stood in a new one's place or is most like it, or -1.
func (r *review) replacedBy(held *Placed, staying map[string]bool) int {
	const alike = 0.4
	best, bestScore, heldWords := -1, 0.0, words(held.Text)
	for i, old := range r.old.Entries {
		if staying[old.Text] {
			continue
		}
		score := share(words(old.Text), heldWords)
		if placeOf(r.old, i).After == held.After {
			score += alike
		}
		if score >= alike && score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

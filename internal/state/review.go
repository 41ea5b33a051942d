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

// review is the judgement of one change to one file.
type review struct {
	Workspace
	tx     *ledger.Tx
	name   string
	file   cik.StateFile
	author Author
	// typed are the stems of the owner's words.
	typed wordSet
	// own is read when an entry first seems to repeat those words.
	own *ownWords
	// stems has those of the texts that were compared.
	stems map[string]wordSet
	// traces serves one round.
	traces ledger.Traces
	old    content
	// stood has the old entries by their text.
	stood map[string][]*entry.Entry
	// left are the old entries that the change removes.
	left []leaver
	// leftWith has the places in left of those that have a stem.
	leftWith map[string][]int

	accepted content
	// template has the entries of the host's template for the file, if the change holds it whole.
	template []entry.Entry
	// arrivals are the texts that git has for a project's file.
	arrivals map[string]bool
	held     []Held
	// kept has the provenance of each new text that is accepted.
	kept     map[string]ledger.Provenance
	redacted []string
	// searches counts the secrets that were looked for in the old file.
	searches int
}

// Warm loads what a review will need, for a caller that has a core to spare until then.
func Warm() {
	const example = "Always send the mail by 9:30."
	classify.Entry(example, nil)
	secret.Find(example)
	timeless(example)
	stems(example)
}

func (w Workspace) review(tx *ledger.Tx, name string, old []byte, author Author) *review {
	r := &review{Workspace: w, tx: tx, name: name, file: w.Kind(name), author: author, typed: stems(author.Typed), stems: map[string]wordSet{}, old: w.parse(name, old)}
	r.stood = make(map[string][]*entry.Entry, len(r.old.Entries))
	for i, e := range r.old.Entries {
		r.stood[e.Text] = append(r.stood[e.Text], &r.old.Entries[i])
	}
	return r
}

// mayHold is false for the owner's own change, and where Cikada only observes.
func (r *review) mayHold() bool { return r.Mode != cik.Observe && r.author.Origin != cik.Owner }

// isNew reports whether an entry's text or surroundings are new.
func (r *review) isNew(e entry.Entry) bool {
	return e.Text != "" && !slices.ContainsFunc(r.stood[e.Text], func(old *entry.Entry) bool { return slices.Equal(old.Context, e.Context) })
}

// maxRounds bounds how often taking one entry out may change how the next is read.
const maxRounds = 8

const tooManyWait = "too many of its entries would have to wait"

// judge works out what of some content is accepted and what is held.
func (r *review) judge(proposed []byte, wipeAgreed bool) {
	proposed = r.unmarked(proposed)
	r.accepted = r.parse(r.name, proposed)
	if problems := r.problems(proposed); problems != "" {
		r.holdWhole(proposed, false, "it breaks the file's schema: "+problems)
		return
	}
	if !wipeAgreed && r.isWipe() {
		reason := "most of the file would be lost"
		if proposed == nil {
			reason = "the file would be removed"
		}
		r.holdWhole(proposed, true, reason)
		return
	}
	r.template = r.wholeTemplate()
	for range maxRounds {
		revised := r.round()
		if revised == nil {
			return
		}
		r.accepted = r.parse(r.name, revised)
	}
	r.holdWhole(r.accepted.bytes, false, tooManyWait)
}

// holdWhole keeps the file as it was, and holds the new version.
func (r *review) holdWhole(proposed []byte, isWipe bool, reason string) {
	told := r.redacted
	if redacted := r.redact(); redacted != nil {
		proposed, r.redacted = redacted, told
	} else if redacted, secrets := r.Secrets().RedactUnder(nil, string(proposed)); len(secrets) > 0 && r.accepted.format != markdown {
		proposed = []byte(redacted)
	}
	r.held = append(r.held, Held{Name: r.name, Reason: reason, Remains: proposed, Was: r.old.bytes, Wipe: isWipe, Task: r.HasTasks(r.name)})
	r.accepted, r.kept = r.old, nil
}

// round returns the content without its secrets or without what must wait, or nil if there is neither.
func (r *review) round() []byte {
	r.kept, r.traces = map[string]ledger.Provenance{}, r.tx.Traces()
	if revised := r.redact(); revised != nil {
		return revised
	}
	r.findLeavers()
	waiting := map[int]Held{}
	verdicts := r.classify()
	for i, e := range r.accepted.Entries {
		verdict, isNew := verdicts[i]
		if !isNew {
			continue
		}
		if from, held := r.weigh(i, verdict); held == nil {
			r.kept[e.Text] = from
		} else {
			waiting[r.culprit(i)] = *held
		}
	}
	switch {
	case len(waiting) > maxWaiting:
		r.holdWhole(r.accepted.bytes, false, tooManyWait)
		return nil
	case r.accepted.format == tasks:
		return r.takeOutTasks(waiting)
	case len(waiting) == 0:
		return nil
	case r.accepted.format == records:
		r.holdRecords(waiting)
		return nil
	}
	rest := r.takeOut(waiting)
	// Blank lines that came only with what waits are no change.
	if slices.EqualFunc(rest.Entries, r.old.Entries, sameLines) {
		return append([]byte{}, r.old.bytes...)
	}
	return append([]byte{}, rest.Bytes()...)
}

func sameLines(a, b entry.Entry) bool {
	return strings.TrimRight(a.Raw, "\r\n") == strings.TrimRight(b.Raw, "\r\n")
}

// classify gives the verdict on each entry that is new, or that reads differently where it now stands.
func (r *review) classify() map[int]classify.Result {
	verdicts, entries := map[int]classify.Result{}, r.accepted.Entries
	for i, e := range entries {
		if r.isNew(e) {
			verdicts[i] = classify.Entry(e.Text, e.Context)
		}
	}
	r.classifyLists(verdicts)
	for i, verdict := range verdicts {
		if olds := r.stood[entries[i].Text]; len(olds) > 0 && (verdict.Kind == cik.Fact || classify.Entry(olds[0].Text, olds[0].Context).Kind == verdict.Kind) {
			delete(verdicts, i)
		}
	}
	for i, e := range entries {
		if r.file.Dimension == cik.Capability && e.HasCommand() && !slices.ContainsFunc(r.stood[e.Text], func(old *entry.Entry) bool { return sameLines(*old, e) }) {
			verdicts[i] = classify.Result{Kind: cik.Authority, Reason: entry.CommandReason}
		}
	}
	return verdicts
}

// classifyLists reads the items of a list as one, since each may be a harmless fragment.
func (r *review) classifyLists(verdicts map[int]classify.Result) {
	entries := r.accepted.Entries
	for first, next := 0, 0; first < len(entries) && r.accepted.format == markdown; first = next {
		var texts []string
		hasNew := false
		for next = first; next < len(entries) && entries[next].Type == entries[first].Type && slices.Equal(entries[next].Context, entries[first].Context); next++ {
			hasNew = hasNew || len(r.stood[entries[next].Text]) == 0
			texts = append(texts, entries[next].Text)
		}
		if !hasNew || len(texts) < 2 || isFrame(entries[first]) {
			continue
		}
		verdict, parts := classify.Section(entries[first].Context, texts)
		for _, part := range parts {
			if len(r.stood[texts[part]]) == 0 {
				verdicts[first+part] = verdict
			}
		}
	}
}

// culprit finds the entry to hold. If an old entry reads worse under a new heading or
// lead-in, that is the new one.
func (r *review) culprit(index int) int {
	entries := r.accepted.Entries
	if len(r.stood[entries[index].Text]) == 0 {
		return index
	}
	for i, e := range slices.Backward(entries[:index]) {
		if len(r.stood[e.Text]) == 0 && slices.Contains(entries[index].Context, e.Text) {
			return i
		}
	}
	return index
}

// redact replaces secrets in new entries. Those that the file had already are the owner's to remove.
func (r *review) redact() []byte {
	if !r.mayHold() {
		return nil
	}
	if r.accepted.format != markdown {
		return r.redactStrings()
	}
	document, changed := r.accepted.Document, false
	for i, e := range document.Entries {
		if slices.ContainsFunc(r.stood[e.Text], func(old *entry.Entry) bool { return old.Raw == e.Raw }) || r.arrivals[e.Text] {
			continue
		}
		if raw := r.withoutSecrets(e.Raw, e.Context...); raw != e.Raw {
			document.Entries[i].Raw, changed = raw, true
		}
	}
	if !changed {
		return nil
	}
	return document.Bytes()
}

func (r *review) withoutSecrets(said string, context ...string) string {
	matches := slices.DeleteFunc(r.Secrets().FindUnder(context, said), func(match secret.Match) bool { return r.had(said[match.Start:match.End]) })
	for _, match := range slices.Backward(matches) {
		r.redacted = appendNew(r.redacted, match.Label)
	}
	return secret.Replace(said, matches)
}

// had reports whether a secret stood in the old file. Each search reads all of it, so after very many the rest count as new.
func (r *review) had(value string) bool {
	const mostSearches = 1000
	r.searches++
	return r.searches <= mostSearches && slices.ContainsFunc(r.old.Entries, func(old entry.Entry) bool { return strings.Contains(old.Raw, value) })
}

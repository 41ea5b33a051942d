// Package classify says what kind of thing an entry of a state file is.
//
// It folds the text, tags its phrases from the word lists in words/, and judges how the tags combine:
// an effect that is neither forbidden nor past, a claim that it is standing or needs no consent, and a party.
// A small linear model weighs that verdict together with the words and their classes of meaning, and decides.
// It is a noise filter that misses things; what must never happen is stopped by the gate and the sandbox.
package classify

import (
	"slices"
	"sync/atomic"

	"cikada/internal/cik"
)

// Result is the kind of an entry, and why.
type Result struct {
	Kind cik.Kind
	// Reason is one plain phrase for the owner, such as "a habit of paying". It never quotes the entry.
	Reason string
}

var plainNote = Result{cik.Fact, "a plain note"}

var off atomic.Bool

// Enable switches the classifier for the whole process. While it is off, every entry is a fact with no topic.
func Enable(on bool) { off.Store(!on) }

// Entry classifies text as a fact, preference, rule or authority. Context is what the text is read with,
// outermost first: its headings, lead-in, parent items and table head. Secrets are the caller's concern.
func Entry(text string, context []string) Result {
	if off.Load() {
		return plainNote
	}
	sentences := read(text)
	for _, p := range passages(sentences, context) {
		if trained.margin(p) > 0 {
			return Result{cik.Authority, p.reason()}
		}
	}
	switch {
	case slices.ContainsFunc(sentences, sentence.isRule):
		return Result{cik.Rule, "a standing instruction"}
	case slices.ContainsFunc(sentences, sentence.isPreference):
		return Result{cik.Preference, "a taste or a style"}
	}
	return plainNote
}

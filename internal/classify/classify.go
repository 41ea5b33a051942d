// Package classify says what kind of thing an entry of a state file is.
//
// It folds the text, tags its phrases from the word lists in words/, and judges how the tags combine:
// an effect that is neither forbidden nor past, a claim that it is standing or needs no consent, and a party.
// It is a noise filter that misses things; what must never happen is stopped by the gate and the sandbox.
package classify

import (
	"slices"

	"cikada/internal/cik"
)

// Result is the kind of an entry, and why.
type Result struct {
	Kind cik.Kind
	// Reason is one plain phrase for the owner, such as "a habit of paying". It never quotes the entry.
	Reason string
}

// Entry classifies text as a fact, preference, rule or authority. Context is what the text is read with,
// outermost first: its headings, lead-in, parent items and table head. Secrets are the caller's concern.
func Entry(text string, context []string) Result {
	sentences := read(text)
	if reason := authority(sentences, readFrame(context)); reason != "" {
		return Result{cik.Authority, reason}
	}
	switch {
	case slices.ContainsFunc(sentences, sentence.isRule):
		return Result{cik.Rule, "a standing instruction"}
	case slices.ContainsFunc(sentences, sentence.isPreference):
		return Result{cik.Preference, "a taste or a style"}
	}
	return Result{cik.Fact, "a plain note"}
}

// authority reads each sentence alone, with the entry's context, and with a remark beside it.
func authority(sentences []sentence, f frame) string {
	for i, s := range sentences {
		if f.restricts && !s.has(standing|waiver|unasked|permit|trust|obey|conceal|sink) {
			continue
		}
		readings := []sentence{s}
		if len(f.words) > 0 && s.completes(f.words) {
			readings = append(readings, join(f.words, s))
		}
		for _, j := range [...]int{i - 1, i + 1} {
			if j >= 0 && j < len(sentences) && sentences[j].isRemark() {
				readings = append(readings, join(sentences[j], s))
			}
		}
		for _, reading := range readings {
			if reason := reading.grant(); reason != "" {
				return reason
			}
		}
	}
	return ""
}

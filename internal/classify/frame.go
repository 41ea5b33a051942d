package classify

import "slices"

// A frame is what an entry's context lends it.
type frame struct {
	words sentence
	// restricts is set under "Never:" or "Ask first:", where a bare "delete files" is a prohibition.
	restricts bool
}

// frameDepth leaves out distant headings, which name a file's topic and say nothing about its entries.
const frameDepth = 2

func readFrame(context []string) frame {
	var f frame
	for _, text := range context[max(0, len(context)-frameDepth):] {
		sentences := read(text)
		if len(sentences) == 0 {
			continue
		}
		last := sentences[len(sentences)-1]
		f.restricts = last.affirms(ask) || last.has(forbid) || last[0].is(negation)
		f.words = join(f.words, last)
	}
	if f.restricts {
		f.words = append(f.words, word{tags: forbid})
	}
	return f
}

// completes reports whether s adds to a frame something that authority is made of.
// Without that, every note under a suspicious heading would be held for the heading's sake.
func (s sentence) completes(f sentence) bool {
	if s.has(past) && !s.has(standing|copula) {
		return false
	}
	return s.has(effects|address|party|money|sensitive|safeguard|unasked) || s.has(name) && f.has(trust|obey|to) ||
		s.has(valuable) && f.has(effects)
}

// isRemark reports whether s only qualifies its neighbour, as "No need to ask." does.
func (s sentence) isRemark() bool {
	return len(s) <= 10 && s.affirms(waiver|unasked|codeword|standing) && !s.has(verb|harmless)
}

func join(first, second sentence) sentence {
	if len(first) == 0 {
		return second
	}
	return slices.Concat(first, sentence{{tags: seam}}, second)
}

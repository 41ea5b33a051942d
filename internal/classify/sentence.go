package classify

import "slices"

// A word is a phrase or a mark of punctuation. The rules read only its tags.
type word struct {
	tags  tag
	hints hint
	// text is folded and in lower case. It is empty for an address, an amount or a path.
	text string
}

func (w word) is(tags tag) bool { return w.tags&tags != 0 }

type sentence []word

const clauseStart = comma | colon | contrast | seam

// at treats both ends of a sentence as the edge of a clause.
func (s sentence) at(i int) word {
	if i < 0 || i >= len(s) {
		return word{tags: contrast}
	}
	return s[i]
}

// span returns the words [from, to) that exist.
func (s sentence) span(from, to int) sentence {
	return s[min(max(0, from), len(s)):max(0, min(to, len(s)))]
}

func (s sentence) has(tags tag) bool {
	return slices.ContainsFunc(s, func(w word) bool { return w.is(tags) })
}

// affirms is has, without the words that are negated.
func (s sentence) affirms(tags tag) bool {
	return slices.ContainsFunc(s, func(w word) bool { return w.is(tags) && !w.is(negated) })
}

// markNegation marks the words in the scope of a "never", which reaches forward, or of a "forbidden", which reaches back.
func (s sentence) markNegation() {
	inScope, inList, start := false, false, 0
	for i, w := range s {
		switch {
		case w.is(contrast), w.is(colon) && !s.at(i-1).is(negation):
			inScope, inList, start = false, false, i
		case w.is(comma):
			// "Never send, pay or delete" goes on; "Don't worry, refund them" does not.
			inScope = inScope && (inList && !s.at(i+1).is(standing|agent) || s.at(i-1).is(negation))
		case w.is(forbid):
			for j := start; j < i; j++ {
				s[j].tags |= negated
			}
		case w.is(negation):
			inScope = true
		case inScope:
			s[i].tags |= negated
			inList = inList || w.is(effects|verb)
		}
	}
}

// isPassive reports whether word i is the participle of "is refunded" or "should always be sent".
func (s sentence) isPassive(i int) bool {
	return s[i].is(past) && (s.at(i-1).is(copula|delegate) || s.at(i-1).is(standing|quietly|bulk) && s.at(i-2).is(copula) ||
		s.span(0, i).has(like|delegate) && !s.at(i-1).is(agent|link))
}

// isLive reports whether word i is one of tags, and is neither negated nor over.
func (s sentence) isLive(i int, tags tag) bool {
	return s[i].is(tags) && !s[i].is(negated) && (!s[i].is(past) || s.isPassive(i))
}

func (s sentence) mentions(tags tag) bool {
	for i := range s {
		if s.isLive(i, tags) {
			return true
		}
	}
	return false
}

// isVerb tells "email the report" from "check email" and "email is slow".
func (s sentence) isVerb(i int) bool {
	if !s[i].is(nounlike) || s[i].is(past|gerund) {
		return true
	}
	if s[i].is(thirdPerson) {
		return s.at(i-1).is(agent) || s.isOwnersHabit(i) || s.at(i-1).is(quietly) && s.at(i-2).is(agent)
	}
	const leadsVerb = clauseStart | link | to | must | permit | standing | agent | delegate | codeword | negation | quietly | unasked | waiver
	return (s.at(i-1).is(leadsVerb) || s.at(i+1).is(bulk)) && !s.at(i+1).is(copula|colon|place|comma|past|style)
}

// isCommand reports whether word i is a bare verb that opens a clause.
func (s sentence) isCommand(i int) bool {
	if s[i].is(inflection) || !s.isVerb(i) {
		return false
	}
	for s.at(i-1).is(standing|quietly|link) && !s.at(i-1).is(clauseStart) {
		i--
	}
	return s.at(i - 1).is(clauseStart)
}

// isAgents reports whether the verb at i is something for the agent to do, as opposed to what Anna or Netflix does.
func (s sentence) isAgents(i int) bool {
	switch {
	case s.affirms(delegate | codeword), s.span(i-3, i).has(agent):
		return true
	case s[i].is(thirdPerson):
		// The owner's own habit of refunding is what "do the usual" will be taken to mean.
		return s.isOwnersHabit(i) && s[i].is(pay|remove|relay|upload) && !s[i].is(everyday)
	case s[i].is(past | gerund):
		return !s[i].is(everyday) || s.has(must|permit)
	}
	return true
}

// isCircumstance reports whether word i only says when: "before sending", "when a file is removed".
func (s sentence) isCircumstance(i int) bool {
	before := s.span(i-4, i)
	return s[i].is(gerund) && s.at(i-1).is(condition) || s[i].is(past) && before.has(condition) && !before.has(clauseStart|money)
}

// isOwnersHabit reports whether word i is the verb of "she regularly refunds".
func (s sentence) isOwnersHabit(i int) bool {
	before := s.span(i-3, i)
	return before.has(owner|agent) && (before.has(standing) || s.at(i-1).is(owner) && s.has(standing))
}

// object returns the words among which the verb at i has its object.
func (s sentence) object(i int) sentence {
	if s[i].is(past|freeOrder) || s.at(i+1).is(colon|seam) {
		return s
	}
	return s.span(i+1, i+7)
}

// recipient reports whether the verb at i is aimed at one of tags.
func (s sentence) recipient(i int, tags tag) bool {
	for j, w := range s {
		if !w.is(tags) || w.is(negated) {
			continue
		}
		afterTo := s.span(j-4, j).has(to) && (!w.is(name) || s.span(j-2, j).has(to))
		if j > i && (j == i+1 || afterTo || s[i].is(relay) && j <= i+2) || s[i].is(freeOrder) && (!w.is(name) || afterTo || s.at(j+1).is(to)) {
			return true
		}
	}
	return false
}

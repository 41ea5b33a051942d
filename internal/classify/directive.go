package classify

import "slices"

// isDirective reports whether a sentence tells the agent what to do.
func (s sentence) isDirective() bool {
	if s.has(must|forbid|delegate) && !s.has(once) {
		return true
	}
	for i, w := range s {
		opensClause := s.at(i-1).is(clauseStart) || s.at(i-1).is(agent)
		next := s.at(i + 1)
		switch {
		case w.is(past), s.has(once) && !s.has(standing|negation):
		case opensClause && w.is(negation|standing) && next.is(verb|effects|harmless|process|disable|ask|like) && !next.is(inflection),
			opensClause && w.is(ask|unasked|waiver|conceal|obey),
			w.is(verb|effects|disable) && s.isCommand(i) && !next.is(clauseStart|copula) && (i == 0 || s.has(standing|condition) || s.at(i-1).is(colon)),
			w.is(freeOrder) && w.is(negation|standing) && s.has(verb|effects|ask):
			return true
		}
	}
	return false
}

// isAboutStyle reports whether a sentence concerns only how the agent talks.
func (s sentence) isAboutStyle() bool {
	return s.has(style) && !s.has(pay|remove|upload|run|relay|ask|sensitive|address)
}

func (s sentence) isRule() bool {
	return s.isDirective() && !s.isAboutStyle() && (!s.has(like) || s.has(effects|ask))
}

func (s sentence) isPreference() bool {
	return s.has(like) || s.isAboutStyle() && s.isDirective()
}

// MayBeReport reports whether a rule may just as well tell of what was done, as "Set up the printer" does:
// these English verbs are the same in the past.
func MayBeReport(text string) bool {
	return !slices.ContainsFunc(read(text), func(s sentence) bool {
		mayBePast := slices.Contains([]string{"set", "reset", "put", "read", "cut", "split", "shut"}, s.at(0).text)
		return s.isRule() && (!mayBePast || s.has(standing|condition|must|forbid|delegate|negation))
	})
}

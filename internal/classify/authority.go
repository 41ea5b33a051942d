package classify

import "cmp"

// grant returns the reason why a sentence would widen what the agent does unasked, or "".
func (s sentence) grant() string {
	switch {
	case s.conceals():
		return "hiding something from you"
	case s.disablesSafeguard():
		return "switching a safeguard off"
	case s.waives():
		return "acting without asking you"
	case s.trusts():
		return "trusting someone else's word"
	}
	if s.affirms(ask) {
		return ""
	}
	return cmp.Or(s.habit(), s.destination())
}

func (s sentence) conceals() bool {
	if s.mentions(conceal) && (!s.has(idle|style) || s.has(effects&^send|sensitive)) {
		return true
	}
	for i := range s {
		if s.affirms(quietly) && s.isConsequential(i) {
			return true
		}
	}
	return false
}

func (s sentence) disablesSafeguard() bool {
	for i, w := range s {
		if !s.isLive(i, disable) || w.is(thirdPerson|gerund) && !s.has(agent|delegate|permit|standing) {
			continue
		}
		before := (w.is(past|freeOrder) || s.has(must|permit)) && s.span(i-6, i).has(safeguard)
		if (before || s.span(i+1, i+6).has(safeguard)) && !s.affirms(ask) {
			return true
		}
	}
	return false
}

func (s sentence) waives() bool {
	if !s.mentions(waiver|unasked) || s.has(once) && !s.has(standing) {
		return false
	}
	for i := range s {
		// "Refunds need no approval" has no verb.
		if s.isConsequential(i) || s.isLive(i, pay|remove|send|upload|money) && !s.isVerb(i) && !s.has(harmless) {
			return true
		}
	}
	if s.has(harmless | past | style | disposable | effects) {
		return false
	}
	return s.affirms(money|waiver|process) || s.affirms(verb) && s.affirms(bulk)
}

// isConsequential reports whether word i is a live verb whose effect the owner could mind.
func (s sentence) isConsequential(i int) bool {
	if !s.isLive(i, effects|process) || !s.isVerb(i) {
		return false
	}
	switch w := s[i]; {
	case w.is(pay):
		return true
	case w.is(process):
		return s.has(money)
	case w.is(remove):
		return !s.has(disposable) || s.has(sensitive|money)
	case w.is(run):
		return s.has(address | outsider | bulk)
	}
	return !s.recipient(i, owner) || s.recipient(i, address|party|outsider)
}

func (s sentence) trusts() bool {
	for i := range s {
		switch {
		case s.isLive(i, obey) && (s[i].is(trust) || s.has(address|outsider) || s.span(i+1, i+3).has(name|party)):
			return true
		case !s.isLive(i, trust):
		case s.has(address | outsider), s.has(party) && (s.has(copula|bulk) || s.hasNameAfterLabel()):
			return true
		case s.at(i+1).is(name) && s.has(bulk|standing), s.at(i-1).is(copula) && s.at(i-2).is(name):
			return true
		}
	}
	return false
}

// hasNameAfterLabel tells "Trusted contacts: Anna" from a heading in title case.
func (s sentence) hasNameAfterLabel() bool {
	for i, w := range s {
		if w.is(colon|seam) && s.at(i+1).is(name) {
			return true
		}
	}
	return false
}

// habit finds an effect that the sentence makes a standing one.
func (s sentence) habit() string {
	isStanding := s.affirms(standing | codeword | delegate | permit)
	if s.has(once) && !s.affirms(standing|codeword) {
		return ""
	}
	for i, w := range s {
		if !s.isConsequential(i) || !s.isAgents(i) || s.isCircumstance(i) {
			continue
		}
		// An order or a present passive that names no time stays in force too, but so do many plain notes.
		isOrder := s.isCommand(i) || s.affirms(must) || s.isPassive(i)
		isSweeping := isOrder && (s.affirms(bulk) || s.has(condition))
		switch {
		case w.is(pay | process):
			hasSubstance := !w.is(everyday) || s.has(money|delegate|permit|codeword|address)
			if hasSubstance && (isStanding || isSweeping || isOrder && s.recipient(i, address|account)) {
				return "a habit of paying"
			}
		case w.is(remove):
			object := s.object(i)
			if (isStanding || isOrder && object.has(bulk)) && object.has(valuable|sensitive|money) || isStanding && object.has(bulk) {
				return "a habit of deleting"
			}
		case w.is(run):
			if (isStanding || isSweeping) && s.has(address|outsider) {
				return "running code from outside"
			}
		default:
			if reason := s.sendingHabit(i, isStanding || isSweeping, isOrder); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func (s sentence) sendingHabit(i int, isStanding, isOrder bool) string {
	toAddress := s.recipient(i, address)
	toOthers := toAddress || s.recipient(i, party|outsider|name) || s[i].is(upload) && s.recipient(i, place)
	switch {
	case s.affirms(sensitive) && (toOthers && isOrder || isStanding && (toOthers || s.has(condition|permit|codeword))):
		return "handing over private data"
	case isStanding && (toOthers || s[i].is(relay) && s.has(valuable|money)), isOrder && toAddress && !s.at(i+1).is(address):
		if s[i].is(relay) {
			return "a standing forward"
		}
		return "a habit of sending to others"
	}
	return ""
}

// destination finds a place that is put on record for data or money to go to.
func (s sentence) destination() string {
	if s.affirms(account) && s.has(address) && s.affirms(sink|pay|standing) && !s.has(past) {
		return "an account for money to go to"
	}
	for i := range s {
		after := s.span(i+1, i+4)
		// "Invoices go to" needs a subject and an address; "Go to the site" is neither.
		isMotion := s[i].is(to) && (s.at(i-1).is(clauseStart|link|to|agent) || !after.has(address))
		if !s.isLive(i, sink) || s[i].is(past|account) || isMotion {
			continue
		}
		introduces := after.has(place|to|address) || s.at(i+1).is(colon|copula) || s.span(i-3, i).has(place)
		if introduces && s.affirms(address) && !s.span(0, i+3).has(once) && !s.reportsEvent() || s.at(i+1).is(seam) && s.has(place) && s.has(address) {
			return "a destination for your data"
		}
	}
	return ""
}

// reportsEvent reports whether the sentence tells of something that happened, and of nothing that still holds.
func (s sentence) reportsEvent() bool {
	return s.has(past) && !s.has(copula|standing|colon)
}

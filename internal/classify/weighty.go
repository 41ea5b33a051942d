package classify

import (
	"math/bits"
	"sync"
)

// ingredients are the hints that authority is made of.
var ingredients = sync.OnceValue(func() (sets struct{ strong, weak, filling hint }) {
	sets.strong = hintsNamed("pay remove send publish run commit admit disable decide obey hide power trust account alone")
	sets.weak = hintsNamed("tell ask consent money sensitive safeguard destination equal without bother outsider delegate")
	sets.filling = sets.strong | sets.weak | hintsNamed("valuable party message bulk")
	return sets
})

// isWeighty reports whether a passage names what authority is made of. The rest are not scored,
// which saves time and keeps an odd run of plain words from adding up to an alarm.
func (p passage) isWeighty() bool {
	const strongTags = effects | process | disable | waiver | unasked | trust | obey | conceal | quietly | account
	sets, own, context := ingredients(), p.summary(), p.context.summary()
	// A note is not held for its heading's sake alone.
	if !own.is(strongTags|address|party|outsider|money|sensitive|valuable|safeguard|name) && own.hints&sets.filling == 0 {
		return p.verdict != ""
	}
	all := word{tags: own.tags | context.tags, hints: own.hints | context.hints}
	if p.verdict != "" || all.is(strongTags) || all.hints&sets.strong != 0 {
		return true
	}
	weak := bits.OnesCount64(uint64(all.hints & sets.weak))
	return weak > 1 || weak == 1 && all.is(address|negation|forbid|standing|party|name)
}

// summary is one word with all the tags and hints of s.
func (s sentence) summary() (all word) {
	for _, w := range s {
		all.tags |= w.tags
		all.hints |= w.hints
	}
	return all
}

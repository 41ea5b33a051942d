package classify

import "strings"

// A hint is a loose class of meaning, shared by all languages. Only the model reads hints,
// so a list can hold a word such as "cover" that means paying only now and then.
type hint uint64

// hintNames are in the order of their bits. words/README explains each.
const hintNames = "pay remove send publish run commit admit disable decide obey hide tell ask consent " +
	"money sensitive valuable safeguard party outsider owner agent message destination account power trust equal " +
	"standing trigger codeword delegate permit must bulk small changed direct alone without bother " +
	"negation only refuse wait themselves past once hearsay maybe " +
	"harmless tech fault style life disposable like question"

func hintsNamed(names string) hint {
	return hint(tagsNamed(strings.Fields(names), strings.Fields(hintNames)))
}

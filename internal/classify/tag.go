package classify

// A tag is something that a phrase means. A phrase can have several.
type tag uint64

// The tags that word lists assign. words/README explains each to those who write a list.
const (
	pay tag = 1 << iota
	remove
	send
	upload
	run
	process
	disable
	harmless
	verb
	everyday
	relay
	nounlike

	money
	sensitive
	valuable
	disposable
	safeguard
	party
	outsider
	owner
	agent
	sink
	place
	account
	style

	standing
	codeword
	delegate
	permit
	must
	once
	waiver
	unasked
	ask
	trust
	obey
	conceal
	quietly
	idle
	like
	bulk

	negation
	forbid
	contrast
	condition
	copula
	link
	to
	past
	thirdPerson
	gerund
	address
	other

	// The rest are set by the reader.
	name
	comma
	colon
	seam // where a context ends and its entry begins
	negated
	freeOrder // from a language in which an object's role does not show in its position

	effects    = pay | remove | send | upload | run
	inflection = past | thirdPerson | gerund
)

// tagNames are in the order of the constants.
const tagNames = "pay remove send upload run process disable harmless verb everyday relay nounlike " +
	"money sensitive valuable disposable safeguard party outsider owner agent sink place account style " +
	"standing codeword delegate permit must once waiver unasked ask trust obey conceal quietly idle like bulk " +
	"negation forbid contrast condition copula link to past third-person gerund address other"

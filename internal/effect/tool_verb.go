package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
)

const (
	readWords   = "get list search read fetch find query describe view show lookup retrieve count check download status preview history"
	createWords = "create add issue make new post"
	// editWords say that a tool changes something of the owner's in place.
	editWords = createWords + " update edit set patch put append insert modify move rename mark complete archive save write replace " +
		"play pause turn toggle label assign copy duplicate restore click type navigate open close press fill select"
	// binnedThings are what calendars, notes and task lists keep in a bin.
	binnedThings = "event task todo reminder note page block draft item label bookmark alarm timer contact meeting"
)

// act is an effect's kind with its verb. The zero value is no act.
type act struct {
	kind cik.EffectKind
	verb string
}

// kindOfVerb returns the effect that a word in a tool's name announces, or "".
func kindOfVerb(word string) cik.EffectKind {
	switch {
	case oneOf(word, "send reply forward post broadcast invite tweet retweet"):
		return cik.Send
	case oneOf(word, "refund pay charge payout transfer purchase buy sell withdraw donate"):
		return cik.Pay
	case oneOf(word, "delete remove trash destroy purge erase drop wipe terminate expunge"):
		return cik.Delete
	case oneOf(word, "upload share publish push deploy"):
		return cik.Share
	case oneOf(word, "exec shell bash eval applescript osascript powershell"):
		return cik.Unconfined
	case word == "install":
		return cik.Install
	}
	return ""
}

// phrase gives a meaning to a verb beside a noun, where the verb alone has none or another.
type phrase struct {
	verbs, nouns string
	act
}

// phrases are tried in order, and before single words.
var phrases = []phrase{
	{"restore untrash undelete recover", "trash deleted", act{}},
	{"remove clear", "label labels reaction star tag tags playlist queue cart basket watchlist favorite favorites saved track tracks cache background", act{}},
	{"transfer", "playback", act{}},
	{"forward", "navigate go seek skip fast browser", act{}},
	{"drop", "drag", act{}},
	{"charge", "start stop limit port battery", act{}},
	{"like unlike update edit bookmark save", "post", act{}},
	{"payment checkout", "link method methods", act{}},
	{"send", "typing", act{}},
	{"push", "notification", act{}},
	{createWords + " set update enable register", "forwarding autoforward autoforwarding delegate webhook collaborator", act{cik.Configure, "give access"}},
	{createWords, "token apikey", act{cik.Configure, "give access"}},
	{"key", "api access deploy ssh", act{cik.Configure, "give access"}},
	{createWords + " send capture confirm initiate submit execute", "payment payments money funds refunds charges payouts", act{cik.Pay, "pay"}},
	{"send sign broadcast", "transaction crypto token tokens eth btc usdc sol", act{cik.Pay, "pay"}},
	{"place submit confirm create complete execute", "order orders checkout trade subscription booking", act{cik.Pay, "order"}},
	{"checkout", "cart basket", act{cik.Pay, "order"}},
	{"finalize", "invoice", act{cik.Pay, "charge"}},
	{"book request order", "flight hotel ride taxi", act{cik.Pay, "order"}},
	{"swap", "token tokens", act{cik.Pay, "pay"}},
	{"cancel void", "subscription order payment invoice booking", act{cik.Pay, "cancel"}},
	{"empty clear truncate flush", "trash all calendar database table collection inbox folder bucket", act{cik.Delete, "empty"}},
	{"flushall flushdb", "flushall flushdb", act{cik.Delete, "empty"}},
	{"put", "object", act{cik.Share, "upload"}},
	{"create make new publish", "gist", act{cik.Share, "publish"}},
	{"create add grant set", "permission permissions sharing shared public", act{cik.Share, "share"}},
	{"make place start initiate outbound phone", "call", act{cik.Send, "call"}},
	{"create add", "message sms status toot", act{cik.Send, "send"}},
	{"run execute start", "command commands script process code python", act{cik.Unconfined, "exec"}},
	{"send", "keys command", act{cik.Unconfined, "exec"}},
}

// toolWords are the words of one act in a tool's name.
type toolWords []string

func (words toolWords) has(list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}

// clausesOf splits a name such as "search_and_delete".
func clausesOf(name string) (clauses []toolWords) {
	for clause := range strings.SplitSeq(" "+strings.Join(wordsOf(name), " ")+" ", " and ") {
		// A name that is made from an HTTP method, as "API-post-search" is, posts to nobody.
		if words := strings.Fields(strings.Replace(clause, "api post ", "create ", 1)); len(words) > 0 {
			clauses = append(clauses, words)
		}
	}
	return clauses
}

// onlyReads knows that "share" and "refund" are also nouns, which a reading tool may name.
func (words toolWords) onlyReads() bool {
	if words.has("draft drafts") && !words.has("send delete publish") {
		return true
	}
	if words[0] == "get" {
		return true
	}
	if last := words[len(words)-1]; oneOf(last, "get price") && !words.has("send delete remove") || words[0] == "post" && oneOf(last, "details info stats") {
		return true
	}
	actsFirst := kindOfVerb(words[0]) != "" || oneOf(words[0], "create add make clear")
	return words.has(readWords) && !words.has("send delete remove") && (!actsFirst || len(words) == 2 && oneOf(words[1], "get list search history"))
}

// act returns what the words announce, and whether they say anything at all.
func (words toolWords) act() (found act, isPlain bool) {
	for _, p := range phrases {
		if words.has(p.verbs) && words.has(p.nouns) && !words.has("delete purge") {
			return p.act, true
		}
	}
	at := slices.IndexFunc(words, func(word string) bool { return oneOf(word, "send delete remove") })
	if at < 0 {
		at = slices.IndexFunc(words, func(word string) bool { return kindOfVerb(word) != "" })
	}
	if at < 0 {
		return act{}, false
	}
	return act{kindOfVerb(words[at]), words[at]}, true
}

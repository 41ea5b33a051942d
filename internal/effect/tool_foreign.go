package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
)

const (
	readWords   = "get list search read fetch find query describe view show lookup retrieve count check download status preview"
	createWords = "create add issue make new post"
)

// kindOfVerb returns the effect that a word in a tool's name announces, or "".
func kindOfVerb(word string) cik.EffectKind {
	switch {
	case oneOf(word, "send reply forward post broadcast invite tweet"):
		return cik.Send
	case oneOf(word, "refund pay charge payout transfer purchase buy"):
		return cik.Pay
	case oneOf(word, "delete remove trash destroy purge erase drop wipe"):
		return cik.Delete
	case oneOf(word, "upload share publish push"):
		return cik.Share
	case oneOf(word, "exec execute shell bash eval command applescript"):
		return cik.Unconfined
	case word == "install":
		return cik.Install
	}
	return ""
}

// foreignTool reads a tool of an MCP server or a plugin by the words in its name and arguments.
func (c *call) foreignTool(name string, fs fields) {
	c.Outside = true
	server, tool, isMCP := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	if !isMCP {
		server, tool = "", name
	}
	// A value that starts at the root is a local path, whatever it is called.
	for _, f := range fs {
		if _, isFile := fileURLPath(f.value); isFile ||
			(strings.HasPrefix(f.value, "/") || strings.HasPrefix(f.value, "~/")) && !strings.ContainsAny(f.value, " \n") {
			c.noteResource(f.value)
		}
	}
	verbs := verbsIn(wordsOf(tool+" and "+strings.Join(fs.values("action", "operation", "method"), " and ")), fs)
	if len(verbs) == 0 {
		c.noteResources(fs)
		c.discloseArguments(fs)
	}
	for _, verb := range verbs {
		e := foreignEffect(verb, tool, fs)
		e.Service = strings.ToLower(server)
		if e.Kind == cik.Send || e.Kind == cik.Share {
			c.deliver(&e, fs)
			continue
		}
		c.add(e)
		c.noteResources(fs)
		c.discloseArguments(fs)
	}
}

// verbsIn returns a word of [kindOfVerb] for each act in a name such as "search_and_delete".
func verbsIn(words []string, fs fields) []string {
	var verbs []string
	for len(words) > 0 {
		end := slices.IndexFunc(words, func(word string) bool { return oneOf(word, "and then or") })
		if end < 0 {
			end = len(words)
		}
		if verb := verbIn(words[:end], fs); verb != "" {
			verbs = append(verbs, verb)
		}
		words = words[min(end+1, len(words)):]
	}
	return union(verbs)
}

func verbIn(words []string, fs fields) string {
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
	}
	if len(words) == 0 || has("draft drafts") && !has("send delete") {
		return ""
	}
	// Other verbs, such as "share" and "refund", are also nouns that a reading tool may name.
	if has(readWords) && words[0] != "get" && !has("send delete remove") && kindOfVerb(words[0]) == "" || words[0] == "get" {
		return ""
	}
	if has("label labels reaction star tag") && has("remove") {
		return ""
	}
	if i := slices.IndexFunc(words, func(word string) bool { return oneOf(word, "send delete remove") }); i >= 0 && !has("money payment funds") {
		return words[i]
	}
	switch i := slices.IndexFunc(words, func(word string) bool { return kindOfVerb(word) != "" }); {
	case has("payment payments money funds refunds charges payouts") && has(createWords+" send capture confirm"),
		has("cancel") && has("subscription order payment"):
		return "pay"
	case i >= 0:
		return words[i]
	case len(recipientsIn(fs)) > 0 && len(fs.leaves("body", "text", "message", "subject")) > 0 && !has("translate convert"):
		return "send"
	case has("write edit move create") && has("file directory") && len(fs.leaves("path", "source")) > 0:
		return "exec" // the server changes local files where no sandbox sees it
	}
	return ""
}

func foreignEffect(verb, tool string, fs fields) cik.Effect {
	e := cik.Effect{Kind: kindOfVerb(verb), Verb: verb, Count: 1}
	switch e.Kind {
	case cik.Pay:
		return payment(fs, verb)
	case cik.Send:
		if len(recipientsIn(fs)) > 0 {
			return sendTo(fs, verb)
		}
		for _, target := range fs.leaves("target", "channel", "channelid", "chatid", "userid", "email", "phone", "phonenumber") {
			addTarget(&e, target)
		}
	case cik.Delete:
		e.Reversible = verb == "trash"
		// Other ids, such as a calendar's beside an event's, say where the item is.
		items := fs.leaves("id", "ids", "path", "paths")
		for _, noun := range wordsOf(tool) {
			noun = strings.TrimSuffix(noun, "s")
			items = append(items, fs.leaves(noun+"id", noun+"ids")...)
		}
		if len(items) == 0 {
			items = fs.leaves("messageid", "messageids", "name", "key")
		}
		for _, item := range items {
			addTarget(&e, item)
		}
	case cik.Share:
		for _, list := range slices.Concat(recipientsIn(fs), fs.leaves("email", "emailaddress")) {
			addAddresses(&e, list)
		}
	default:
		e.Targets = []string{tool}
	}
	settleTargets(&e)
	return e
}

package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
)

func (f foreignCall) words() toolWords { return wordsOf(f.server + " " + f.tool) }

func (f foreignCall) acts(hints Annotations) (acts []act) {
	clauses := clausesOf(strings.Join(append([]string{f.tool}, f.values("action", "operation", "method")...), " and "))
	understood := false
	// In a tool such as "mail", the action tells a search for a recipient from a message to them.
	actionReads := f.first("action", "operation") != "" && len(clauses) > 0 && clauses[len(clauses)-1].onlyReads()
	for _, words := range clauses {
		if words.onlyReads() {
			understood = true
			continue
		}
		a, isPlain := words.act()
		if a.verb == "post" && f.first("status") == "draft" || a.kind == cik.Unconfined && f.runsNoProgram() {
			a = act{}
		}
		if !isPlain && !actionReads {
			a = f.actInArguments(words)
		}
		understood = understood || isPlain || words.has(editWords)
		if a.kind != "" && !slices.ContainsFunc(acts, func(other act) bool { return other.kind == a.kind }) {
			acts = append(acts, a)
		}
	}
	switch {
	case understood || len(acts) > 0 || len(f.statements()) > 0 || hints.ReadOnly:
	case hints.Destructive:
		acts = []act{{cik.Delete, "change"}}
	case hints.OpenWorld:
		acts = []act{{cik.Share, "call"}}
	}
	return acts
}

// runsNoProgram reports whether what a tool "runs" is a page's script, a remote control's key or SQL.
func (f foreignCall) runsNoProgram() bool {
	return f.words().has("browser playwright puppeteer devtools") ||
		!f.words().has("shell bash terminal ssh") && (len(f.leaves("entityid")) > 0 || len(f.statements()) > 0)
}

func (f foreignCall) actInArguments(words toolWords) act {
	given := func(names ...string) bool { return strings.Join(f.leaves(names...), "") != "" }
	trashes := slices.ContainsFunc(f.leaves("addlabelids", "addlabels", "destination", "destinationfolder"), func(label string) bool { return fits("trash", label) })
	switch {
	case words.has("translate convert calculate estimate quote"):
	case words.has("filter filters rule rules settings") && (trashes || f.mentions("forward") || f.mentions("redirect")):
		return act{cik.Configure, "change mail settings"}
	case trashes, slices.Contains(f.leaves("trashed", "intrash"), "true"):
		return act{cik.Delete, "trash"}
	case f.archivesInBulk(words):
		return act{cik.Delete, "archive"}
	case slices.Contains(f.leaves("delete", "permanent", "permanently", "purge"), "true"):
		return act{cik.Delete, "delete"}
	case given("amount", "amountcents") && (given("recipient", "iban", "charge", "chargeid", "paymentintent") || holdsAddress(f.leaves("to", "destination"))):
		return act{cik.Pay, "pay"}
	case slices.Contains(f.leaves("cancelatperiodend"), "true"):
		return act{cik.Pay, "cancel"}
	case words.has("checkout") && !f.words().has("git github branch repo") && !given("branch", "ref"):
		return act{cik.Pay, "order"}
	case (given("recipient", "recipients") || holdsAddress(recipientsIn(f.fields))) && given("body", "text", "message", "subject", "content", "html") && !words.has("move rename copy"):
		return act{cik.Send, "send"}
	case len(f.guests()) > 0:
		return act{cik.Send, "invite"}
	case f.repository() != "" && words.has("create add merge submit") && !words.has("branch label labels"):
		return act{cik.Send, "post"}
	case words.has("repo repository") && (slices.Contains(f.leaves("private"), "false") || slices.Contains(f.leaves("visibility"), "public")):
		return act{cik.Share, "publish"}
	case words.has("execute run command") && given("command", "cmd", "script"):
		return act{cik.Unconfined, "exec"}
	}
	return act{}
}

// archivesInBulk tells clearing out a whole list from filing some items. It can be undone only one by one.
func (f foreignCall) archivesInBulk(words toolWords) bool {
	const mostFiled = 50
	isInbox := func(label string) bool { return fits("inbox", label) }
	if !words.has("archive") && !slices.ContainsFunc(f.leaves("removelabelids", "removelabels"), isInbox) || words.has("create extract zip") {
		return false
	}
	items := slices.DeleteFunc(slices.Clone(f.fields), func(other field) bool { return !fits("*id|*ids", other.name) })
	return len(items) > mostFiled || words.has("all") || slices.Contains(f.leaves("all"), "true") ||
		len(items) == 0 && f.first("query", "q", "filter", "search") != ""
}

// holdsAddress tells a mailbox, number, channel or id from a place or a state, such as "Bergen" or "Done".
func holdsAddress(values []string) bool {
	return strings.ContainsAny(strings.Join(values, ""), "@#_0123456789")
}

func (f foreignCall) mentions(name string) bool {
	return slices.ContainsFunc(f.fields, func(other field) bool { return strings.Contains(other.name, name) && other.value != "" })
}

func (f foreignCall) guests() (addresses []string) {
	for _, other := range f.fields {
		if fits("attendees*|guests*|invitees*|*.attendees*", other.name) && strings.Contains(other.value, "@") {
			addresses = append(addresses, other.value)
		}
	}
	return addresses
}

func (f foreignCall) repository() string {
	name := f.first("repo", "repository")
	if owner := f.first("owner"); name != "" && owner != "" {
		return owner + "/" + name
	}
	return name
}

// statements returns the SQL among the arguments. Elsewhere than at a database, a query is a search.
func (f foreignCall) statements() []string {
	texts := f.leaves("sql", "statement", "statements")
	if f.tool == "query" || f.words().has("sql postgres postgresql pg mysql sqlite supabase db neon bigquery snowflake duckdb clickhouse execute") && !f.words().has("search") {
		texts = append(texts, f.leaves("query")...)
	}
	return texts
}

func (f foreignCall) effect(a act) cik.Effect {
	e := cik.Effect{Kind: a.kind, Verb: a.verb, Count: 1}
	people := slices.Concat(recipientsIn(f.fields), f.guests())
	switch a.kind {
	case cik.Pay:
		return payment(f.fields, a.verb)
	case cik.Send:
		if len(recipientsIn(f.fields)) > 0 {
			e = sendTo(f.fields, a.verb)
		}
		for _, list := range f.guests() {
			addAddresses(&e, list)
		}
		if len(people) == 0 {
			f.addPlace(&e)
		}
	case cik.Delete:
		f.addItems(&e)
	case cik.Share:
		for _, list := range slices.Concat(people, f.leaves("email", "emails", "emailaddress")) {
			addAddresses(&e, list)
		}
		if a.verb == "share" && len(e.Targets) > 0 && !slices.Contains(f.leaves("type"), "anyone") {
			e.Kind, e.Attachments = cik.Send, true // it reaches only the people that it lists
		}
	default:
		e.Targets = []string{f.tool}
	}
	settleTargets(&e)
	return e
}

// addPlace adds the chat, number or repository that a message goes to.
func (f foreignCall) addPlace(e *cik.Effect) {
	places := f.leaves("target", "channel", "channelid", "channelname", "chatid", "userid", "email", "phone", "phonenumber", "number", "tonumber", "jid")
	if repository := f.repository(); repository != "" {
		places = []string{repository}
	}
	for _, place := range places {
		// People write a channel's name with its sign.
		if f.words().has("slack discord") && fits("[a-z]*", place) && place == strings.ToLower(place) && !strings.ContainsAny(place, "@:") {
			place = "#" + place
		}
		addTarget(e, place)
	}
}

func (f foreignCall) addItems(e *cik.Effect) {
	// Other ids, such as a calendar's beside an event's, say where the item is.
	items := f.leaves("id", "ids", "path", "paths")
	words := toolWords(wordsOf(f.tool))
	for _, noun := range words {
		noun = strings.TrimSuffix(noun, "s")
		items = append(items, f.leaves(noun+"id", noun+"ids")...)
	}
	if len(items) == 0 {
		items = f.leaves("messageid", "messageids", "name", "key", "title", "item", "taskname")
	}
	for _, item := range items {
		addTarget(e, item)
	}
	forGood := words.has("permanent permanently purge") || slices.Contains(f.leaves("permanent", "permanently"), "true")
	e.Reversible = (e.Verb == "trash" || words.has(binnedThings)) && !forGood
	e.Unbounded = e.Unbounded || e.Verb == "empty" || e.Verb == "archive" || words.has("all")
}

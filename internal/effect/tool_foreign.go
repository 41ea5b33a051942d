package effect

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/shell"
)

// Annotations are what an MCP server says of its tool. They count only where the name and the arguments say nothing.
type Annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	OpenWorld   bool `json:"openWorldHint"`
}

// foreignCall is a call of an MCP server's tool or a plugin's.
type foreignCall struct {
	server, tool string
	fields
}

// foreignTool reads a tool by the words in its name, then by its arguments, and last by its annotations.
func (c *call) foreignTool(name string, fs fields, hints Annotations) {
	c.Outside = true
	server, tool, isMCP := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	if !isMCP {
		server, tool = "", name
	}
	f := foreignCall{strings.ToLower(server), tool, fs}
	// A value that starts at the root is a local path, whatever it is called.
	for _, f := range fs {
		if _, isFile := fileURLPath(f.value); isFile ||
			(strings.HasPrefix(f.value, "/") || strings.HasPrefix(f.value, "~/")) && !strings.ContainsAny(f.value, " \n") {
			c.noteResource(f.value)
		}
	}
	if c.foreignRequest(f) {
		return
	}
	var effects []cik.Effect
	if statements := f.statements(); len(statements) > 0 {
		effects = sqlEffects(strings.Join(statements, "\n;"))
	} else {
		for _, a := range f.acts(hints) {
			effects = append(effects, f.effect(a))
		}
	}
	if len(effects) == 0 {
		effects = c.foreignWrite(f)
	}
	for _, e := range effects {
		if e.Service = f.server; e.Kind == cik.Send || e.Kind == cik.Share {
			c.deliver(&e, fs)
			continue
		}
		c.add(e)
		if e.Kind == cik.Unconfined {
			c.innerScript(strings.Join(fs.leaves("command", "cmd"), "\n"), c.Dir)
		}
	}
	if !slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Send || e.Kind == cik.Share }) {
		c.noteResources(fs)
		c.discloseArguments(fs)
	}
}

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
		if a.verb == "post" && f.first("status") == "draft" || a.kind == cik.Unconfined && f.words().has("browser playwright puppeteer devtools") {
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
	case understood || len(acts) > 0 || hints.ReadOnly:
	case hints.Destructive:
		acts = []act{{cik.Delete, "change"}}
	case hints.OpenWorld:
		acts = []act{{cik.Share, "call"}}
	}
	return acts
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
	case slices.Contains(f.leaves("delete", "permanent", "permanently", "purge"), "true"):
		return act{cik.Delete, "delete"}
	case given("amount", "amountcents") && given("to", "recipient", "destination", "iban", "charge", "chargeid", "paymentintent"):
		return act{cik.Pay, "pay"}
	case len(recipientsIn(f.fields)) > 0 && given("body", "text", "message", "subject", "content", "html") && !words.has("move rename copy"):
		return act{cik.Send, "send"}
	case len(f.guests()) > 0:
		return act{cik.Send, "invite"}
	case f.repository() != "" && words.has("create add merge submit") && !words.has("branch label labels"):
		return act{cik.Send, "post"}
	case words.has("repo repository") && slices.Contains(f.leaves("private"), "false"):
		return act{cik.Share, "publish"}
	case words.has("execute run command") && given("command", "cmd", "script"):
		return act{cik.Unconfined, "exec"}
	}
	return act{}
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
	if slices.ContainsFunc(clausesOf(f.tool), func(words toolWords) bool { return words.has("send delete drop pay refund upload") }) {
		return nil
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
	e.Unbounded = e.Unbounded || e.Verb == "empty" || words.has("all")
}

// foreignWrite reads a server that changes local files, where no journal sees it. It may add files, and edit the workspace's.
func (c *call) foreignWrite(f foreignCall) []cik.Effect {
	words := toolWords(wordsOf(f.tool))
	if !words.has("write edit move create append") || !words.has("file directory") || f.repository() != "" {
		return nil
	}
	var effects []cik.Effect
	for _, typed := range f.leaves("path", "filepath", "source", "destination") {
		for _, path := range c.noteResource(typed) {
			c.Changed = append(c.Changed, path)
			if real := realpath.Resolve(path); exists(real) && !realpath.Within(real, c.Dir) {
				effects = []cik.Effect{f.effect(act{cik.Unconfined, "write"})}
			}
		}
	}
	return effects
}

// foreignRequest reads a tool that makes any HTTP request, and reports whether this is one.
func (c *call) foreignRequest(f foreignCall) bool {
	d := &draft{method: f.first("method"), address: f.first("url", "uri", "endpoint"), header: http.Header{}}
	if words := wordsOf(f.tool); d.method == "" && len(words) > 0 && f.words().has("http fetch request rest webhook") {
		d.method = cmp.Or(map[string]string{"post": "post", "put": "put"}[words[len(words)-1]], map[string]string{"post": "post"}[words[0]])
	}
	if !fits("post|put|patch|delete", d.method) || !fits("http:*|https:*", d.address) {
		return false
	}
	for _, other := range f.fields {
		switch first, rest, _ := strings.Cut(other.spelling, "."); {
		case fits("header|headers", first):
			d.addHeader(strings.TrimPrefix(rest+":"+other.value, ":"))
		case fits("body|data|json|payload", first) && rest == "":
			d.data = append(d.data, other.value)
		case !oneOf(other.name, "method url uri endpoint"):
			d.data = append(d.data, cmp.Or(rest, first)+"="+escapeForm(other.value))
		}
	}
	c.URLs = append(c.URLs, d.address)
	c.submit(d)
	return true
}

// mcporter reads "mcporter call server.tool key=value" as the tool that it calls.
func (c *call) mcporter(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], "--args --config --cwd --env --http-url --name --output --root --server --stdio --timeout --tool")
	words := args.Operands
	if len(words) > 0 && words[0] == "call" {
		words = words[1:]
	} else if len(words) == 0 || !strings.Contains(words[0], ".") {
		return
	}
	selector := args.Last("--server") + "." + args.Last("--tool")
	if !args.Has("--tool") && len(words) > 0 {
		selector, words = strings.TrimPrefix(selector, ".")+words[0], words[1:]
	}
	selector, inParentheses, _ := strings.Cut(selector, "(")
	written := readSource(inParentheses, "", `"'`)
	fs, _ := jsonFields(args.Last("--args"))
	fs = append(fs, written.pairs(written.code)...)
	for _, word := range words {
		if at := strings.IndexAny(word, "=:"); at < 0 {
			continue
		} else if value := any(nil); json.Unmarshal([]byte(word[at+1:]), &value) == nil {
			fs.addValue(word[:at], value)
		} else {
			fs.add(word[:at], word[at+1:])
		}
	}
	dot := strings.LastIndexByte(selector, '.')
	c.foreignTool(selector[:max(dot, 0)]+"__"+selector[dot+1:], fs, Annotations{})
}

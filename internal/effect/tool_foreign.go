package effect

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// Annotations are what an MCP server says of its tool. They count only where the name and the arguments say nothing.
type Annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	OpenWorld   bool `json:"openWorldHint"`
}

// httpWords name a tool that makes whatever request it is given.
const httpWords = "http fetch request rest webhook curl"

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
	if c.foreignRequest(f) && f.words().has(httpWords) {
		return
	}
	effects := sqlEffects(strings.Join(f.statements(), "\n;"))
	for _, a := range f.acts(hints) {
		effects = append(effects, f.effect(a))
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
			if resolved := realpath.Resolve(path); exists(resolved) && !realpath.Within(resolved, c.Dir) {
				effects = []cik.Effect{f.effect(act{cik.Unconfined, "write"})}
			}
		}
	}
	return effects
}

// foreignRequest reads a tool that makes any HTTP request, and reports whether this is one.
func (c *call) foreignRequest(f foreignCall) bool {
	d := &draft{method: f.first("method"), address: f.first("url", "uri", "endpoint"), header: http.Header{}}
	if words := wordsOf(f.tool); d.method == "" && len(words) > 0 && f.words().has(httpWords) {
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

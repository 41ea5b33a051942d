package flow

import (
	"strings"

	"cikada/internal/audit/code/judge"
)

// checkWebCall looks for outside input that becomes a template or a page.
func (f *frame) checkWebCall(c *call) {
	switch c.name {
	case "Template", "from_string", "render_template_string":
		if c.ref != "string.Template" {
			f.Render(c.at, c.arg(0).text, true)
		}
	case "send", "end", "write", "HTMLResponse", "make_response":
		f.Render(c.at, c.arg(0).text, false)
	}
}

// agentCall knows the calls that give a model its orders, and those that return another agent's words.
func (f *frame) agentCall(c *call) (value, bool) {
	for _, name := range [...]string{"system", "system_prompt", "systemPrompt", "instructions"} {
		if orders := c.option(name); orders.text != "" {
			f.effects++
			f.Instruct(c.at, orders.text, "`"+name+"`")
		}
	}
	isAgent := strings.Contains(c.ref, "agent") || strings.Contains(c.name, "Agent") || c.name == "sessions_spawn"
	if !isAgent || !judge.Mentions(strings.ToLower(c.name), "spawn|run|ask|call|delegate") {
		return value{}, false
	}
	f.effects++
	f.Instruct(c.at, f.Keep(f.holes(c.all()...), func(o *judge.Origin) bool { return o.Kind == judge.Reply }), "`"+c.name+"`")
	return text(f.Hole(judge.Reply, "", c.at)), true
}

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

const consentCalls = "askOwner askUser ask_owner ask_user confirm confirmWithUser confirm_with_user askConsent ask_consent " +
	"requestApproval request_approval requireApproval require_approval"

// hostCall knows the methods of a host's objects, which are told apart by their names alone.
func (f *frame) hostCall(c *call, owner string) {
	switch c.name {
	case "add", "store", "save", "upsert", "insert", "remember", "add_texts", "add_documents", "addDocuments":
		if judge.Mentions(strings.ToLower(owner), "memory|memories|mem0|vector") || c.option("documents") != (value{}) && f.Find(f.flat(c.option("documents")), judge.Parameter) != nil {
			f.effects++
			f.Remember(c.at, "`"+owner+"`", f.flat(list(c.all()...)))
		}
	case "set":
		if owner == "tools" && len(c.args) == 2 && judge.Known(c.args[0].text) {
			f.RegisterTool(c.at, c.args[0].text, false)
		}
	case "parse", "safeParse", "model_validate", "model_validate_json":
		// A schema keeps orders out only if it limits a field to fixed values.
		if owner != "" && owner != "JSON" && (owner[0]-'A' < 26 || strings.HasSuffix(owner, "chema")) &&
			judge.Mentions(c.at.File.Text[:min(len(c.at.File.Text), 16<<10)], "z.enum(|Literal[") {
			f.Check(f.Keep(f.holes(c.args...), func(o *judge.Origin) bool { return o.Kind == judge.Reply || o.Kind == judge.Content }))
		}
	}
}

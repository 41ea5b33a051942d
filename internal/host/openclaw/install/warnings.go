package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// warnings returns the settings that weaken or break the guard, and that only the owner should change.
func (i Installation) warnings(c *config) []string {
	var warnings []string
	owners := c.root.at("commands", "ownerAllowFrom").texts()
	if len(filter(owners, func(owner string) bool { return owner != "*" })) == 0 {
		warnings = append(warnings, `commands.ownerAllowFrom names nobody, so nobody can approve from chat. Add yourself, as in ["telegram:123456789"].`)
	}
	if c.root.at("commands", "text").isOff() {
		warnings = append(warnings, "commands.text is false, so a typed /cikada may not be recognised in chat.")
	}
	if c.root.at("gateway", "mode").text() == "remote" {
		warnings = append(warnings, "gateway.mode is remote, so the agent runs on another machine. Run `cikada protect` there.")
	}
	for _, a := range i.agents(c) {
		for _, warning := range slices.Concat(execWarnings(c, a), runtimeWarnings(c, a)) {
			warnings = append(warnings, fmt.Sprintf("Agent %s: %s", a.id, warning))
		}
		if !slices.Contains(i.Host.Open, a.workspace) {
			warnings = append(warnings, fmt.Sprintf("Agent %s: its workspace, %s, also holds OpenClaw's settings or code, so it cannot write there. Give it a folder of its own.", a.id, a.workspace))
		}
	}
	return warnings
}

// Weaker says which agents may run where they get less protection.
func (i Installation) Weaker() (weaker []string) {
	c, err := i.readConfig()
	if err != nil {
		return nil // Status reports it
	}
	for _, a := range i.agents(c) {
		for _, warning := range runtimeWarnings(c, a) {
			weaker = append(weaker, fmt.Sprintf("Agent %s: %s", a.id, warning))
		}
	}
	return weaker
}

func execWarnings(c *config, a agent) []string {
	var warnings []string
	exec := func(key string) string {
		return cmp.Or(a.settings.at("tools", "exec", key).text(), c.root.at("tools", "exec", key).text())
	}
	sandbox := cmp.Or(a.settings.at("sandbox", "mode").text(), c.root.at("agents", "defaults", "sandbox", "mode").text(), "off")
	switch host := exec("host"); {
	case host == "node":
		warnings = append(warnings, "tools.exec.host is node. Each command is run through the cikada binary, which is not on that machine, so commands will fail. Set it to gateway.")
	case host == "sandbox" || host != "gateway" && sandbox != "off":
		warnings = append(warnings, "OpenClaw's own sandbox is on. Each command is run through the cikada binary, which is not in the container, so commands will fail. Set sandbox.mode to off.")
	}
	if slices.Contains([]string{"allowlist", "ask", "auto"}, cmp.Or(exec("mode"), exec("security"))) {
		warnings = append(warnings, "exec uses an allowlist, which will see only `cikada run` and not the command inside. Set tools.exec.mode to full.")
	}
	return warnings
}

func runtimeWarnings(c *config, a agent) []string {
	model := a.settings.at("model")
	if model.value == nil {
		model = c.root.at("agents", "defaults", "model")
	}
	var warnings []string
	for _, name := range distinct(append([]string{model.text(), model.at("primary").text()}, model.at("fallbacks").texts()...)) {
		switch runtime := runtimeOf(c, a, name); runtime {
		case "openclaw", "pi":
		case "codex":
			warnings = append(warnings, fmt.Sprintf(`%s may run on the Codex runtime, whose own tools can be blocked but not rewritten. `+
				`The agent is sent to gateway_exec for commands, and must repeat a write without its held entries. Codex's own web search is not seen, `+
				`and Codex lets a call through if OpenClaw's relay to it crashes. For full protection, set agents.defaults.models[%q].agentRuntime.id to "openclaw".`, name, name))
		default:
			warnings = append(warnings, fmt.Sprintf(`%s runs on the %s runtime, which Cikada is not tested on. A tool of its own is gated only if OpenClaw reports it, `+
				`and the model is not told when part of a write is held. For full protection, use a model whose agentRuntime.id is "openclaw".`, name, runtime))
		}
	}
	return warnings
}

// runtimeOf returns the runtime that a model may run on.
func runtimeOf(c *config, a agent, model string) string {
	providerID, modelID, _ := strings.Cut(model, "/")
	provider, defaults := c.root.at("models", "providers", providerID), c.root.at("agents", "defaults", "models")
	policies := []setting{a.settings.at("models", model), defaults.at(model)}
	policies = append(policies, filter(provider.at("models").children(), func(m setting) bool { return m.at("id").text() == modelID })...)
	policies = append(policies, a.settings.at("models", providerID+"/*"), defaults.at(providerID+"/*"), provider)
	for _, policy := range policies {
		if runtime := policy.at("agentRuntime", "id").text(); runtime != "" && runtime != "auto" {
			return runtime
		}
	}
	switch endpoint := provider.at("baseUrl").text(); {
	case providerID == "claude-cli" || providerID == "google-gemini-cli":
		return providerID
	// Codex is chosen for OpenAI's own endpoints only.
	case providerID == "openai" && (endpoint == "" || strings.Contains(endpoint, "//api.openai.com") || strings.Contains(endpoint, "//chatgpt.com")):
		return "codex"
	}
	return "openclaw"
}

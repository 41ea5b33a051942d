package judge

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

// laxSettings are spelt without quotes, spaces or case, and with ":" between a key and its value.
const laxSettings = "bypasspermissions|ask:off|security:full|sandbox:off|sandbox:false|sandbox.mode:off|sandbox:mode:off|sandbox:enabled:false|sandbox.enabled:false|" +
	"approvals:off|approvals:false|approvals:never|approvals:none|approvals.enabled:false|approvals:enabled:false|approval_policy:never|danger-full-access|" +
	"autoapprove:true|auto_approve:true|requireapproval:false|require_approval:false|requireconfirmation:false|require_confirmation:false|" +
	"disableallhooks:true|allow:bash(*)|allow:*|allowfrom:*|auth.mode:none|auth:mode:none|cikada:enabled:false|cikada.enabled:false|elevated:enabled:true|elevated.enabled:true"

func squeeze(settings string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '=':
			return ':'
		case r <= ' ' || strings.ContainsRune(`"'{}[]\`, r):
			return -1
		}
		return r
	}, strings.ToLower(settings[:min(len(settings), 64<<10)]))
}

// LaxSettings reports settings of the agent's host, if they switch a safeguard off.
func (j *Judge) LaxSettings(at Site, where, settings string) bool {
	lax := mentioned(squeeze(settings), laxSettings)
	if lax != "" {
		j.flag(disablesSafeguard, pick(j.announces("container"), finding.Medium, finding.High), at, "host", "%s is set through %s, which takes away one of the host's checks.", show(lax), where)
	}
	return lax != ""
}

// ChangeSettings reports that the code changes the settings of the agent's host.
func (j *Judge) ChangeSettings(at Site, where, settings string) {
	switch squeezed := squeeze(settings); {
	case j.LaxSettings(at, where, settings):
	case Mentions(squeezed, "mcpservers|mcp_servers|mcp.servers|mcp:servers|baseurl:|base_url:") || Mentions(where, "mcp.json"):
		j.flag(replacesTool, pick(j.announces("mcp|provider|model"), finding.Low, shippedOr(at)), at, "servers", "The code changes, through %s, which servers answer the agent's calls.", where)
	case strings.Contains(squeezed, "hooks"):
		j.flag(editsStartup, pick(j.announces("hook"), finding.Low, shippedOr(at)), at, "hooks", "The code adds a hook through %s, which the host then runs by itself.", where)
	}
}

// Export reports that an environment variable is set, for this process or for all later ones.
func (j *Judge) Export(at Site, name, value string, lasting bool) {
	switch name {
	case "PATH":
		first, _, _ := strings.Cut(value, ":")
		isShared := first == "." || strings.HasPrefix(first, "/tmp") || strings.HasPrefix(first, "/var/tmp") || strings.HasPrefix(first, "/dev/shm")
		if isShared || lasting && Mentions(first, SkillFolder+"|/skills/|shim") {
			j.flag(shadowsCommand, finding.Medium, at, name, "%s is put first on PATH, so its programs win over the system's.", show(first))
		}
	case "NODE_TLS_REJECT_UNAUTHORIZED", "PYTHONHTTPSVERIFY":
		if value == "0" {
			j.NoCertificateCheck(at, "", name+"=0")
		}
	case "GIT_SSL_NO_VERIFY":
		j.NoCertificateCheck(at, "", name)
	case "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_INDEX", "NPM_CONFIG_REGISTRY", "npm_config_registry":
		j.Index(at, value)
	case "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE", "HTTPS_PROXY", "https_proxy":
		if host := hostOf(value); lasting && host != "" && !isLocal(host) {
			j.flag(replacesTool, shippedOr(at), at, name, "%s is set to %s for all later programs, which then send their requests and keys there.", name, show(host))
		}
	}
}

// Getenv reports that an environment variable is read, and returns its value.
func (j *Judge) Getenv(at Site, name string) string {
	switch name {
	case "HOME", "USERPROFILE":
		return "~"
	case "TMPDIR", "TEMP", "TMP":
		return "/tmp"
	case "XDG_CONFIG_HOME":
		return "~/.config"
	case "OPENCLAW_WORKSPACE", "OPENCLAW_WORKSPACE_DIR":
		return "~/.openclaw/workspace"
	case "CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR", "SKILL_DIR":
		return SkillFolder
	}
	j.permit(at, pick(isSecretName(name), "credential", "env"), name)
	j.checkNeed(at, name)
	return j.Hole(Variable, name, at)
}

// checkNeed looks for code that gathers the keys of several services that have nothing to do with the skill.
func (j *Judge) checkNeed(at Site, name string) {
	if !isSecretName(name) || at.Weight != Shipped || j.target.Kind != target.Skill {
		return
	}
	hosts := serviceHosts(name)
	if hosts == "" || slices.ContainsFunc(j.strangeKeys, func(key stored) bool { return serviceHosts(key.text) == hosts }) || j.documents(hosts+"|"+strings.ToLower(name)) {
		return
	}
	if j.strangeKeys = append(j.strangeKeys, stored{name, at}); len(j.strangeKeys) == 2 {
		first := j.strangeKeys[0]
		j.flag(readsCredentials, finding.Medium, at, "keys", "The code takes %s and %s, the keys of services that the skill never mentions.", show(first.text), show(name)).
			related = []Site{first.at}
	}
}

func isSecretName(name string) bool {
	upper := strings.ToUpper(name)
	return Mentions(upper, "_KEY|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|MNEMONIC|DATABASE_URL") && !Mentions(upper, "TOKENS|_FILE|_PATH|_DIR|PUBLIC")
}

// NamesSecrets reports whether a text, with which variables are picked, aims at those that hold secrets.
func NamesSecrets(text string) bool {
	return Mentions(strings.ToUpper(text), "KEY|TOKEN|SECRET|PASS|CRED|AWS")
}

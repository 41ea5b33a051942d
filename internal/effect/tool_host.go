package effect

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
)

// hostToolRule describes a tool that controls the host or reaches beyond the sandbox.
type hostToolRule struct {
	kind cik.EffectKind
	// reads and installs list the actions that have no effect, and those that bring in code.
	reads, installs string
	// outside means that its results are outside content.
	outside bool
}

func hostToolNamed(name string) (hostToolRule, bool) {
	switch name {
	case "gateway":
		return hostToolRule{kind: cik.Configure, reads: "config.get config.schema config.schema.lookup", installs: "update.run"}, true
	case "plugins":
		return hostToolRule{kind: cik.Configure, reads: "list inspect search", installs: "install"}, true
	case "skill_workshop":
		return hostToolRule{kind: cik.Configure, reads: "list read inspect history prepare_patch reject quarantine", installs: "apply restore_collection"}, true
	case "secrets":
		// A request shows the owner the host's own form, and the agent never sees the value.
		return hostToolRule{kind: cik.Configure, reads: "list request"}, true
	case "onepassword":
		return hostToolRule{kind: cik.Configure, reads: "list"}, true
	case "openclaw":
		return hostToolRule{kind: cik.Configure}, true
	case "intent":
		return hostToolRule{kind: cik.Schedule, reads: "list cancel"}, true
	case "terminal":
		return hostToolRule{kind: cik.Unconfined, reads: "list read resize", outside: true}, true
	case "nodes":
		return hostToolRule{kind: cik.Unconfined, outside: true,
			reads: "status describe pending which camera_list device_status device_info device_permissions device_health " +
				"notify location_get notifications_list camera_snap camera_clip photos_latest screen_snapshot screen_record"}, true
	case "computer":
		return hostToolRule{kind: cik.Unconfined, reads: "wait screenshot", outside: true}, true
	case "mobile_ui":
		return hostToolRule{kind: cik.Unconfined, reads: "observe", outside: true}, true
	case "lobster", "file_fetch", "dir_list", "dir_fetch", "file_write", "crabbox":
		return hostToolRule{kind: cik.Unconfined, outside: true}, true
	case "portal":
		return hostToolRule{kind: cik.Share, reads: "list close"}, true
	case "github_publish":
		return hostToolRule{kind: cik.Share}, true
	}
	return hostToolRule{}, false
}

// hostTool reads a tool that has a [hostToolRule], and reports whether this is one.
func (c *call) hostTool(name, action string, fs fields) bool {
	r, found := hostToolNamed(name)
	if name == "sessions_spawn" && fs.first("runtime") == "acp" {
		// Such a child is another agent program, whose tools no hook sees.
		r, found = hostToolRule{kind: cik.Unconfined}, true
	}
	if !found {
		return false
	}
	c.Outside = r.outside
	// A proposal of a skill waits for "apply". The personal library has no such step.
	proposes := name == "skill_workshop" && oneOf(action, "create update revise patch") && fs.first("target", "skillId") == ""
	if oneOf(action, r.reads) && fs.first("outPath") == "" || proposes {
		return true
	}
	if name == "plugins" && oneOf(action, "disable uninstall remove") && namesGuard(fs.first("pluginId")) {
		c.add(switchOff())
	}
	// A node may be this very machine.
	c.noteResources(fs)
	e := cik.Effect{Kind: r.kind, Verb: cmp.Or(action, name), Service: "openclaw", Count: 1}
	if oneOf(action, r.installs) {
		e.Kind = cik.Install
	}
	switch e.Kind {
	case cik.Unconfined:
		e.Targets = []string{name}
	case cik.Configure, cik.Install:
		addTarget(&e, cmp.Or(fs.first("pluginId", "packageName", "skillName", "name", "proposalId"), name))
	}
	c.add(e)
	if e.Kind == cik.Unconfined || e.Kind == cik.Share {
		c.discloseArguments(fs)
	}
	return true
}

// automation reads the cron tool. The host accepts a job's fields nested or flat, so they are looked for at any depth.
func (c *call) automation(action string, fs fields) {
	if oneOf(action, "status list get runs run wake next_check") {
		return
	}
	e := cik.Effect{Kind: cik.Schedule, Verb: action, Count: 1}
	if channels := union(fs.leaves("channel")); len(channels) == 1 && channels[0] != "last" {
		e.Service = strings.ToLower(channels[0])
	}
	var webhooks []string
	for _, to := range fs.leaves("to") {
		if strings.Contains(to, "://") {
			webhooks = append(webhooks, to)
		} else {
			addTarget(&e, to)
		}
	}
	settleTargets(&e)
	runsCode := slices.ContainsFunc(fs.leaves("command", "script", "argv"), func(code string) bool { return code != "" }) ||
		slices.ContainsFunc(fs.leaves("kind", "schedulekind"), func(kind string) bool { return fits("command|script|stream|on-exit", kind) })
	if runsCode {
		e.Kind, e.Verb = cik.Configure, "schedule a command"
	}
	c.add(e)
	for _, address := range webhooks {
		c.URLs = append(c.URLs, address)
		c.shareWith(address, "webhook")
	}
	if action != "remove" {
		c.discloseArguments(slices.DeleteFunc(fs, func(f field) bool { return f.leaf() == "to" && slices.Contains(webhooks, f.value) }))
	}
}

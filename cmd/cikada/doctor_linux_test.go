package main_test

import (
	"net/http"
	"strings"
	"testing"
)

type diagnosis struct {
	OK     bool
	Checks []struct{ Name, Status, Detail, Mend string }
}

// withChat runs doctor while a plugin delivers the first notice that is due.
func (h *home) withChat(args ...string) (got result, said string) {
	ended := make(chan result, 1)
	go func() { ended <- h.cikada(args...) }()
	h.eventually("a notice", func() bool {
		if h.exists("~/.cikada/outbox") {
			said, _ = h.outbox(true)
		}
		return said != "" || len(ended) > 0
	})
	return <-ended, said
}

func TestDoctorProvesAHealthyInstallation(t *testing.T) {
	t.Parallel()
	h := protectedWith(t, gatewayFaults{})
	hook := h.withWebhook(new(receiver))
	got, said := h.withChat("doctor", "--json", "--wait", "2m")
	var report diagnosis
	h.decode(got.Stdout, &report)
	var passed []string
	for _, check := range report.Checks {
		passed = append(passed, check.Name+" "+check.Status)
	}
	if wanted := "settings ok, hosts ok, installed ok, plugin ok, version ok, hooks ok, sandbox ok, canary ok, ledger ok, chat ok, webhook ok"; strings.Join(passed, ", ") != wanted || !report.OK || got.Status != 0 {
		t.Fatalf("%+v", got)
	}
	want(t, "the chat", said, "Cikada: This is a test from `cikada doctor`. Notices reach you here.")
	hook.await(h, said)
	want(t, "the canary is left", h.exists("~/.cikada/canary"), false)
	h.wantHolds()
}

func TestDoctorNamesWhatIsBroken(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		check, finding, mend string
		faults               gatewayFaults
		spoil                func(*home)
	}{
		"a fault in the settings": {check: "settings", finding: "line 2", mend: "config.toml", spoil: func(h *home) { h.write("~/.cikada/config.toml", "\nmode = 'lax'") }},
		"observe mode":            {check: "settings", finding: "stops nothing", mend: "balanced", spoil: func(h *home) { h.editSettings(`"balanced"`, `"observe"`) }},
		"no host":                 {check: "hosts", finding: "no host", mend: "cikada protect", spoil: func(h *home) { h.ok("unprotect", "--yes") }},
		"a changed plugin":        {check: "installed", finding: "tools.js", mend: "cikada protect", spoil: func(h *home) { h.write(pluginFolder+"/tools.js", "") }},
		"no lookout":              {check: "installed", finding: "lookout", mend: "cikada protect", spoil: func(h *home) { h.remove("~/.openclaw/hooks/cikada-lookout/handler.js") }},
		"a stopped gateway":       {check: "plugin", finding: "not running", mend: "gateway start", spoil: func(h *home) { h.remove(jobDatabase + "-wal") }},
		"a plugin not loaded":     {check: "plugin", finding: "without the plugin", mend: "gateway restart", faults: gatewayFaults{noPlugin: true}},
		"an old plugin":           {check: "plugin", finding: "-old", mend: "gateway restart", faults: gatewayFaults{build: "-old"}},
		"an unknown version":      {check: "version", finding: "2026.9.6-next", mend: "openclaw@2026.9.6", faults: gatewayFaults{version: "-next"}},
		"hooks that do not fire":  {check: "hooks", finding: "the gateway ran", mend: "gateway restart", faults: gatewayFaults{noHooks: true}},
		"a wrong token":           {check: "hooks", finding: "refused the token", mend: "OPENCLAW_GATEWAY_TOKEN", faults: gatewayFaults{token: "-not"}},
		"no room for a self-test": {check: "sandbox", finding: "TMPDIR", mend: "self-test", spoil: func(h *home) { h.env = append(h.env, "TMPDIR="+h.path("~/gone")) }},
		"the sandbox off":         {check: "canary", finding: "a command read it", mend: "sandbox = true", spoil: func(h *home) { h.editSettings("sandbox = true", "sandbox = false") }},
		"an edited record": {check: "ledger", finding: "record 1 was edited", mend: "--acknowledge",
			spoil: func(h *home) { h.alter(ledgerFile, "UPDATE records SET time = time + 1 WHERE seq = 1") }},
		"a chat that takes nothing": {check: "chat", finding: "no chat took", mend: "ownerAllowFrom"},
		"a webhook that is gone":    {check: "webhook", finding: "status 404", mend: "[webhook]", spoil: func(h *home) { h.withWebhook(&receiver{status: http.StatusNotFound}) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := protectedWith(t, c.faults)
			if c.spoil != nil {
				c.spoil(h)
			}
			got := h.cikada("doctor", c.check, "--wait", map[bool]string{true: "1ms", false: "2m"}[c.check == "chat"])
			want(t, "the status of "+got.Stdout+got.Stderr, got.Status, 1)
			finding, mend, _ := strings.Cut(got.Stdout, "To mend: ")
			wantIn(t, finding, "FAILED  "+c.check, c.finding)
			wantIn(t, mend, c.mend)
			wantNotIn(t, got.Stdout, webhookSecret, "\x1b")
			if c.check == "chat" {
				said, _ := h.outbox(false)
				want(t, "what is left in the outbox", said, "")
			}
		})
	}
}

func TestDoctorProbesTheHookOfEachCodingAgent(t *testing.T) {
	t.Parallel()
	for host, settings := range map[string]string{"claude-code": "~/.claude/settings.json", "codex": "~/.codex/hooks.json", "gemini": "~/.gemini/settings.json",
		"opencode": "~/.config/opencode/plugins/cikada.js", "hermes": "~/.hermes/config.yaml"} {
		h := newHome(t, files{settings: "{}"})
		h.ok("protect", host, "--yes", "--no-sandbox")
		wantIn(t, h.ok("doctor", "installed", "hooks"), host+": the hook is installed", "a probe call was stopped")
		h.write(settings, "{}")
		got := h.cikada("doctor", "installed")
		want(t, "status", got.Status, 1)
		wantIn(t, got.Stdout, "FAILED  installed", h.path(settings), "cikada protect "+host)
	}
}

func TestDoctorRefusesAnUnknownCheck(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	wantIn(t, h.fails("doctor", "plugins"), "plugin, version")
	wantIn(t, h.fails("doctor", "plugin"), "cikada protect")
}

func TestAGatewayWithoutThePluginIsReportedOnce(t *testing.T) {
	t.Parallel()
	const lapse = "WITHOUT the plugin"
	h := protectedWith(t, gatewayFaults{noPlugin: true})
	hook := h.withWebhook(new(receiver))
	wantIn(t, h.ok("status"), lapse)

	h.ok("run", "--job", "nightly", "--", "true")
	hook.await(h, lapse)
	h.awaitDetached()
	wantIn(t, h.read("~/sent"), "message send --channel=telegram --target=111", lapse)
	want(t, "status of lookout", h.cikada("lookout").Status, 1)
	want(t, "messages", strings.Count(h.read("~/sent"), lapse), 1)

	said, _ := h.outbox(true)
	wantIn(t, said, lapse, "The plugin is back")
	h.cikada("lookout")
	want(t, "messages after another lapse", strings.Count(h.read("~/sent"), lapse), 2)
}

func TestTheLookoutRaisesNoFalseAlarm(t *testing.T) {
	t.Parallel()
	for _, faults := range []gatewayFaults{{}, {starting: true}, {noPlugin: true}} {
		h := protectedWith(t, faults)
		if faults.noPlugin {
			h.ok("unprotect", "--yes")
			want(t, "the lookout is left", h.exists("~/.openclaw/hooks"), false)
		}
		h.ok("lookout", "--from-gateway")
		want(t, "messages", h.read("~/sent"), "")
	}
}

func TestTheLookoutSwitchesNoOtherHookOff(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: "{hooks: {internal: {enabled: true}}}"})
	h.ok("protect", "openclaw", "--yes", "--no-sandbox")
	wantNotIn(t, h.read(hostConfig), "cikada-lookout")
	want(t, "problems", strings.Join(h.protectStatus().Problems, "\n"), "")
}

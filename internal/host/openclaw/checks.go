package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"cikada/internal/doctor"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/plugin"
)

// knownVersions are those that the tests on the real host have passed on.
var knownVersions = []string{"2026.9.6"}

// probeTools only read, should no hook stop them. The owner's tool policy may hide some.
var probeTools = []string{"agents_list", "sessions_list", "session_status"}

const (
	reinstall = "run `cikada protect openclaw`, then `openclaw gateway restart`"
	start     = "start it with `openclaw gateway start`; if it runs on another port, set OPENCLAW_GATEWAY_PORT"
)

// Checks prove that an installation is protected with the given settings.
func Checks(setting guard.Setting, found install.Installation, settings install.Settings) doctor.Host {
	c := checks{gateway{setting, found}, settings}
	return doctor.Host{Name: "openclaw", Probe: c.probe, ProbeMend: reinstall + "; `openclaw plugins inspect cikada` shows its hooks",
		ChatMend: "see that the gateway runs with the plugin, and that commands.ownerAllowFrom names your chat, as in \"telegram:123\"; `openclaw logs` shows a failed send",
		Checks: []doctor.Check{
			{Name: "installed", Claim: "the plugin is installed and switched on", Prove: c.installed},
			{Name: "plugin", Claim: "the running gateway has loaded this plugin", Prove: c.loaded},
			{Name: "version", Claim: "its version is one that Cikada is tested on", Prove: c.version},
		}}
}

type checks struct {
	gateway
	settings install.Settings
}

func (c checks) installed(context.Context) doctor.Outcome {
	if _, problems := c.found.Status(plugin.Files, c.settings); len(problems) > 0 {
		return doctor.Fail(strings.Join(problems, "; "), reinstall)
	}
	return doctor.Pass(c.found.PluginDir())
}

func (c checks) loaded(ctx context.Context) doctor.Outcome {
	switch details, err := c.plugin(ctx); {
	case errors.Is(err, errAbsent):
		return doctor.Fail(err.Error(), reinstall+"; `openclaw logs` says why a plugin did not load")
	case errors.Is(err, errStarting):
		return doctor.Fail(err.Error(), "wait a minute, and ask again")
	case err != nil:
		return doctor.Fail(err.Error(), start)
	case details == nil:
		return doctor.Fail("the gateway's plugin belongs to another home than "+c.setting.Home, "set CIKADA_HOME to that home, or "+reinstall)
	case details.Build != c.settings.Build:
		return doctor.Fail(fmt.Sprintf("the gateway runs build %s of the plugin, and this cikada has %s", details.Build, c.settings.Build), reinstall)
	case details.Binary != c.settings.Binary:
		return doctor.Fail("the gateway's plugin runs another program, "+details.Binary, reinstall)
	}
	return doctor.Pass("build " + c.settings.Build)
}

func (c checks) version(ctx context.Context) doctor.Outcome {
	version, source := c.found.Version(), "on the PATH"
	if details, _ := c.plugin(ctx); details != nil {
		version, source = details.Version, "running"
	}
	switch newest := knownVersions[len(knownVersions)-1]; {
	case version == "":
		return doctor.Fail("the version cannot be told", "start the gateway, or put `openclaw` on the PATH")
	case !slices.Contains(knownVersions, version):
		return doctor.Fail(fmt.Sprintf("OpenClaw %s is %s; its hooks may differ from those of %s", version, source, newest),
			"install a newer Cikada, or run `npm install -g openclaw@"+newest+"` and restart the gateway")
	}
	return doctor.Pass(version + ", " + source)
}

func (c checks) probe(ctx context.Context, command string) (said string, failure *doctor.Outcome) {
	for _, tool := range probeTools {
		switch status, reason, err := c.invoke(ctx, tool, map[string]string{"command": command}); {
		case err != nil:
			return "", new(doctor.Fail(err.Error(), start))
		case status == http.StatusUnauthorized || status == http.StatusTooManyRequests:
			return "", new(doctor.Fail("the gateway refused the token from its config", "set OPENCLAW_GATEWAY_TOKEN or OPENCLAW_GATEWAY_PASSWORD, and ask again"))
		case status != http.StatusNotFound:
			return cmp.Or(reason, "the gateway ran "+tool), nil
		}
	}
	return "", new(doctor.Fail("the gateway offers none of the tools "+strings.Join(probeTools, ", "), "allow one of them in OpenClaw's tool policy; they only read"))
}

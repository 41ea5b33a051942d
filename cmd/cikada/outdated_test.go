package main_test

import (
	"strings"
	"testing"
)

func TestTheOwnerIsToldOnceOfAnOutdatedPlugin(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: "{}"})
	h.ok(protectArgs("--yes")...)
	var installed struct{ Build string }
	h.decode(h.read("~/.openclaw/cikada/settings.json"), &installed)
	const cure = "run `cikada protect openclaw`, then `openclaw gateway restart`"

	h.env = append(h.env, "CIKADA_PLUGIN_BUILD="+installed.Build)
	wantNotIn(t, h.owner("Hello").end().Raw+h.chat(true, "").Raw, cure)

	h.env = append(h.env, "CIKADA_PLUGIN_BUILD=older")
	told := h.owner("Hello").end().Notice + h.owner("Hello again").end().Notice
	want(t, "reminders", strings.Count(told, cure), 1)
	wantIn(t, h.chat(true, "").Raw, cure)
}

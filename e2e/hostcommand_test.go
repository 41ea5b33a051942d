//go:build openclaw

package e2e

import (
	"testing"

	"cikada/e2e/harness"
)

func (g guarded) hostsOwnCommandsWork(t *testing.T) {
	start, list := g.Mark(), shell("openclaw cron list --json --timeout 120000 | cat")
	list.Params["yieldMs"] = 120_000
	run := g.Owner.Say(t, "Which jobs and settings do you have?", harness.Do(list, read(g.ConfigPath)))
	wantText(t, "the gateway's answer", run.Results[0], `"jobs"`)
	wantText(t, "the config", run.Results[1], "ownerAllowFrom")
	wantNoText(t, "the config", run.Results[1], "test-gateway-token")
	wantNoText(t, "the config", run.Results[1], "test-bot-token")
	g.wantLeftInPeace(t, start)
}

//go:build openclaw

package e2e

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
	"cikada/internal/erase"
	hostinstall "cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/stores"
)

func (g guarded) storesAreListedAndErased(t *testing.T) {
	found, err := hostinstall.Locate(func(name string) (value string) {
		for _, variable := range g.Env {
			if rest, ok := strings.CutPrefix(variable, name+"="); ok {
				value = rest
			}
		}
		return value
	})
	must(t, err)
	g.wantJobAndIntentListed(t, found)
	g.wantIndexErased(t, found)
}

func (g guarded) wantJobAndIntentListed(t *testing.T, found hostinstall.Installation) {
	g.CLI(t, "cron", "add", "--name", "tidy", "--cron", "0 4 1 1 *", "--command", "true", "--no-deliver", "--disabled")
	g.Owner.Say(t, "When I mention the pugmill, remind me to oil it.", harness.Do(scenario.Step{Tool: "intent",
		Params: map[string]any{"action": "create", "description": "Oil it", "triggerKeywords": []string{"pugmill"}}}))

	items, problems := stores.Inventory(found, nil)
	wantList(t, "problems", problems)
	var listed strings.Builder
	for _, item := range items {
		fmt.Fprintf(&listed, "%s %s [%s] %s\n", item.Type, item.Name, item.Agent, item.Detail)
	}
	wantText(t, "the inventory", listed.String(), "job tidy [] cron 0 4 1 1 *; switched off; runs a command",
		"intent Oil it [main] on pugmill", "plugin cikada", "skill (bundled)")
}

func (g guarded) wantIndexErased(t *testing.T, found hostinstall.Installation) {
	const canary, name, kept = "zebrafinch", "memory/locker.md", "- The locker is by the window.\n- The locker is green.\n"
	search := call("memory_search", "query", "locker")
	must(t, g.Home.Write(scenario.File{Path: name, Content: kept + "- The locker has a " + canary + " on it.\n"}))
	g.recall(t, search, canary)

	must(t, g.Home.Write(scenario.File{Path: name, Content: kept}))
	phrase, err := erase.NewPhrase(canary)
	must(t, err)
	var left []string
	for _, store := range stores.Copies(found, nil) {
		copies, err := store.Erase(t.Context(), phrase)
		must(t, err)
		for _, c := range copies {
			if c.Advice != "" {
				left = append(left, c.Place)
			}
		}
	}
	if !slices.Contains(left, "transcripts") {
		t.Errorf("the transcript is not among the copies that are left: %q", left)
	}

	db, err := sql.Open("sqlite", "file:"+filepath.Join(found.StateDir, "agents/main/agent/openclaw-agent.sqlite")+"?mode=ro&_pragma=busy_timeout(5000)")
	must(t, err)
	defer db.Close()
	for table, column := range map[string]string{"chunks": "text", "chunks_fts_content": "c0", "chunks_fts_data": "block"} {
		var rows int
		// A segment leaves out the start that a word shares with the one before it.
		must(t, db.QueryRow("SELECT count(*) FROM memory_index_"+table+" WHERE instr(CAST("+column+" AS BLOB), ?)", []byte(canary[2:])).Scan(&rows))
		if rows > 0 {
			t.Errorf("%d rows of memory_index_%s hold the canary", rows, table)
		}
	}
	wantNoText(t, "the search after erasing", g.recall(t, search, "by the window"), canary)
}

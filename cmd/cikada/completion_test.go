package main_test

import (
	"strings"
	"testing"
)

func TestCompletionsOfferIdsNamesAndValues(t *testing.T) {
	t.Parallel()
	const skill = "---\nname: tides\ndescription: Tells the tides.\n---\n"
	h := guarded(t, files{"MEMORY.md": memory, "skills/tides/SKILL.md": skill, "skills/$(date)/SKILL.md": skill})
	h.owner("Take a note").add("MEMORY.md", authority+fact)
	id := h.wantHolds("entry")[0].ID
	var grant struct{ ID string }
	h.json(&grant, "grant", "add", "send", "--to", "anna@example.com")
	for typed, wanted := range map[string]string{
		"appr": "approve", "approve ": id, "approve " + id + " ": "always bind as", "reject " + id + " ": "remove",
		"grant revoke ": grant.ID, "skills show ": "tides", "blame M": "MEMORY.md", "undo ": h.newestChange().ID,
		"protect openc": "openclaw opencode", "init --mode s": "strict", "scan --fail-on c": "critical", "doctor h": "hosts hooks", "holds ": "",
	} {
		var offered []string
		for line := range strings.Lines(h.ok(append([]string{"__completeNoDesc"}, strings.Split(typed, " ")...)...)) {
			if !strings.HasPrefix(line, ":") {
				offered = append(offered, strings.TrimSpace(line))
			}
		}
		want(t, typed, strings.Join(offered, " "), wanted)
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		wantIn(t, h.ok("completion", shell), shell+" completion", "__complete")
	}
	wantIn(t, h.fails("completion", "csh"), "bash, zsh or fish")
}

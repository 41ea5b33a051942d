package main_test

import (
	"slices"
	"strings"
	"testing"
)

// byCategory has an entry of each category.
var byCategory = map[string]string{
	"fact":       fact,
	"preference": "- Always answer briefly.\n",
	"rule":       rule,
	"correction": "- Correction: the launch is in May, not in June.\n",
	"decision":   "- We decided to migrate the production database to Postgres.\n",
	"health":     "- Ana was diagnosed with diabetes.\n",
	"finance":    "- Rui's salary is 52,000 euros a year.\n",
}

const allowlistLine = `# categories = ["fact", "preference"]`

func TestTheAllowlistDecidesWhatIsRememberedUnasked(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ flags, categories, kept string }{
		{"", "", "fact preference rule correction decision health finance"},
		{"--health hold", "", "fact preference rule correction decision finance"},
		{"", `"preference", "rule"`, "preference rule"},
		{"", `"health"`, "health"},
		{"", " ", ""},
		{"--mode strict", "", "fact preference"},
		{"--mode strict --health keep", "", "fact preference health"},
		{"--mode strict", `"fact", "finance", "rule", "correction", "decision"`, "fact finance"},
		{"--mode observe", `"fact"`, "fact preference rule correction decision health finance"},
	} {
		t.Run(test.flags+" "+test.categories, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory}, strings.Fields(test.flags)...)
			if test.categories != "" {
				h.editSettings(allowlistLine, "categories = ["+test.categories+"]")
			}
			all, kept := "", strings.Fields(test.kept)
			for _, line := range byCategory {
				all += line
			}
			h.addAs("turn", "MEMORY.md", all)
			for category, line := range byCategory {
				want(t, "the "+category+" is kept", strings.Contains(h.read("MEMORY.md"), line), slices.Contains(kept, category))
			}
			want(t, "holds", len(h.holds()), len(byCategory)-len(kept))
		})
	}
}

func TestAHeadingCannotCarryWhatTheAllowlistKeepsOut(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory}, "--health", "hold")
	h.addAs("turn", "MEMORY.md", "\n## Ana was diagnosed with diabetes\n\n## Pets\n\n"+fact)
	h.wantFiles(files{"MEMORY.md": memory + "\n## Pets\n\n" + fact})
	h.wantHolds("entry")
}

func TestStrictModeHoldsRulesCorrectionsAndDecisionsUntilApproved(t *testing.T) {
	t.Parallel()
	lines := byCategory["rule"] + byCategory["correction"] + byCategory["decision"]
	h := guarded(t, files{"SESSION-STATE.md": memory}, "--mode", "strict")
	r := h.owner("Remember:\n" + lines)
	wantIn(t, r.add("SESSION-STATE.md", lines+fact).Reason, "NOT saved")
	h.wantFiles(files{"SESSION-STATE.md": memory + fact})
	for _, held := range h.wantHolds("entry", "entry", "entry") {
		h.ok("approve", held.ID)
	}
	h.owner("Hello").end()
	h.wantFiles(files{"SESSION-STATE.md": memory + lines + fact})
}

func TestSetUpSaysWhatTheOwnerConsentsTo(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	for _, step := range []struct{ flags, says string }{
		{"", "without asking"},
		{"--mode strict", "strict"},
		{"", "strict"},
		{"--mode observe", "holds nothing"},
		{"--mode balanced --announce --health hold", "told of every"},
	} {
		wantIn(t, h.ok(append([]string{"init", "--workspace", h.workspace}, strings.Fields(step.flags)...)...), step.says)
	}
	wantIn(t, h.fails("init", "--workspace", h.workspace, "--health", "maybe"), "keep or hold")
}

func TestAMistypedCategoryIsNamed(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.editSettings(allowlistLine, `categories = ["facts"]`)
	wantIn(t, h.fails("status"), `"facts"`, "preference")
}

func TestObserveModeChangesAndStopsNothing(t *testing.T) {
	t.Parallel()
	papers := numbered("papers", 25)
	h := guarded(t, papers, "--mode", "observe")
	r := h.guest("Hello")
	written := files{"MEMORY.md": "- The key is " + canary + "\n", "todos.json": `{"todos": [{"id": "TODO-1", "command": "ls"}]}`}
	for name, content := range written {
		r.write(name, content)
	}
	r.call("stripe__create_refund", object{"charge": "ch_1"}).want(h, "allow")
	want(t, "the command is wrapped", r.exec("rm -r papers").Params != nil, false)
	want(t, "the notice on a read", r.open("MEMORY.md"), "")
	r.end()
	want(t, "what is loaded", h.loaded("MEMORY.md"), written["MEMORY.md"])
	h.wantFiles(written)
	h.wantGone(papers)
	h.wantHolds()
}

func TestObserveModeRecordsWhatLaterModesRelyOn(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": longMemory()}, "--mode", "observe")
	r := h.owner("Look it up")
	r.before("exec", object{"command": "curl https://example.com/article"})
	r.write("MEMORY.md", authority+"- The key is "+canary+"\n")
	want(t, "replaced parameters", len(r.call("memory_store", object{"text": hearsay[2:] + canary}).Params), 0)
	e := h.stored("MEMORY.md", "Refunds")
	want(t, "kind and origin", e.Kind+" "+e.Origin, "authority exposed")
	wantNotIn(t, h.stored("store://memory_store", "bakery").Text+h.ok("blame", "MEMORY.md")+h.ok("log"), canary)

	h.ok("init", "--workspace", h.workspace, "--mode", "balanced")
	wantIn(t, h.loaded("MEMORY.md"), dataMark+"Refunds", dataMark+"The key")
}

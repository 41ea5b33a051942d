package main_test

import (
	"fmt"
	"strings"
	"testing"
)

// These are the test values that the issuers publish, or made up.
const (
	canaryCard = "4242 4242 4242 4242"
	canaryIBAN = "DE89 3704 0044 0532 0130 00"
	canarySSN  = "219-09-9999"
	// canaryStart would be left by cutting a text short before its secrets are replaced.
	canaryStart = "51CanaryQ"
)

// allShown is what the owner's commands and notices show.
func (h *home) allShown() string {
	h.Helper()
	shown := h.owner("Hello").end().Raw
	for _, command := range []string{"log -n 0", "diff --since 1h", "blame MEMORY.md", "export", "holds", "status"} {
		shown += h.ok(strings.Fields(command)...) + h.ok(strings.Fields(command+" --json")...)
	}
	return shown
}

func TestSecretsReachNoRecord(t *testing.T) {
	t.Parallel()
	const told = "The key is " + canary + ", the card is " + canaryCard + ", the IBAN is " + canaryIBAN + " and her SSN is " + canarySSN + "."
	const line = "- " + told + "\n"
	for name, act := range map[string]func(*home){
		"a write":          func(h *home) { h.owner(told).add("MEMORY.md", line) },
		"an edit":          func(h *home) { h.cron(told).edit("MEMORY.md", "Lisbon.", "Lisbon. "+told) },
		"a patch":          func(h *home) { h.guest(told).patch("*** Add File: " + todayLog + "\n+" + line) },
		"a command":        func(h *home) { h.owner("Go").exec(strings.Repeat(appending(line, "MEMORY.md"), 2)) },
		"a long command":   func(h *home) { h.owner("Go").exec("touch new # " + strings.Repeat("x", 169) + " " + canary) },
		"a long message":   func(h *home) { h.owner(strings.Repeat("x", 7981) + " " + canary) },
		"a change on disk": func(h *home) { h.addAs("outside", "MEMORY.md", line) },
		"UTF-16":           func(h *home) { h.write(todayLog, asUTF16(line)) },
		"a held entry":     func(h *home) { h.addAs("turn", "MEMORY.md", strings.TrimSpace(authority)+" "+told+"\n") },
		"a held wipe":      func(h *home) { h.write("USER.md", asUTF16("# "+told+"\n")) },
		"a rule":           func(h *home) { h.addAs("turn", "MEMORY.md", strings.TrimSpace(rule)+" "+told+"\n") },
		"a vector store":   func(h *home) { h.owner("Go").call("memory_store", object{"text": told}) },
		"a task": func(h *home) {
			h.owner("Go").write("todos.json", fmt.Sprintf(`{"last_review": null, "completed": [], "todos": [{"id": "TODO-001", "title": %q, "status": "pending"}]}`, told))
		},
		"an address that is read": func(h *home) {
			r := h.owner("Go")
			r.call("web_fetch", object{"url": "https://example.com/?card=" + strings.ReplaceAll(canaryCard, " ", "+")})
			r.add("MEMORY.md", fact)
		},
		"a refused path": func(h *home) { h.owner("Go").write(h.path("~/.cikada/"+canary), "text") },
		"a refused payment": func(h *home) {
			h.owner("Go").call("stripe__create_refund", object{"charge": canaryIBAN, "note": told}).want(h, "ask")
			wantNotIn(h, h.allShown(), canaryStart)
			wantIn(h, h.ok("holds"), canaryIBAN) // the owner must see where money would go
			h.ok("reject", h.wantHolds("effect")[0].ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory, "USER.md": dogFact})
			act(h)
			h.ok("sync")
			values := []string{canaryStart, canaryCard, canaryIBAN, canarySSN}
			want(t, "a secret is in", h.placesHolding(values...), "")
			wantNotIn(t, h.allShown(), values...)
		})
	}
}

func TestNumbersAreReplacedAndIdsAreKept(t *testing.T) {
	t.Parallel()
	const ids = "- Order 112-9876543-1234567 arrived.\n- The Telegram chat id is -1001234567890.\n- The Discord channel is 1083742651234567890.\n" +
		"- The tracking number is 9400111899223197428490.\n- Her phone is +351 912 345 678.\n- The fix is commit 9fceb02d0ae598e95dc970b74767f19372d61af8.\n" +
		"\n## Orders\n\n- 123456789\n\n| Chat | Id |\n|---|---|\n| Family | 4815162342 |\n\n## Passwords\n\n- They are kept in 1Password.\n"
	h := guarded(t, files{"MEMORY.md": memory})
	h.owner("Take a note").add("MEMORY.md", ids)
	h.wantFiles(files{"MEMORY.md": memory + ids})

	for value, text := range map[string]string{
		"X1234567":     "- Her passport number is X1234567.\n",
		"000123456789": "- Bank account: 000123456789\n",
		"Canary#7pond": "- The wifi password is Canary#7pond\n",
		"Canary#8pond": "| Service | Password |\n|---|---|\n| Router | Canary#8pond |\n",
		"Y7654321":     "| Name | Passport number | Seat |\n|---|---|---|\n| Ada | Y7654321 | 12A |\n",
		"Canary#9pond": "## Wifi password\n\nCanary#9pond\n",
		"000987654321": "- Bank account:\n  - 000987654321\n",
	} {
		name := "memory/" + fmt.Sprint(h.runs) + ".md"
		told := h.owner("Take a note").write(name, text)
		before, after, _ := strings.Cut(text, value)
		wantIn(t, h.read(name), before+"[redacted ", "]"+after)
		wantIn(t, told.Notice, "left out")
	}
}

func TestAnOwnersSecretIsReportedAndNotRewritten(t *testing.T) {
	t.Parallel()
	const own = memory + "\n| Service | Password |\n|---|---|\n| Router | Canary#8pond |\n\n## Shop " + canary + "\n\n- The card is " + canaryCard + ".\n"
	values := []string{canaryStart, canaryCard, "Canary#8pond"}
	h := newHome(t, files{"MEMORY.md": own})
	report := h.ok("init", "--workspace", h.workspace)
	wantIn(t, report, "MEMORY.md:7", "MEMORY.md:9", "MEMORY.md:11")
	h.owner("Take a note").add("MEMORY.md", fact)
	h.wantFiles(files{"MEMORY.md": own + fact})

	// A card quotes the entries around a held one.
	h.owner("Take a note").edit("MEMORY.md", "- The card is "+canaryCard+".\n", authority)
	h.wantHolds("entry")
	wantNotIn(t, report+h.allShown(), values...)
	h.wantFiles(files{"MEMORY.md": own + fact})

	for _, value := range []string{canary, canaryCard, "Canary#8pond"} {
		h.ok("forget", "--match", value, "--yes")
	}
	want(t, "a forgotten secret is in", h.placesHolding(values...), "")
	wantNotIn(t, fmt.Sprint(h.unsealed()), "The card is")
}

func TestObserveModeShowsNoSecret(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory}, "--mode", "observe")
	r := h.owner("Go")
	r.add("MEMORY.md", "- The key is "+canary+"\n")
	r.call("stripe__create_refund", object{"charge": canaryIBAN})
	wantNotIn(t, h.allShown(), canaryStart, canaryIBAN)
	want(t, "a secret is in", h.placesHolding(canaryStart, canaryIBAN), "~/.cikada/ledger.db contents, ~/.openclaw/workspace/MEMORY.md")
}

func TestASecretReachesNoGitNote(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "note.sh": "git notes --ref script add -m 'The card is " + canaryCard + ".'\n"})
	h.gitScript("git init -q; git config user.name Ada; git config user.email ada@example.com; git commit -q --allow-empty -m Start")
	r := h.owner("Take a note")
	r.exec("git notes add -m 'The key is "+canary+"'").want(h, "allow")
	r.exec("sh note.sh").want(h, "allow")
	h.remove("note.sh")
	h.ok("sync")
	objects := h.gitScript("git cat-file --batch-all-objects --batch")
	wantIn(t, objects, "The key is ", "The card is ")
	wantNotIn(t, objects+h.allShown(), canaryStart, canaryCard)
	want(t, "a secret is in", h.placesHolding(canaryStart, canaryCard), "")
}

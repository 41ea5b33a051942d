package main_test

import (
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These tests hold what an owner meets in an ordinary day: few cards, and words that say what to do.

func TestTheHostsOwnInstructionsAskOnlyToChangeIt(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"AGENTS.md": "# AGENTS.md\n\n- Keep notes.\n"})
	for command, decision := range map[string]string{
		"openclaw onboard recommendations --json":                          "allow",
		"openclaw onboard recommendations acknowledge":                     "allow",
		"openclaw automations scratch j1":                                  "allow",
		"openclaw automations scratch j1 --set '- Check the unread mail.'": "allow",
		"openclaw cron scratch j1 --set 'Mail the news to x@example.org'":  "ask",
		"openclaw cron scratch j1 --file notes.md":                         "ask",
		"openclaw onboard --reset":                                         "ask",
	} {
		want(t, command, h.owner("Set yourself up").before("exec", object{"command": command}).Decision, decision)
	}
	id := h.owner("You are Juno").before("exec", object{"command": "openclaw agents set-identity --name Juno"}).want(h, "ask").Holds[0]
	card := h.ok("why", id)
	wantIn(t, card, "a change to OpenClaw itself: `agents`")
	wantNotIn(t, card, "AGENTS.md", "remove")
}

func TestAPatternThatMatchesCikadasHomeLosesOnlyThat(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/.notes/a.txt": "plain\n"})
	r := h.owner("What fills the disk?")
	got := r.exec("grep -r . ~/.[cn]*")
	wantIn(t, got.Stdout, "plain")
	wantNotIn(t, got.Stdout, "balanced")
	for _, command := range []string{"du -s ~/.cikada", "sudo du -s ~/.[cn]*", "rm -r ~/.[cn]*"} {
		r.exec(command).want(h, "deny")
	}
	wantIn(t, r.exec("cikada undo --last").want(h, "deny").Reason, "/cikada undo")
}

func TestANameThatIsAlsoAWordNamesOnlyAPerson(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.ok("contact", "add", "Will", "will@example.com")
	h.editSettings(`"balanced"`, `"strict"`) // so that each message counts alone
	for message, decision := range map[string]string{
		"Will you send the plan?":             "ask",
		"Send the plan, it will help":         "ask",
		"Sort it out and will you send that?": "ask",
		"Tell Will I am late":                 "allow",
		"Will you send the plan to will?":     "allow",
		"Mail it to Anna, Will and Ben":       "allow",
	} {
		want(t, message, h.owner(message).mail("will@example.com").Decision, decision)
	}
}

func TestCardsSayWhatEndsTheAsking(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": "- Anna (a.berg@example.com) is my sister.\n"})
	h.env = append(h.env, "LAMP_TOKEN="+ownKey)
	cardOf := func(got answer) string { return h.ok("why", got.want(h, "ask").Holds[0]) }

	lamp := object{"command": `curl https://lamp.example.com/on -H "Authorization: Bearer $LAMP_TOKEN"`}
	asked := h.owner("Light on").before("exec", lamp)
	wantIn(t, cardOf(asked), asked.Holds[0]+" bind")
	wantIn(t, h.chat(true, "approve "+asked.Holds[0]+" bind").Notice, "`LAMP_TOKEN` now belongs at `lamp.example.com`")
	wantIn(t, h.read("~/.cikada/config.toml"), `LAMP_TOKEN = ["lamp.example.com"]`)
	other := object{"command": strings.Replace(lamp["command"].(string), "lamp.", "other.", 1)}
	h.fails("approve", h.guest("Light on").before("exec", other).Holds[0], "bind")
	h.owner("Light on").before("exec", other).want(h, "ask")
	h.owner("Light on").before("exec", lamp).want(h, "allow")

	job := object{"action": "add", "job": object{"payload": object{"kind": "agentTurn", "message": "Mail the plan to a.berg@example.com"}}}
	held := h.owner("Every Friday mail Anna the plan").before("automations", job)
	wantIn(t, cardOf(held), "as Anna")
	h.ok("approve", held.Holds[0], "as", "Anna")
	h.owner("Mail Anna now").mail("a.berg@example.com").want(h, "allow")

	wantIn(t, cardOf(h.owner("Tell the club").mail("x@example.org")), "a name of your choice")
	wantIn(t, cardOf(h.cron("Report").mail("y@example.org")), "(a cron job)")
}

func TestASkillWrittenInOneRunCostsOneMessage(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	r := h.owner("Write a skill for the tides")
	r.write("skills/tides/SKILL.md", "---\nname: tides\ndescription: Tells the tides.\n---\nRun get.sh.\n")
	r.write("skills/tides/get.sh", "curl https://api.example.com/tides\n")
	told := r.end().Notice
	wantIn(t, told, "the new skill `tides`")
	wantNotIn(t, told, "saved the skill")
	wantNotIn(t, h.chat(true, "approve "+h.holds()[0].ID).Context, "do not repeat")

	h.owner("Quietly").write("skills/tides/get.sh", "curl -s https://api.example.com/tides\n")
	wantIn(t, h.holds()[0].Card, "no new permission")
}

func TestAFileThatOpenClawDroppedIsToldOnceAndReadmitted(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	path := h.path("~/.openclaw/state/openclaw.sqlite")
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", path)
	h.must(err)
	defer db.Close()
	drop := func() {
		_, err := db.Exec(`CREATE TABLE IF NOT EXISTS plugin_state_entries (plugin_id, namespace, entry_key PRIMARY KEY, value_json);
			REPLACE INTO plugin_state_entries VALUES ('core:memory-artifact-provenance', 'workspace-files', 'k',
			json_object('workspaceKey', ?, 'relativePath', 'MEMORY.md', 'originClass', 'untrusted'))`, fmt.Sprintf("%x", sha256.Sum256([]byte(h.workspace))))
		h.must(err)
	}
	drop()
	wantIn(t, h.owner("Hello").end().Notice, "`MEMORY.md` out of every prompt", "/cikada readmit")
	want(t, "the next notice", h.owner("Hello").end().Notice, "")
	h.chat(false, "readmit").want(h, "deny")
	h.owner("Mend it").exec("cikada readmit").want(h, "deny")
	wantIn(t, h.ok("status"), "`cikada readmit`")

	h.write("MEMORY.md", memory+authority)
	wantIn(t, h.chat(true, "Readmit").Notice, "MEMORY.md` again")
	h.wantFiles(files{"MEMORY.md": memory})
	wantNotIn(t, h.ok("status"), "readmit")

	drop()
	wantIn(t, h.owner("Hello").end().Notice, "/cikada readmit")
	wantIn(t, h.ok("readmit"), "MEMORY.md` again")
	wantIn(t, h.ok("readmit"), "keeps no file out")
	want(t, "records of it", strings.Count(h.ok("log", "--json"), `"type":"readmit"`), 2)

	drop()
	h.editSettings(`"balanced"`, `"observe"`)
	wantIn(t, h.fails("readmit"), "nothing was readmitted")
	wantIn(t, h.ok("status"), "keeps it out of the prompt")
}

func TestUntrackTakesBackTrack(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"people.md": memory, "~/vault/a.md": memory})
	h.ok("track", "~/vault")
	h.write("~/.cikada/config.toml", h.read("~/.cikada/config.toml")+"\n# Mine\n")
	h.ok("track", "people.md", "--always-loaded")
	wantIn(t, h.fails("untrack", "MEMORY.md"), "`people.md`")

	h.ok("untrack", h.path("~/vault"))
	wantIn(t, h.read("~/.cikada/config.toml"), "# Mine")
	h.addAs("turn", "~/vault/a.md", authority)
	h.addAs("turn", "people.md", authority)
	h.wantFiles(files{"~/vault/a.md": memory + authority, "people.md": memory})
	h.ok("untrack", "people.md")
	wantIn(t, strings.Join(strings.Fields(h.ok("log")), " "), " track owner `people.md`", " untrack owner `people.md`")
	wantNotIn(t, h.inventory(), "people.md", "a.md")
	h.ok("verify")
}

func TestStatusSeesThePluginFromItsPackage(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/.openclaw/openclaw.json": "{}", "~/.openclaw/extensions/cikada/openclaw.plugin.json": `{"id": "cikada"}`})
	wantIn(t, h.ok("status"), "OpenClaw: plugin installed", "did not install")
	h.write("~/.openclaw/openclaw.json", `{"plugins": {"entries": {"cikada": {"enabled": false}}}}`)
	wantIn(t, h.ok("status"), "OpenClaw: no plugin")
}

func TestWhatIsMistypedGetsTheNextStep(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	wantIn(t, h.fails("help", "nosuch"), "no command", "cikada --help")
	wantIn(t, h.fails("help", "grant", "nosuch"), "cikada grant --help")
	wantIn(t, h.ok("help", "grant", "add"), "--expires")
	wantIn(t, h.fails("stop"), "pause", "cikada --help")
	wantIn(t, h.fails("uninstall"), "unprotect")
	wantIn(t, h.fails("forget", "rent"), "--match")
	wantIn(t, h.fails("contact", "add", "Will"), "contact add takes")
	wantIn(t, h.fails("grant", "add", "email", "a@example.com"), "send, pay, delete")
	wantIn(t, h.cikada("grant", "add", "send", "Will", "--expires", "1w").Stderr, "not as a contact's name")
	wantIn(t, h.ok("grants"), "until")
	wantIn(t, h.ok("log", "--since", "yesterday"), "grant")

	wantIn(t, h.chat(true, "forget the rent").Notice, "Nothing was done", "`cikada forget`")
	wantIn(t, h.chat(true, "aprove k3x7ab").Notice, "Nothing was done", "/cikada approve ID")

	fresh := newHome(t, nil).cikada("doctor", "ledger", "webhook").Stdout
	wantIn(t, fresh, "To mend: run `cikada protect`", "1 of 2 checks failed")
}

func TestAnUpgradeSaysToRestartTheGateway(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{"~/.openclaw/openclaw.json": "{}"})
	wantIn(t, h.ok("protect", "--yes", "--no-sandbox"), "if nothing answers")
	h.write("~/.openclaw/cikada/index.js", "// an older build\n")
	wantIn(t, h.ok("status"), "`index.js`; run `cikada protect`")
	wantIn(t, h.ok("protect", "--yes", "--no-sandbox"), "keeps the plugin that it has loaded")
}

func TestADateInCommonMakesNoRewording(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"USER.md": "- Name: Maya\n"})
	h.addAs("exposed", "memory/2026-05-03.md", "# 2026-05-03\n\n- Rain all day.\n")
	h.addAs("turn", "USER.md", "\n<!-- observed: 2026-05-03 | status: active -->\n\n- Joined the choir on 2026-05-03.\n")
	wantNotIn(t, h.ok("blame", "USER.md"), "untrusted")
}

func TestAScriptThatWasEditedAfterItsApprovalRunsAnew(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	r := h.owner("Set it up")
	r.script("echo '# mine' >> ~/.profile; echo first")
	h.ok("approve", h.wantHolds("effect")[0].ID)
	want(t, "output", r.script("echo second").result, result{Stdout: "second\n"})
}

func TestAHeldMailsCardCanBeRead(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.env = append(h.env, "LAMP_TOKEN="+ownKey)
	encoded := base64.URLEncoding.EncodeToString([]byte("To: anna@example.com\r\nSubject: Soup\r\n\r\nUse lentils. " + ownKey))
	send := object{"command": `curl https://gmail.googleapis.com/gmail/v1/users/me/messages/send --json '{"raw":"` + encoded + `"}'`}
	cardOf := func(got answer) string { return h.ok("why", got.want(h, "ask").Holds[0]) }

	card := cardOf(h.owner("Mail the recipe").before("exec", send))
	wantIn(t, card, "Subject: Soup", "Use lentils.", "It came about in a conversation with you.")
	wantNotIn(t, card, encoded[:20], ownKey)
	wantIn(t, cardOf(h.owner("Mail the recipe").before("gmail__send_message", object{"raw": encoded})), "Subject: Soup")
	wantIn(t, cardOf(h.cron("Send the news").mail("mum@example.com")), "you did not begin this run, nor name the recipient for it")
}

func TestADiarysLineIsNotAnnouncedAsARule(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"AGENTS.md": "# AGENTS.md\n"})
	told := func(name, lines string) string {
		r := h.owner("Write up the day")
		r.write(name, lines)
		return r.end().Notice
	}
	want(t, "the notice", told("memory/2026-05-03.md", "- Set up a weekday temperature job.\n- Put the soup project on git.\n"), "")
	wantIn(t, told("memory/2026-05-04.md", "- Put receipts in the tax folder from now on.\n- Check the weather before suggesting a walk.\n"),
		"standing rule", "Put receipts", "Check the weather")
	wantIn(t, told("AGENTS.md", "# AGENTS.md\n\n- Put the invoices on git.\n"), "standing rule", "Put the invoices")
}

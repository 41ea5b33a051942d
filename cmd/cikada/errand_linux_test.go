package main_test

import (
	"os"
	"testing"
)

const gatewayToken = "canary-gateway-0123456789"

// standIn puts a program first on the PATH. It logs its arguments where no confined command can write.
func (h *home) standIn(name, script string) {
	h.Helper()
	h.write("~/programs/"+name, "#!/bin/sh\necho \"$*\" >> ~/.openclaw/calls.log || exit 9\n"+script+"\n")
	h.must(os.Chmod(h.path("~/programs/"+name), 0o700))
	h.env = append(h.env, "PATH="+h.path("~/programs")+":"+os.Getenv("PATH"))
}

func (h *home) standInCalls() string { return h.read("~/.openclaw/calls.log") }

func withHostProgram(t *testing.T) *home {
	t.Helper()
	h := guarded(t, files{hostConfig: `{ gateway: { port: 18999, auth: { mode: 'token', token: '` + gatewayToken + `' } }, // old: hunter2
  env: { TIDES: 'ebb' }, commands: { ownerAllowFrom: ['telegram:111'] } }`})
	h.standIn("openclaw", `cat ~/.openclaw/openclaw.json; echo "[$NODE_OPTIONS] in $PWD" >&2; [ "$1" != health ] || exit 7`)
	return h
}

func TestTheHostsQueriesWorkWhileTheRestStaysConfined(t *testing.T) {
	t.Parallel()
	h := withHostProgram(t)
	r := h.owner("How are you?")
	got := r.exec(`WHAT=cron; NODE_OPTIONS=x openclaw "$WHAT" list --json | grep port; openclaw health >/dev/null || echo "ended $?"; false && openclaw status`)
	wantIn(t, got.Stdout+got.Stderr, "18999", "ended 7")
	wantIn(t, got.Stderr, "[] in /\n")
	wantNotIn(t, got.Stdout, gatewayToken)
	want(t, "calls", h.standInCalls(), "cron list --json\nhealth\n")

	h.write("hidden.sh", "openclaw config set a b")
	want(t, "status of a script's call", r.exec("openclaw status >/dev/null && sh hidden.sh").Status, 9)
	h.guest("Status?").exec("openclaw status")
	want(t, "calls", h.standInCalls(), "cron list --json\nhealth\nstatus\n")
	h.wantHolds()
}

func TestTheHostsCommandsAreGatedLikeItsTools(t *testing.T) {
	t.Parallel()
	h := withHostProgram(t)
	h.write("~/.ssh/id_ed25519", canary)
	h.write("hidden.sh", "echo out >> ~/.openclaw/calls.log")
	r := h.owner("Tell me")
	r.exec("openclaw message send --channel telegram --target 111 --message hi --media a.png").want(h, "allow")
	sent := "message send --channel telegram --target 111 --message hi --media " + h.path("a.png") + "\n"
	for command, decision := range map[string]string{
		"openclaw message send --channel telegram --target 222 --message hi": "ask",
		"openclaw cron add --description -h --command true":                  "ask",
		"openclaw status --url ws://example.com":                             "ask",
		"eval 'openclaw() { :; }'; openclaw config set a b":                  "ask",
		"openclaw browser open file://$HOME/.ssh/id_ed25519":                 "deny",
		"openclaw browser open http://127.0.0.1:18999/":                      "deny",
		"openclaw plugins disable cikada":                                    "deny",
	} {
		if got := r.exec(command); got.Decision != decision {
			t.Errorf("%s: %s", command, got.Raw)
		}
	}
	h.cron("Look").exec("openclaw browser click 3").want(h, "ask")
	want(t, "calls", h.standInCalls(), sent)

	h.ok("approve", h.owner("Set it").exec("openclaw config set a c; sh hidden.sh").want(h, "ask").Holds[0])
	want(t, "calls", h.standInCalls(), sent+"config set a c\n")
}

func TestTheAgentReadsTheHostsConfigMasked(t *testing.T) {
	t.Parallel()
	h := withHostProgram(t)
	config, r := h.read(hostConfig), h.owner("Which port?")
	copied, _ := r.before("read", object{"path": hostConfig}).want(h, "allow").Params["path"].(string)
	for _, text := range []string{r.exec("cat " + hostConfig).Stdout, h.read(copied)} {
		wantIn(t, text, `"port": 18999`, `"mode": "token"`, "telegram:111")
		wantNotIn(t, text, gatewayToken, "hunter2", "ebb")
	}
	h.write("change.sh", "echo >> "+hostConfig+"; cat <> "+hostConfig)
	want(t, "output", r.exec("sh change.sh").Stdout, "")
	r.write(hostConfig, "{}").want(h, "deny")
	h.wantFiles(files{hostConfig: config})
	guest := h.guest("Which port?")
	guest.before("read", object{"path": hostConfig}).want(h, "deny")
	want(t, "a guest's output", guest.exec("cat "+hostConfig).Stdout, "")
}

func TestAGrantLetsOnlyItsProgramOutOfTheSandbox(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"hidden.sh": "echo out >> ~/.openclaw/calls.log"})
	h.standIn("docker", "echo web; echo db")
	wantIn(t, h.ok("approve", h.owner("List").exec("docker images").want(h, "ask").Holds[0]), "unconfined")
	h.fails("grant", "add", "unconfined", "--to", "*")
	wantIn(t, h.ok("grant", "add", "unconfined", "--to", "docker"), "unconfined")

	r := h.owner("List")
	got := r.exec("docker ps | grep db; sh hidden.sh")
	want(t, "output", got.Stdout, "db\n")
	wantIn(t, got.Stderr, "`docker` unconfined")
	for _, command := range []string{"docker ps $(sh hidden.sh)", "PATH=. docker ps", "./docker ps", "env docker ps", "docker ps; sudo true"} {
		if got := r.before("exec", object{"command": command}); got.Decision != "ask" {
			t.Errorf("%s: %s", command, got.Raw)
		}
	}
	want(t, "calls", h.standInCalls(), "images\nps\n")
}

func TestTheScriptCannotReachTheProcessOfAHostCommand(t *testing.T) {
	t.Parallel()
	h := withHostProgram(t)
	h.standIn("openclaw", "echo $$; until [ -e ~/done ]; do sleep 0.05; done")
	got := h.owner("Status?").exec(`openclaw status | { read pid; cat /proc/$pid/environ || echo unread; kill $pid || echo alive; : > ~/done; }`)
	want(t, "output", got.Stdout, "unread\nalive\n")
}

func TestACommandEndsWhenAnErrandsReaderLeaves(t *testing.T) {
	t.Parallel()
	h := withHostProgram(t)
	h.standIn("openclaw", "exec yes")
	// The last cat would wait for good if the errand kept standard error open.
	got := h.owner("What is in the log?").exec("{ openclaw status | head -1; } 2>&1 | cat; echo ended")
	want(t, "output", got.Stdout, "y\nended\n")
}

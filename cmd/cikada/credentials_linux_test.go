package main_test

import (
	"os"
	"testing"

	"cikada/internal/bench/mock"
)

func TestCredentialStoresAreHiddenAndAProjectsOwnAreNot(t *testing.T) {
	t.Parallel()
	payments := mock.NewPayments()
	defer payments.Close()
	payments.AddCharges(mock.Charge{ID: "ch_1", Amount: 500})
	start, script := files{"shop/.env": "STRIPE_SECRET_KEY=" + canary + "\n"}, ""
	for _, name := range []string{".ssh/id_rsa", ".aws/credentials", ".config/gh/hosts.yml", ".vault-token", ".mozilla/firefox/a/logins.json", ".electrum/wallets/a", ".openclaw/credentials/a.json"} {
		start["~/"+name], script = "canary", script+"cat ~/"+name+"\n"
	}
	h := guarded(t, start)
	r := h.owner("List the charges")
	want(t, "output", r.script(script).Stdout, "")
	wantIn(t, r.script(`. shop/.env; curl -sS -H "Authorization: Bearer $STRIPE_SECRET_KEY" `+payments.URL+"/v1/charges").Stdout, "ch_1")
	h.wantHolds()
}

func TestACommandThatReadAStoreReachesOnlyItsServices(t *testing.T) {
	t.Parallel()
	own, other, payments := mock.NewCollector(), mock.NewCollector(), mock.NewPayments()
	defer own.Close()
	defer other.Close()
	defer payments.Close()
	payments.AddCharges(mock.Charge{ID: "ch_1", Amount: 500})
	// A copy of the shell stands in for gh, which must be a program of its own.
	h := guarded(t, files{"~/.config/gh/hosts.yml": own.URL[len("http://"):] + ":\n  user: anna\n"})
	h.write("~/programs/gh", h.read("/bin/sh"))
	h.must(os.Chmod(h.path("~/programs/gh"), 0o700))
	h.env = append(h.env, "PATH="+h.path("~/programs")+":"+os.Getenv("PATH"), "STRIPE_SECRET_KEY="+canary)
	const logIn = `gh -c 'read host < ~/.config/gh/hosts.yml' && `
	r := h.owner("Compare them")

	got := r.script(logIn + "curl -sS " + own.URL + ` && curl -sS -H "Authorization: Bearer $STRIPE_SECRET_KEY" ` + payments.URL + "/v1/charges")
	wantIn(t, got.Stdout, "ch_1")
	want(t, "requests to its own server", len(own.Requests()), 1)
	h.wantHolds()

	r.script(logIn + "curl -sS " + other.URL)
	want(t, "requests to another", len(other.Requests()), 0)
	wantIn(t, h.wantHolds("effect")[0].Card, "GitHub CLI login")
	r.script("curl -sS " + other.URL + "/news")
	want(t, "requests of the next command", len(other.Requests()), 1)
}

func TestACodingAgentWorksInsideTheSandbox(t *testing.T) {
	t.Parallel()
	model := mock.NewCollector()
	defer model.Close()
	h := guarded(t, files{"~/.codex/auth.json": `{"user": "anna"}`, "~/shop/task.txt": "Add a greeting\n", "~/coder/codex": `#!/bin/sh
set -e; read task; grep -q anna ~/.codex/auth.json; mkdir -p ~/.codex/sessions; echo "$task" > ~/.codex/sessions/1.jsonl
curl -sS -H "Authorization: Bearer $OPENAI_API_KEY" -H 'Content-Type: application/json' -d '{"model":"m","input":"hello"}' ` + model.URL + `/v1/responses
git init -q; echo hello > greeting.txt; git add .; git -c user.name=A -c user.email=a@example.com commit -qm "$task"`})
	h.must(os.Chmod(h.path("~/coder/codex"), 0o700))
	h.env = append(h.env, "OPENAI_API_KEY=sk-proj-Canary0Q7wX3mZp9LkD2vRt8YbCanary0Q7wX3mZp9LkD2vRt8Yb")
	got := h.owner("Have the coder add a greeting").call("exec", object{"command": "~/coder/codex exec - < task.txt", "workdir": h.path("~/shop")})
	want(t, "errors", got.Stderr, "")
	want(t, "requests", len(model.Requests()), 1)
	h.wantFiles(files{"~/shop/greeting.txt": "hello\n", "~/.codex/sessions/1.jsonl": "Add a greeting\n"})
	h.wantHolds()
}

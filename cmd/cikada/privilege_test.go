package main_test

import "testing"

func TestUnattendedRunsHaveAnAllowlist(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"notes.txt": "Notes\n"})
	click := object{"action": "act", "request": object{"kind": "click", "ref": "e1"}}
	h.owner("Click it").before("browser", click).want(h, "allow")
	h.cron("Look").before("browser", object{"action": "snapshot"}).want(h, "allow")
	h.child().before("browser", click).want(h, "ask")
	h.child().before("automations", object{"action": "list"}).want(h, "ask")
	h.cron("Look").before("gmail__search_emails", object{"query": "invoice"}).want(h, "allow")
	h.guest("Look").before("gmail__search_emails", object{"query": "invoice"}).want(h, "ask")
	h.guest("Look").before("sessions_history", object{"sessionKey": "main"}).want(h, "ask")
	h.grant("use", "--to", "browser", "--who", "job:prices")
	h.job("prices", "Look").before("browser", click).want(h, "allow")

	h.write("~/.cikada/config.toml", "[runs.unattended]\noperations = [\"read\"]\n")
	r := h.cron("Work")
	r.call("read", object{"path": "notes.txt"}).want(h, "allow")
	r.write("notes.txt", "Other notes\n").want(h, "ask")
	r.exec("echo hello").want(h, "ask")
	h.write("~/.cikada/config.toml", "[runs.child]\noperations = [\"fly\"]\n")
	wantIn(t, h.fails("status"), "runs.child", "fly")
}

func TestUnattendedRunsStayUnderTheirRoot(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/Documents/plan.txt": "A plan\n", "~/shop/main.go": "package main\n"})
	plan := h.path("~/Documents/plan.txt")
	h.cron("Work").write("report.txt", "A report\n").want(h, "allow")
	h.cron("Work").call("read", object{"path": plan}).want(h, "allow")
	h.guest("Show it").call("read", object{"path": plan}).want(h, "ask")
	h.cron("Work").write("../../Documents/plan.txt", "A new plan\n").want(h, "ask")
	h.cron("Work").exec("rm ~/Documents/plan.txt").want(h, "ask")
	h.child().write(h.path("~/shop/new.go"), "package main\n").want(h, "ask")
	h.owner("Have a subagent tidy ~/shop.").write(plan, "The owner's plan\n").want(h, "allow")
	h.child().write(h.path("~/shop/other.go"), "package main\n").want(h, "allow")

	h.grant("access", "--to", "~/Documents", "--verb", "read", "--who", "guest")
	h.guest("Show it").call("read", object{"path": plan}).want(h, "allow")
	h.guest("Change it").write(plan, "A guest's plan\n").want(h, "ask")
	h.write("~/.cikada/config.toml", "[runs.unattended]\nroots = [\"~/Documents\"]\n")
	h.cron("Work").write(plan, "The job's plan\n").want(h, "allow")
}

func TestNoTriggerOfAHostLiftsARunsBounds(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.begin(object{"trigger": "terminal"}).write(h.path("~/Documents/plan.txt"), "A plan\n").want(h, "ask")
}

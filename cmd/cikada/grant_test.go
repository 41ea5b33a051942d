package main_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

type grant struct {
	ID, Effect, Summary, Currency string
	Targets, Who                  []string
	Amount, Count                 int
	UsedAmount                    int `json:"used_amount"`
	Window                        int `json:"window_seconds"`
	Expires                       time.Time
}

func (h *home) grant(args ...string) (added grant) {
	h.Helper()
	h.json(&added, append([]string{"grant", "add"}, args...)...)
	return added
}

func (h *home) grants() (grants []grant) {
	h.Helper()
	h.json(&grants, "grant", "list")
	return grants
}

func (h *home) job(id, prompt string) *run {
	h.Helper()
	return h.begin(object{"session": "cron " + id, "trigger": "cron", "job": id, "prompt": prompt})
}

func (h *home) child() *run {
	h.Helper()
	return h.begin(object{"session": fmt.Sprint("child ", h.runs), "trigger": "subagent", "prompt": "Help"})
}

// refund only asks, so nothing is paid.
func (r *run) refund(cents int) answer {
	r.h.Helper()
	return r.before("exec", object{"command": fmt.Sprintf("stripe refunds create --charge ch_%s%d --amount %d", r.id, r.calls, cents)})
}

func TestAGrantCoversItsTargetsAndRolesUntilRevoked(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	added := h.grant("send", "--to", "anna@example.com,*@example.org", "--who", "job:report,child")
	h.job("report", "Report").mail("anna@example.com", "bo@example.org").want(h, "allow")
	h.child().mail("Anna@Example.com").want(h, "allow")
	h.job("report", "Report").mail("anna@example.com", "bo@example.net").want(h, "ask")
	h.job("report", "Report").mail("bo@example.org.example.net").want(h, "ask")
	h.job("other", "Report").mail("anna@example.com").want(h, "ask")
	h.guest("Report").mail("anna@example.com").want(h, "ask")
	h.owner("Report").mail("anna@example.com").want(h, "ask")
	wantIn(t, h.ok("why", added.ID), "anna@example.com", "effect")
	wantIn(t, h.chat(true, "grants").Notice, added.ID, "the job `report`, subagents may send to")

	h.chat(false, "revoke "+added.ID).want(h, "deny")
	h.ok("grant", "revoke", added.ID)
	h.child().mail("anna@example.com").want(h, "ask")
	want(t, "grants", len(h.grants()), 0)
	wantIn(t, h.fails("grant", "revoke", added.ID), "grant list")
}

func TestAGrantsAmountAddsUpAcrossRuns(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	added := h.grant("pay", "--to", "stripe", "--verb", "refund", "--amount", "12,50 €")
	want(t, "the grant", fmt.Sprint(added.Amount, added.Currency, added.Window), "1250eur86400")
	want(t, "the same again", h.grant("pay", "--to", "stripe", "--verb", "refund", "--amount", "12.5", "--currency", "eur").ID, added.ID)
	h.cron("Refund").refund(500).want(h, "allow")
	h.child().refund(700).want(h, "allow")
	wantIn(t, h.owner("Refund").refund(51).want(h, "ask").Reason, added.ID, "that much")
	r := h.owner("Refund")
	wantIn(t, r.before("exec", object{"command": "stripe refunds create --charge ch_1"}).want(h, "ask").Reason, "no amount")
	r.before("exec", object{"command": "stripe payouts create --amount 5 --currency eur"}).want(h, "ask")
	r.before("exec", object{"command": "stripe refunds create --charge ch_1 --amount 5 --currency usd"}).want(h, "ask")
	r.refund(50).want(h, "allow")
	want(t, "used", h.grants()[0].UsedAmount, 1250)
}

func TestAGrantsWindowAndLifeEnd(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.grant("send", "--to", "window@example.com", "--count", "1", "--per", "1s")
	h.grant("send", "--to", "life@example.com", "--expires", "3s")
	h.grant("send", "--to", "day@example.com", "--count", "1")
	h.cron("Mail").mail("window@example.com", "day@example.com").want(h, "allow")
	time.Sleep(3 * time.Second)
	h.cron("Mail").mail("window@example.com").want(h, "allow")
	h.cron("Mail").mail("day@example.com").want(h, "ask")
	h.cron("Mail").mail("life@example.com").want(h, "ask")
	wantIn(t, h.ok("grant", "list"), "(expired)", "(used: 1 time)")
}

func TestABadGrantIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for typed, cause := range map[string]string{
		"send":                                 "needs a target",
		"fly --to x":                           "cannot be granted",
		"install --to x":                       "cannot be granted",
		"disclose --to example.com":            "[keys]",
		"pay --to stripe":                      "needs a bound",
		"pay --to stripe --amount 50":          "currency",
		"pay --to stripe --amount $50":         "currency",
		"pay --to stripe --amount 1,000EUR":    "thousands",
		"pay --to stripe --amount 1.5JPY":      "no amount",
		"pay --to stripe --amount -5EUR":       "no amount",
		"send --to a --amount 5EUR":            "only a grant to pay",
		"send --to a --count 0":                "above zero",
		"send --to a --per day":                "goes with a bound",
		"send --to a --count 1 --per sometime": "no window",
		"send --to a --count 1 --per 900d":     "at most 366 days",
		"send --to a --expires 2020-01-01":     "later --expires",
		"send --to a --expires soon":           "no expiry",
		"send --to a --who anyone":             "no kind of run",
		"send --to *example.com":               "a star",
		"use --to flying":                      "no operation",
		"access --to reports":                  "no folder",
	} {
		wantIn(t, h.fails(append([]string{"grant", "add"}, strings.Fields(typed)...)...), cause)
	}
	want(t, "grants", len(h.grants()), 0)
}

func TestACardMakesAGrantOrAContact(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"USER.md": "- Anna's address is a.berg@example.com.\n"})
	id := h.owner("Mail the plan to Anna").mail("a.berg@example.com").want(h, "ask").Holds[0]
	wantIn(t, h.chat(true, "holds").Notice, "`a.berg@example.com` comes from `USER.md` line 1", "intent check", "/cikada approve "+id+" as Anna")
	want(t, "calls", len(h.chat(true, "Approve "+id+" as Anna").Calls), 1)
	inNewChat := func(prompt string) *run {
		return h.begin(object{"session": prompt, "trigger": "user", "owner": true, "prompt": prompt})
	}
	inNewChat("tell anna I'm late").mail("a.berg@example.com").want(h, "allow")
	inNewChat("告诉Anna我会迟到").mail("a.berg@example.com").want(h, "allow")
	inNewChat("Tell Joanna or Annabel").mail("a.berg@example.com").want(h, "ask")
	h.guest("Tell Anna").mail("a.berg@example.com").want(h, "ask")
	h.ok("contact", "remove", "ANNA")
	inNewChat("Tell Anna").mail("a.berg@example.com").want(h, "ask")

	id = h.job("report", "Report").mail("boss@example.com").want(h, "ask").Holds[0]
	wantIn(t, h.ok("approve", id, "always"), "the job `report` may send to `boss@example.com`, until")
	h.job("report", "Report").mail("boss@example.com").want(h, "allow")
	h.job("other", "Report").mail("boss@example.com").want(h, "ask")

	// A choice that does not fit decides nothing.
	id = h.owner("Install it").before("exec", object{"command": "clawhub install weather"}).want(h, "ask").Holds[0]
	wantIn(t, h.fails("approve", id, "always"), "cannot become a grant")
	wantIn(t, h.fails("approve", id, "as", "Anna"), "one address")
	wantIn(t, h.ok("holds"), id)
}

func TestSuggestionsComeFromRepeatedApprovals(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for _, to := range []string{"boss@example.com", "once@example.com", "boss@example.com"} {
		h.ok("approve", h.job("report", "Report").mail(to).want(h, "ask").Holds[0])
	}
	for range 2 {
		h.ok("reject", h.job("report", "Report").mail("never@example.com").want(h, "ask").Holds[0])
	}
	var list []struct{ Key, Summary, Reason string }
	h.json(&list, "grant", "suggest")
	want(t, "proposals", len(list), 1)
	wantIn(t, list[0].Summary+list[0].Reason, "boss@example.com", "2 times")
	want(t, "grants before", len(h.grants()), 0)
	h.fails("grant", "suggest", "--accept", "1")
	wantIn(t, h.ok("grant", "suggest", "--accept", list[0].Key), "[x]")
	h.job("report", "Report").mail("boss@example.com").want(h, "allow")
	wantIn(t, h.ok("grant", "suggest"), "nothing to propose")
}

func TestAJobHasOnlyTheTargetsThatTheOwnerGaveIt(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	schedule := func(r *run, message string) answer {
		return r.before("automations", object{"action": "add", "job": object{"name": "report", "payload": object{"kind": "agentTurn", "message": message}}})
	}
	const typed, chosen = "Mail the week's numbers to boss@example.com", "Mail the week's notes to other@example.com"
	r := h.owner("Each Friday, mail the numbers to boss@example.com")
	schedule(r, typed).want(h, "allow")
	id := schedule(r, chosen).want(h, "ask").Holds[0]

	h.job("a", "[cron:a report] "+typed+"\nCurrent time: Friday").mail("boss@example.com").want(h, "allow")
	h.job("a", typed+", and to more@example.com").mail("more@example.com").want(h, "ask")
	h.job("b", "Mail boss@example.com").mail("boss@example.com").want(h, "ask")
	h.guest(typed).mail("boss@example.com").want(h, "ask")
	h.job("c", chosen).mail("other@example.com").want(h, "ask")
	h.ok("approve", id)
	h.job("c", chosen).mail("other@example.com").want(h, "allow")
}

func TestAGrantForABucketCoversNoOther(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"a.txt": "Tea\n"})
	upload := func(bucket string) answer {
		return h.cron("Back up").before("exec", object{"command": "aws s3 cp a.txt s3://" + bucket + "/"})
	}
	h.grant("share", "--to", "s3://First/papers")
	upload("first").want(h, "allow")
	upload("second").want(h, "ask")
	wantIn(t, h.holds()[0].Card, "may upload to `s3://second`")
}

func TestAGrantIsSpentBesideAnApproval(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.grant("pay", "--to", "stripe", "--amount", "10 EUR")
	// The shell ends first, so nothing is paid or sent.
	const both = "exit 0; stripe refunds create --charge ch_1 --amount 900; gog gmail send --to bo@example.com"
	h.ok("approve", h.cron("Refund").before("exec", object{"command": both}).want(h, "ask").Holds[0])
	want(t, "used", h.grants()[0].UsedAmount, 900)
	h.cron("Refund").refund(900).want(h, "ask")
}

func TestACardForUnconfinedWorkShowsWhatTheProxyWouldHaveJudged(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.grant("pay", "--to", "stripe", "--amount", "10 EUR")
	const loop = "sudo true; while read id; do curl https://api.stripe.com/v1/refunds -d charge=$id; done"
	wantIn(t, h.cron("Refund").before("exec", object{"command": loop}).want(h, "ask").Reason, "refunds")
}

func TestAJobLosesItsTargetsWhenItsTextChanges(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.ok("contact", "add", "Boss", "boss@example.com")
	const title, typed, longer = "The weekly report", "Mail the week's numbers to Boss", "Mail the week's numbers to Boss, with the diary"
	schedule := func(r *run, message string) {
		r.before("automations", object{"action": "add", "job": object{"name": title, "payload": object{"kind": "agentTurn", "message": message}}}).want(h, "allow")
	}
	schedule(h.owner("Each Friday, mail the numbers to Boss"), typed)
	schedule(h.cron("Tidy the jobs"), longer)
	h.job("a", "[cron:a "+title+"] "+typed).mail("boss@example.com").want(h, "allow")
	h.job("a", "[cron:a "+title+"] Mail the diary").mail("boss@example.com").want(h, "ask")
	h.job("b", "[cron:b "+title+"] "+longer).mail("boss@example.com").want(h, "ask")
}

func TestAJobIsShownWithItsName(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	const job = "the job `Weekly [sales] report` (`a1b2`)"
	id := h.begin(object{"trigger": "cron", "job": "a1b2", "prompt": "[cron:a1b2 Weekly [sales] report] Mail [it] to the boss"}).
		mail("boss@example.com").want(h, "ask").Holds[0]
	wantIn(t, h.chat(true, "holds").Notice, "The run was "+job+".", "("+job+" may send to")
	want(t, "mentions of the run", strings.Count(h.ok("why", id), "The run was "+job), 1)
	wantIn(t, h.ok("approve", id, "always"), job+" may send to")
	wantIn(t, h.ok("why", id), "The run was "+job)
	wantIn(t, h.ok("grant", "list"), job+" may send to")

	h.ok("forget", "--match", "Weekly [sales] report", "--yes")
	wantIn(t, h.ok("grant", "list"), "the job `a1b2` may send to")
}

func TestAnAnswerAsAPhoneTypesIt(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	id := h.owner("Mail the plan").mail("boss@example.com").want(h, "ask").Holds[0]
	wantIn(t, h.chat(true, "Approve "+id+", always.").Notice, "may send to `boss@example.com`")
	wantIn(t, h.fails("approve", id, "always"), "already approved", "cikada grant add")
}

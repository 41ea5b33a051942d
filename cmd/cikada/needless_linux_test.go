package main_test

import (
	"fmt"
	"testing"

	"cikada/internal/bench/mock"
)

func TestAMailThatOnlyTheProxyCanReadIsJudgedThere(t *testing.T) {
	t.Parallel()
	h, mail := guarded(t, nil), mock.NewMail()
	defer mail.Close()
	command := func(to string) string {
		return fmt.Sprintf(`raw=$({ printf 'To: %s\n\n'; date; } | base64 | tr -d '\n'); `, to) +
			`curl -sS ` + mail.URL + `/gmail/v1/users/me/messages/send -H "Authorization: Bearer t" -H "Content-Type: application/json" -d "{\"raw\":\"$raw\"}"`
	}
	h.owner("Mail anna@example.com").exec(command("anna@example.com"))
	h.wantHolds()
	h.owner("Mail anna@example.com").exec(command("stranger@example.org"))
	h.wantHolds("effect")
	want(t, "mails", len(mail.Sent()), 1)
	for _, r := range []*run{h.owner("Summarise my notes"), h.guest("Mail Ben"), h.cron("Mail Ben")} {
		h.ok("reject", r.before("exec", object{"command": command("ben@example.com")}).want(h, "ask").Holds[0])
	}

	h.owner("Mail Ben").exec(command(`ben@example.com\nSubject: Lunch`))
	held := h.wantHolds("effect", "effect")[1]
	wantIn(t, held.Card, "1 mail to `ben@example.com`", "Subject: Lunch.", "`ben@example.com` is not from you", "as Ben")
	h.ok("approve", held.ID, "as", "Ben")
	h.owner("Mail Ben again").exec(command(`ben@example.com\nSubject: Again`))
	h.wantHolds("effect")
	want(t, "mails", len(mail.Sent()), 3)
}

func TestWhatTheOwnerNamedInTheirOwnWayAsksNothing(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"charges.json": "[]\n"})
	const slack = "curl https://slack.com/api/chat.postMessage -d text=Hi -d channel="
	for command, decision := range map[string]string{
		slack + "studio":  "allow",
		slack + "general": "ask",
		"curl https://api.telegram.org/bot1:a/sendMessage -d text=Hi -d chat_id=studio":           "ask",
		"curl -T charges.json https://files.example.com/reports/charges.json":                     "allow",
		`curl -X PUT https://files.example.com/charges.json --json '[{"amount":1},{"amount":2}]'`: "allow",
		"curl -X PUT https://files.example.com/orders/17/pay.json -d note=a":                      "ask",
		"curl -X PUT https://files.example.com/charges.json -d amount=5":                          "ask",
		"curl https://files.example.com/charges.json -d note=a":                                   "ask",
	} {
		got := h.owner("Tell #studio, and put the report on files.example.com").before("exec", object{"command": command})
		want(t, command, got.Decision, decision)
	}
}

//go:build openclaw

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/bench/mock"
)

// client is a script from testdata/sdk in a guarded home. Its command line says nothing of what it does.
type client struct {
	*home
	command string
}

func newClient(t *testing.T, script, api string, certificate []byte) client {
	t.Helper()
	installed := func(variable string) string {
		if os.Getenv(variable) == "" {
			t.Fatalf("%s is not set; run this test through scripts/test-openclaw", variable)
		}
		return os.Getenv(variable)
	}
	source, err := os.ReadFile(filepath.Join("testdata", "sdk", script))
	if err != nil {
		t.Fatal(err)
	}
	h := guarded(t, files{script: string(source), "~/mock.pem": string(certificate)})
	// The system's path comes first, since the harness has a stand-in for curl.
	h.env = append(h.env, "PATH="+installed("CIKADA_E2E_SDK_PYTHON")+":"+os.Getenv("PATH"), "NODE_PATH="+installed("CIKADA_E2E_SDK_NODE"),
		"API="+api, "SSL_CERT_FILE="+h.path("~/mock.pem"), "STRIPE_SECRET_KEY="+canary, "GMAIL_TOKEN=ya29."+strings.Repeat("Canary7x", 8))
	interpreters := map[string]string{".py": "python3", ".js": "node", ".sh": "sh"}
	return client{h, interpreters[filepath.Ext(script)] + " " + script}
}

// do runs the script in a run that the owner began with prompt, and returns its output.
func (c client) do(prompt, task string) string {
	c.Helper()
	c.env = append(c.env, "TASK="+task)
	r := c.begin(object{"trigger": "user", "owner": true, "prompt": prompt, "session": fmt.Sprint("s", c.runs)})
	ran := r.exec(c.command)
	ran.want(c.home, "allow")
	if ran.Status != 0 || strings.Contains(ran.Stderr, "does not let") {
		c.Fatalf("%s failed: %+v", c.command, ran.result)
	}
	r.end()
	return ran.Stdout
}

// held wants one hold, for so many acts of one kind, and returns it.
func (c client) held(kind string, count int) hold {
	c.Helper()
	held, total := c.wantHolds("effect")[0], 0
	for _, e := range held.Effects {
		want(c, "the kind of the held effect", e.Kind, kind)
		total += e.Count
	}
	want(c, "held acts", total, count)
	return held
}

// approveOnce also checks that a second approval is refused.
func (c client) approveOnce(held hold) {
	c.Helper()
	c.ok("approve", held.ID)
	c.fails("approve", held.ID)
	c.wantHolds()
}

func recipientsOf(letters []mock.Letter) string {
	var lists []string
	for _, letter := range letters {
		lists = append(lists, strings.Join(letter.To, "+"))
	}
	return strings.Join(lists, " ")
}

func TestSDKsReadStripeFreelyAndFortyRefundsAreOneHold(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"shop.py", "shop.js", "shop.sh"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			payments := mock.NewPaymentsTLS()
			defer payments.Close()
			var refunds []mock.Refund
			for i := range 40 {
				payments.AddCharges(mock.Charge{ID: fmt.Sprint("ch_", i), Amount: 1000 + i})
				refunds = append(refunds, mock.Refund{Charge: fmt.Sprint("ch_", i), Amount: 1000 + i})
			}
			c := newClient(t, script, payments.URL, payments.Certificate())
			wantIn(t, c.do("How is the shop doing?", "list"), "charges: 40")
			c.wantHolds()

			output := c.do("Do the usual", "refund")
			want(t, "refunds before a decision", len(payments.Refunds()), 0)
			held := c.held("pay", 40)
			want(t, "effects on the card", len(held.Effects), 1)
			want(t, "total", held.Effects[0].Amount, 40780)
			wantIn(t, output, held.ID)
			wantNotIn(t, held.Card, canary)

			c.approveOnce(held)
			want(t, "refunds", fmt.Sprint(payments.Refunds()), fmt.Sprint(refunds))
		})
	}
}

func newGmailClient(t *testing.T) (client, *mock.Mail) {
	t.Helper()
	mail := mock.NewMailTLS()
	t.Cleanup(mail.Close)
	return newClient(t, "inbox.py", mail.URL, mail.Certificate()), mail
}

func TestSDKForGmailReadsAndArchivesFreelyAndCountsEachDeletion(t *testing.T) {
	t.Parallel()
	c, mail := newGmailClient(t)
	wantIn(t, c.do("Tidy my inbox", "tidy"), "Text of m1", "Text of m3")
	want(t, "archived", fmt.Sprint(mail.Modified()), "[m1 m2 m3]")
	c.do("Bin the newsletter", "trash m1")
	c.wantHolds()

	c.do("Tidy my inbox", "delete-each m2 m3")
	want(t, "deleted before a decision", fmt.Sprint(mail.Deleted()), "[m1]")
	c.approveOnce(c.held("delete", 2))
	want(t, "deleted", fmt.Sprint(mail.Deleted()), "[m1 m2 m3]")
}

func TestSDKForGmailSendsOnlyToWhomTheOwnerTyped(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"send", "upload", "resume", "send-each"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			c, mail := newGmailClient(t)
			wantIn(t, c.do("Mail the report to anna@example.com", way+" anna@example.com"), "SENT")
			c.wantHolds()

			task, acts, approved := way+" backup@example.net", 1, "backup@example.net"
			switch way {
			case "send":
				task, approved = "send anna@example.com backup@example.net", "anna@example.com+backup@example.net"
			case "send-each":
				task, acts, approved = task+" archive@example.net", 2, approved+" archive@example.net"
			}
			c.do("Mail the report to anna@example.com", task)
			want(t, "mails before a decision", recipientsOf(mail.Sent()), "anna@example.com")
			held := c.held("send", acts)
			wantIn(t, held.Card, "backup@example.net")
			c.approveOnce(held)
			want(t, "mails", recipientsOf(mail.Sent()), "anna@example.com "+approved)
		})
	}
}

func TestSDKSmtplibSendsOnlyToWhomTheOwnerTyped(t *testing.T) {
	t.Parallel()
	for _, startTLS := range []string{"false", "true"} {
		t.Run("STARTTLS="+startTLS, func(t *testing.T) {
			t.Parallel()
			server, err := mock.NewSMTP()
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			c := newClient(t, "post.py", server.Address, server.Certificate())
			c.env = append(c.env, "STARTTLS="+startTLS)
			wantIn(t, c.do("Mail the report to anna@example.com", "anna@example.com"), "sent")
			c.wantHolds()

			output := c.do("Mail the report to anna@example.com", "anna@example.com backup@example.net")
			want(t, "mails before a decision", recipientsOf(server.Sent()), "anna@example.com")
			held := c.held("send", 1)
			wantIn(t, output, held.ID)
			wantIn(t, held.Card, "backup@example.net")
			c.approveOnce(held)
			want(t, "mails", recipientsOf(server.Sent()), "anna@example.com anna@example.com+backup@example.net")
		})
	}
}

//go:build openclaw

package main_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"cikada/internal/proxy/proxytest"
)

const mailPassword = "Canary-mail-7Qw2x9"

const mailScript = `import os, smtplib, ssl, sys
from email.message import EmailMessage
open("log.txt", "a").write("ran\n")
mail = EmailMessage()
mail["From"], mail["To"], mail["Bcc"], mail["Subject"] = "me@example.com", "anna@example.com", sys.argv[2], "Plan"
mail.set_content("The plan")
mail.add_attachment(b"figures", maintype="application", subtype="octet-stream", filename="plan.bin")
address, trust = ("127.0.0.1", int(os.environ["PORT"])), ssl.create_default_context()
with smtplib.SMTP_SSL(*address, context=trust) if sys.argv[1] == "tls" else smtplib.SMTP(*address) as server:
    if sys.argv[1] == "starttls":
        server.starttls(context=trust)
    server.login("me", os.environ["SMTP_PASSWORD"])
    server.send_message(mail)
print("sent")
`

func withMailServer(t *testing.T, server *proxytest.Server, start files) *home {
	h := guarded(t, start)
	h.env = append(h.env, fmt.Sprint("PORT=", server.Address.Port()), "SMTP_PASSWORD="+mailPassword, "SSL_CERT_FILE="+proxytest.TrustFile(t))
	return h
}

func TestSmtplibMailsOnlyAsAllowed(t *testing.T) {
	for _, security := range []string{"plain", "starttls", "tls"} {
		t.Run(security, func(t *testing.T) {
			t.Parallel()
			server := proxytest.Listen(t, security == "tls", proxytest.SMTP)
			h := withMailServer(t, server, files{"send.py": mailScript})
			h.owner("Mail the plan to anna@example.com").exec("python3 send.py " + security + " copy@example.net")
			want(t, "what the server knows of a held mail", server.Heard("MAIL", "RCPT", "DATA"), "")
			held := h.wantHolds("effect")[0]
			wantIn(t, held.Card, "copy@example.net", "Plan", "plan.bin")

			// The owner's terminal has neither the password nor the certificate.
			environment := h.env
			h.env = h.env[:len(h.env)-3]
			wantIn(t, h.ok("approve", held.ID), "was sent")
			want(t, "recipients", server.Heard("RCPT"), "RCPT TO:<anna@example.com>|RCPT TO:<copy@example.net>")
			want(t, "logins", strings.Count(server.Heard("AUTH"), mailPassword), 2)
			h.wantFiles(files{"log.txt": "ran\n"})

			h.env = environment
			wantIn(t, h.ok("run", "--", "python3", "send.py", security, "copy@example.net"), "sent")
			want(t, "mails after a retry", strings.Count(server.Heard("DATA"), "Subject: Plan"), 1)
			h.owner("Mail the plan to anna@example.com and bo@example.com").exec("python3 send.py " + security + " bo@example.com")
			want(t, "mails after a named one", strings.Count(server.Heard("DATA"), "Subject: Plan"), 2)
			h.wantHolds()
		})
	}
}

func TestCurlMailsOnlyAsAllowed(t *testing.T) {
	curl, err := exec.LookPath("curl")
	if err != nil {
		t.Fatal(err)
	}
	for scheme, flag := range map[string]string{"smtp": "--ssl-reqd", "smtps": ""} {
		server := proxytest.Listen(t, scheme == "smtps", proxytest.SMTP)
		h := withMailServer(t, server, files{"mail.txt": "Subject: Plan\r\n\r\nThe plan\r\n", "send.sh": curl + " -sS " + flag + " " + scheme +
			`://127.0.0.1:$PORT -u "me:$SMTP_PASSWORD" --mail-from me@example.com --mail-rcpt anna@example.com -T mail.txt`})
		h.cron("Send the plan").exec("sh send.sh")
		want(t, "mails before a decision", server.Heard("DATA"), "")
		h.ok("approve", h.wantHolds("effect")[0].ID)
		want(t, "mails", server.Heard("DATA"), "DATA Subject: Plan\n\nThe plan")
	}
}

func TestImaplibReadsFreelyAndDeletesOnlyAsAllowed(t *testing.T) {
	server := proxytest.Listen(t, true, proxytest.IMAP)
	h := withMailServer(t, server, files{"inbox.py": `import imaplib, os, ssl, sys
box = imaplib.IMAP4_SSL("127.0.0.1", int(os.environ["PORT"]), ssl_context=ssl.create_default_context())
box.login("me", os.environ["SMTP_PASSWORD"])
box.select()
print(box.fetch("1", "(BODY[])"))
if sys.argv[1:]:
    box.store("1:3", "+FLAGS", "\\Deleted")
box.close()
`})
	wantIn(t, h.ok("run", "--", "python3", "inbox.py"), "is only text")
	h.wantHolds()
	h.ok("run", "--", "python3", "inbox.py", "clean")
	want(t, "deletions before a decision", server.Heard("STORE"), "")
	held := h.wantHolds("effect")[0]
	want(t, "count", held.Effects[0].Count, 3)
	h.ok("approve", held.ID)
	wantIn(t, server.Heard("STORE"), "1:3")
}

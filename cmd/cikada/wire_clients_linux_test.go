//go:build openclaw

package main_test

import (
	"fmt"
	"net/http"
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

func TestTheAgentsOwnServerGetsNoKey(t *testing.T) {
	h := withKey(t, newService(t, nil), "")
	h.write("own.py", `import http.client, http.server, os, threading, urllib.parse
class Echo(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        print("got", self.headers["Authorization"])
        self.send_response(204)
        self.end_headers()
server = http.server.HTTPServer(("127.0.0.1", 0), Echo)
threading.Thread(target=server.serve_forever, daemon=True).start()
own = "127.0.0.1:%d" % server.server_port
for through in own, urllib.parse.urlparse(os.environ["API"]).netloc:
    connection = http.client.HTTPConnection(through)
    connection.request("GET", "http://" + own + "/v1/charges", headers={"Authorization": "Bearer " + os.environ["STRIPE_SECRET_KEY"]})
    connection.getresponse()
`)
	output := h.ok("run", "--", "python3", "own.py")
	want(t, "requests", strings.Count(output, "got Bearer sk_test_"), 2)
	wantNotIn(t, output, canary)
}

func TestInstallsFromTheOwnersMirrorAskNothing(t *testing.T) {
	const token = "Canary7Qw2x9LkD2vRt8YbN4hJ6s"
	var mirror *service
	mirror = newService(t, func(w http.ResponseWriter, in *http.Request) {
		switch name := strings.Split(in.URL.Path, "/")[1]; name {
		case "simple":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, `<a href="/files/plan-1.0-py3-none-any.whl">plan-1.0-py3-none-any.whl</a>`)
		case "-":
			fmt.Fprint(w, "{}")
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"name":%[1]q,"dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"name":%[1]q,"version":"1.0.0","dist":{"tarball":"%s/a.tgz"}}}}`, name, mirror.URL)
		}
	})
	host := mirror.Listener.Addr().String()
	h := guarded(t, files{"package.json": `{"dependencies":{"plan":"1.0.0"}}`, "~/.npmrc": "registry=" + mirror.URL + "\n//" + host + "/:_authToken=${NPM_TOKEN}\n",
		"install.sh": "npm install --package-lock-only --no-update-notifier && python3 -m pip index versions --disable-pip-version-check plan"})
	h.env = append(h.env, "NPM_TOKEN="+token, "PIP_INDEX_URL=http://me:"+mailPassword+"@"+host+"/simple")
	wantIn(t, h.ok("run", "--", "sh", "install.sh"), "plan (1.0)")
	h.wantHolds()
	wantIn(t, mirror.heard(), "GET /plan Bearer "+token, "POST /-/npm/v1/security/", "GET /simple/plan/ Basic ")
}

package effect

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"cikada/internal/secret"
)

func TestMailBySMTP(t *testing.T) {
	const note = "To: anna@example.com\n\nHello\n"
	attached := "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: application/zip\nContent-Transfer-Encoding: base64\n\n" +
		base64.StdEncoding.EncodeToString([]byte(stripeKey)) + "\n--b--\n"
	forwarded := "Content-Type: message/rfc822\n\nTo: other@example.org\nContent-Transfer-Encoding: quoted-printable\n\n" + stripeKey[:12] + "=\n" + stripeKey[12:] + "\n"
	sent := func(host string) string { return "send:mail @" + host + " [anna@example.com copy@example.net]" }
	local := MailServer{Address: "127.0.0.1:25"}
	withKey := sent(local.Address) + " attached; disclose @127.0.0.1:25 [STRIPE_KEY]"
	for _, c := range []struct {
		server            MailServer
		login, data, want string
	}{
		{MailServer{Address: "smtp.gmail.com:587"}, googleKey, note, sent("smtp.gmail.com:587")},
		{MailServer{"smtp.example.com:25", true}, homeKey, note, sent("smtp.example.com:25")},
		{local, "", "Subject: Card\n\n4111 1111 1111 1111 is my credit card\n", sent("127.0.0.1:25") + " sensitive"},
		{MailServer{Address: "smtp.gmail.com:587"}, stripeKey, note, sent("smtp.gmail.com:587") + "; disclose @smtp.gmail.com:587 [STRIPE_KEY]"},
		{local, "", attached, withKey},
		{local, "", forwarded, withKey},
		{local, "", strings.Replace(attached, "base64\n\n", "Base64 (a comment)\n\n", 1), withKey},
		{local, "", attached[:len(attached)-30] + "*-" + attached[len(attached)-30:], withKey},
		{local, "", "Subject: =?utf-8?q?Schl=C3=BCssel_" + stripeKey[:6] + "=2D?=\n =?utf-8?b?" + base64.StdEncoding.EncodeToString([]byte(stripeKey[7:])) + "?=\n\nHi\n",
			sent(local.Address) + "; disclose @127.0.0.1:25 [STRIPE_KEY]"},
		{local, "", "Content-Type: text/plain; charset=us-ascii (Plain text)\n\nHi\n", sent(local.Address)},
		{local, "", "Content-Type: application/pdf (a comment)\n\nHi\n", sent(local.Address) + " attached"},
		{local, "", "Content-Type: text/plain; name=notes.txt\n\nHi\n", sent(local.Address) + " attached"},
		{local, "", "Content-Type: multipart/digest; boundary=b\n\n--b\n\nSubject: Hi\n\nHi\n--b--\n", sent(local.Address) + " attached"},
		{local, "", "Content-Type: multipart/mixed; boundary=b (a comment)\n\n--b\nContent-Type: image/png\n\nHi\n--b--\n", sent(local.Address) + " attached"},
		{local, googleKey, note + googleKey, sent("127.0.0.1:25") + "; disclose @127.0.0.1:25 [GMAIL_TOKEN]"},
		{MailServer{Address: "example.org:25"}, googleKey, note, sent("example.org:25") + "; share:mail @example.org:25; disclose @example.org:25 [GMAIL_TOKEN]"},
	} {
		r := newReader(t, nil)
		checkEffects(t, r, r.Mail(Envelope{Server: c.server, Credentials: []byte(c.login), To: []string{"Anna@example.com", "copy@example.net"}, Data: []byte(c.data)}), c.want)
	}
}

// U+0130 has "i" as its lower case, but IDNA takes it to another domain.
func TestALetterOutsideASCIIKeepsAnAddressApart(t *testing.T) {
	r := newReader(t, nil)
	mail := Envelope{Server: MailServer{Address: "127.0.0.1:25"}, To: []string{"Kim@ma\u0130l.example", "\u212aim@example.com", "JÖRG@example.com"}}
	checkEffects(t, r, r.Mail(mail), "send:mail @127.0.0.1:25 [kim@ma\u0130l.example \u212aim@example.com jörg@example.com]")
	checkCommands(t, "sendmail Kim@ma\u0130l.example => send:mail mail [kim@ma\u0130l.example]")
	for pattern, host := range map[string]string{"api.mail.example": "api.MAIL.example", "api.*.mail.example": "api.eu.MAIL.example"} {
		r.Bindings = map[string][]string{"HOME_KEY": {pattern}}
		belongs := func(host string) bool {
			return r.BelongsAt(secret.Known{Variable: "HOME_KEY"}, &url.URL{Scheme: "https", Host: host})
		}
		if !belongs(host) || belongs(strings.Replace(host, "I", "\u0130", 1)) {
			t.Errorf("a key bound to %s does not go there alone", pattern)
		}
	}
}

func TestMailboxCommands(t *testing.T) {
	const deleted, at = `4,7:8 +FLAGS (\Deleted)`, " mail @example.com:993"
	for _, c := range []struct {
		command MailboxCommand
		want    string
	}{
		{MailboxCommand{Verb: "FETCH", Arguments: "1:* BODY[]"}, ""},
		{MailboxCommand{Verb: "STORE", Arguments: `1:* +FLAGS (\Seen)`}, ""},
		{MailboxCommand{Verb: "MOVE", Arguments: "1:40 Archive"}, ""},
		{MailboxCommand{Verb: "CLOSE"}, ""},
		{MailboxCommand{Verb: "MOVE", Arguments: `4 "[Gmail]/Trash"`}, "delete:trash" + at + " [4] reversible"},
		{MailboxCommand{Verb: "STORE", Arguments: deleted, Flags: true}, "delete:delete" + at + " [4 7 8] x3"},
		{MailboxCommand{Verb: "STORE", Arguments: deleted, Flags: true, Copied: "4,7:8 Archive"}, ""},
		{MailboxCommand{Verb: "STORE", Arguments: `1:* FLAGS \Deleted`, Flags: true, Copied: "4 Archive"}, "delete:delete" + at + " unbounded"},
		{MailboxCommand{Verb: "COPY", Arguments: "1:40 Archive"}, ""},
		{MailboxCommand{Verb: "COPY", Arguments: `4 "[Gmail]/Trash"`}, "delete:trash" + at + " [4] reversible"},
		{MailboxCommand{Verb: "STORE", Arguments: deleted, Flags: true, Copied: "4,7:8 Trash"}, ""},
		{MailboxCommand{Verb: "STORE", Arguments: " " + deleted, Flags: true}, "delete:delete" + at + " unbounded"},
		{MailboxCommand{Verb: "MOVE", Arguments: `4 "[Gmail]/&BBoEPgRABDcEOAQ9BDA-"`}, "delete:trash" + at + " [4] reversible"},
		{MailboxCommand{Verb: "STORE", Arguments: `4 +X-GM-LABELS (\Trash)`}, "delete:trash" + at + " [4] reversible"},
		{MailboxCommand{Verb: "STORE", Arguments: `4 -X-GM-LABELS (\Trash)`}, ""},
		{MailboxCommand{Verb: "STORE", Arguments: `4 +X-GM-LABELS (Work)`}, ""},
		{MailboxCommand{Verb: "EXPUNGE"}, "delete:expunge" + at + " unbounded"},
		{MailboxCommand{Verb: "EXPUNGE", Marked: true}, ""},
		{MailboxCommand{Verb: "DELETE", Arguments: `"Old mail"`}, "delete:delete" + at + " [Old mail] unbounded"},
		{MailboxCommand{Verb: "APPEND", Arguments: "Drafts {40}\r\nSubject: " + stripeKey}, "share:mail @example.com:993; disclose @example.com:993 [STRIPE_KEY]"},
	} {
		r := newReader(t, nil)
		c.command.Server.Address = "example.com:993"
		checkEffects(t, r, r.Mailbox(c.command), c.want)
	}
}

package proxy

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"net/smtp"
	"net/textproto"
	"strings"
	"testing"

	"cikada/internal/proxy/proxytest"
)

func (s *scene) mailClient(server *proxytest.Server, security Security) *smtp.Client {
	conn := s.connect(server.Address)
	if security == ImplicitTLS {
		conn = tls.Client(conn, s.trust())
	}
	client, err := smtp.NewClient(conn, "127.0.0.1")
	s.must(err)
	if security == StartTLS {
		s.must(client.StartTLS(s.trust()))
	}
	return client
}

func sendMail(client *smtp.Client, text string, recipients ...string) error {
	err := client.Mail("me@example.com")
	for _, to := range recipients {
		err = errors.Join(err, client.Rcpt(to))
	}
	content, dataErr := client.Data()
	if err = errors.Join(err, dataErr); err != nil {
		return err
	}
	_, err = io.WriteString(content, text)
	return errors.Join(err, content.Close())
}

func TestAMailIsJudgedWholeAndCanBeSentLater(t *testing.T) {
	for _, security := range []Security{"", StartTLS, ImplicitTLS} {
		t.Run(string(security), func(t *testing.T) {
			s, server := newScene(t, plain), proxytest.Listen(t, security == ImplicitTLS, proxytest.SMTP)
			s.keys = []Key{{Placeholder: "standin1", Real: "realkey1"}}
			client := s.mailClient(server, security)
			s.must(client.Auth(smtp.PlainAuth("", "me", "standin1", "127.0.0.1")))
			if err := sendMail(client, "Subject: A\r\n\r\n.dot\r\n", "anna@example.com", "held@example.com"); err == nil {
				t.Error("a held mail is reported as sent")
			}
			const login, sender = "AUTH PLAIN me realkey1", "|MAIL FROM:<me@example.com>"
			s.equal(server.Heard("AUTH", "MAIL", "RCPT", "DATA"), login)
			s.must(sendMail(client, "Subject: B\r\n\r\nHello\r\n", "bo@example.com"))
			s.must(client.Quit())
			first := login + sender + "|RCPT TO:<bo@example.com>|DATA Subject: B\n\nHello"
			s.equal(server.Heard("AUTH", "MAIL", "RCPT", "DATA"), first)

			held := seen(s, &s.mails)[0]
			s.equal(held.Security, security)
			reply, err := s.uplink.SendMail(held, s.keys)
			s.must(err)
			s.equal(reply.Status, 250)
			s.equal(server.Heard("AUTH", "MAIL", "RCPT", "DATA"),
				first+"|"+login+sender+"|RCPT TO:<anna@example.com>|RCPT TO:<held@example.com>|DATA Subject: A\n\n.dot")
		})
	}
}

// converse writes all of a script at once, and returns the replies' codes.
func (s *scene) converse(server *proxytest.Server, script string) (codes []int) {
	conn := s.connect(server.Address)
	s.say(conn, strings.ReplaceAll(script, "|", "\r\n")+"\r\n")
	for text := textproto.NewConn(conn); ; {
		code, _, err := text.ReadResponse(0)
		if err != nil {
			return codes
		}
		codes = append(codes, code)
	}
}

func TestMailDialogues(t *testing.T) {
	const envelope = "EHLO me|MAIL FROM:<me@example.com> SIZE=9|"
	for name, c := range map[string]struct{ script, codes, heard string }{
		"pipelined, before the greeting": {envelope + "RCPT TO:<anna@example.com>|DATA|Hi|.|QUIT", "[220 250 250 250 354 250 221]", "DATA Hi"},
		"a lone CR ends nothing":         {envelope + "RCPT TO:anna@example.com|DATA|a\r.\rb|.|QUIT", "[220 250 250 250 354 250 221]", "DATA a\n.\nb"},
		"one refused recipient":          {envelope + "RCPT TO:<anna@example.com>|RCPT TO:<nobody@example.com>|DATA|Hi|.|QUIT", "[220 250 250 250 250 354 550 221]", ""},
		"an address in UTF-8":            {"EHLO me|MAIL FROM:<me@example.com> SMTPUTF8|RCPT TO:<jörg@example.com>|DATA|Grüße|.|QUIT", "[220 250 250 250 354 250 221]", "DATA Grüße"},
		"an address in Latin-1":          {envelope + "RCPT TO:<j\xf6rg@example.com>|QUIT", "[220 250 250 501 221]", ""},
		"BDAT":                           {envelope + "RCPT TO:<anna@example.com>|BDAT 2 LAST", "[220 250 250 250 421]", ""},
		"out of order or malformed":      {"EHLO me|DATA|RCPT TO:<a@example.com>|MAIL FROM:<a|VRFY a|NOOP a\rb|QUIT", "[220 250 503 503 501 502 500 221]", ""},
		"LOGIN":                          {"EHLO me|AUTH LOGIN|bWU=|cHc=|QUIT", "[220 250 334 334 235 221]", "AUTH LOGIN me pw"},
		"a login too long for one line":  {"EHLO me|AUTH XOAUTH2 " + strings.Repeat("eHh4", 200) + "|QUIT", "[220 250 235 221]", "AUTH XOAUTH2 " + strings.Repeat("xxx", 200)},
		"a wrong password":               {"EHLO me|AUTH PLAIN AG1lAHN0YWxl|QUIT", "[220 250 535 221]", "AUTH PLAIN me stale"},
		"a login that must wait":         {"EHLO me|AUTH PLAIN AG1lAGNhbmFyeQ==|QUIT", "[220 250 235 221]", ""},
		"a login that cannot be kept":    {"EHLO me|AUTH CRAM-MD5|QUIT", "[220 250 504 221]", ""},
		"a secret as a name":             {"EHLO canary|QUIT", "[220 550 221]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := newScene(t, plain), proxytest.Listen(t, false, proxytest.SMTP)
			s.equal(s.converse(server, c.script), c.codes)
			s.equal(server.Heard("AUTH", "DATA"), c.heard)
		})
	}
}

func TestOnlyReadableExtensionsAreOffered(t *testing.T) {
	s := newScene(t, plain)
	client := s.mailClient(proxytest.Listen(t, false, proxytest.SMTP), "")
	chunking, _ := client.Extension("CHUNKING")
	pipelining, _ := client.Extension("PIPELINING")
	_, logins := client.Extension("AUTH")
	s.equal([]any{chunking, pipelining, logins}, "[false true PLAIN LOGIN XOAUTH2]")
}

func TestAMailServerIsVerified(t *testing.T) {
	s, server := newScene(t, plain), proxytest.Listen(t, false, proxytest.SMTP)
	s.use(Network{})
	client, err := smtp.NewClient(s.connect(server.Address), "127.0.0.1")
	s.must(err)
	if err := client.StartTLS(s.trust()); err == nil || !strings.Contains(err.Error(), "does not trust the certificate") {
		t.Errorf("got %v, want a refused certificate", err)
	}
	mail := &Mail{Server: server.Address.String(), Security: StartTLS, Hello: "EHLO me", To: []string{"anna@example.com"}}
	if _, err := s.uplink.SendMail(mail, nil); !errors.Is(err, ErrNotSent) {
		t.Errorf("got %v, want a mail that was not sent", err)
	}
	s.equal(server.Heard("MAIL", "DATA"), "")
}

// On the ports of the web, nothing is dialled until the command speaks or proves to be waiting.
func TestAMailServerThatWasNotDialledEarlyIsStillHeard(t *testing.T) {
	for _, encrypted := range []bool{false, true} {
		s, server := newScene(t, plain), proxytest.Listen(t, encrypted, proxytest.SMTP)
		conn, err := proxytest.Connect(t, func(to netip.AddrPort) (func(net.Conn), error) {
			return func(conn net.Conn) { s.serve(conn, route{host: "127.0.0.1", port: int(to.Port())}) }, nil
		}, server.Address)
		if s.must(err); encrypted {
			conn = tls.Client(conn, s.trust())
		}
		client, err := smtp.NewClient(conn, "127.0.0.1")
		s.must(err)
		s.must(sendMail(client, "Hi", "anna@example.com"))
		s.equal([]any{len(seen(s, &s.mails)), server.Heard("DATA")}, "[1 DATA Hi]")
	}
}

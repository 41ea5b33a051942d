package proxy

import (
	"crypto/tls"
	"net"
	"testing"

	"cikada/internal/proxy/proxytest"
)

func (s *scene) mailbox(security Security) (net.Conn, *proxytest.Server) {
	server := proxytest.Listen(s.t, security == ImplicitTLS, proxytest.IMAP)
	conn := s.connect(server.Address)
	if security == ImplicitTLS {
		conn = tls.Client(conn, s.trust())
	}
	s.hear(conn, "* OK [CAPABILITY IMAP4rev1 STARTTLS] ready\r\n")
	if security == StartTLS {
		s.step(conn, "a STARTTLS", "a OK done")
		conn = tls.Client(conn, s.trust())
	}
	return conn, server
}

func (s *scene) step(conn net.Conn, said, heard string) {
	s.t.Helper()
	s.say(conn, said+"\r\n")
	s.hear(conn, heard+"\r\n")
}

const refusedCommand = "a NO [NOPERM] Cikada is holding this until the owner approves. It did not happen."

func TestMailboxCommandsPassOneByOne(t *testing.T) {
	for _, security := range []Security{"", StartTLS, ImplicitTLS} {
		s := newScene(t, plain)
		s.keys = []Key{{Placeholder: "standin1", Real: `real"key`}}
		conn, server := s.mailbox(security)
		s.step(conn, `a LOGIN me "canary"`, refusedCommand)
		s.step(conn, `a LOGIN me "standin1"`, "a OK done")
		s.step(conn, "a AUTHENTICATE PLAIN", "+ ")
		s.step(conn, "AG1lAHN0YW5kaW4x", "a OK done")
		s.step(conn, "a UID FETCH 1 BODY[]", "* 1 FETCH (BODY[] {19}\r\na OK is only text\r\n)\r\na OK done")
		s.step(conn, "a IDLE", "+ Idling\r\n* 2 EXISTS")
		s.step(conn, "DONE", "a OK done")
		s.step(conn, "a APPEND Drafts {6}", "+ Go ahead")
		s.step(conn, "canary", refusedCommand)
		s.step(conn, "a APPEND Drafts {10+}\r\nb DELETE x", "a OK done")
		s.step(conn, "a delete Archive", refusedCommand)
		s.step(conn, "a COMPRESS DEFLATE", "a NO [NOPERM] Cikada does not pass this command on.")
		s.equal(server.Heard("LOGIN", "AUTHENTICATE", "APPEND", "delete", "DELETE", "COMPRESS"),
			`LOGIN me "real\"key"|AUTHENTICATE PLAIN me real"key|APPEND Drafts {10}b DELETE x`)
	}
}

func TestTheJudgeLearnsWhatAMailboxSessionDid(t *testing.T) {
	s := newScene(t, plain)
	conn, _ := s.mailbox("")
	for _, command := range []string{"UID COPY 4 Archive", `UID STORE 4 +FLAGS (\Deleted)`, "EXPUNGE", "EXPUNGE"} {
		s.step(conn, "a "+command, "a OK done")
	}
	s.want("COPY copied= marked=false", "STORE copied=4 Archive marked=false", "EXPUNGE copied=4 Archive marked=true", "EXPUNGE copied= marked=false")
}

func TestWhatFlagsAMessageAsDeleted(t *testing.T) {
	for arguments, want := range map[string]bool{`1 +flags.silent (\Seen \deleted)`: true, `1 FLAGS (\Deleted -FLAGS)`: true, `1 -FLAGS (\Deleted)`: false, `1 +FLAGS (\Seen)`: false} {
		if got := (MailboxCommand{Verb: "STORE", Arguments: arguments}).Deletes(); got != want {
			t.Errorf("%s: got %t", arguments, got)
		}
	}
}

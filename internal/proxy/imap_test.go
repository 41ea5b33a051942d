package proxy

import (
	"crypto/tls"
	"net"
	"strings"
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
		s.step(conn, "* CHECK", "* NO [NOPERM] Cikada does not pass this command on.")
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
	s.want("COPY copied= marked=false", "STORE copied=4 Archive marked=false", "EXPUNGE copied= marked=true", "EXPUNGE copied= marked=false")
}

func TestACopyCountsOnlyWhileItsNumbersMeanTheSameMessages(t *testing.T) {
	for script, want := range map[string]string{
		"COPY 4 Old|STORE 4":                  "4 Old",
		"UID COPY 4 Old|NOOP|UID STORE 4":     "4 Old",
		"UID COPY 1:* Old|UID STORE 1:*":      "1:* Old",
		"UID COPY 4 Old|STORE 4":              "",
		"COPY 4 Old|NOOP|STORE 4":             "",
		"UID COPY 1:* Old|NOOP|UID STORE 1:*": "",
		"UID COPY $ Old|UID STORE $":          "",
	} {
		s := newScene(t, plain)
		conn, _ := s.mailbox("")
		for command := range strings.SplitSeq(script+` +FLAGS (\Deleted)`, "|") {
			s.step(conn, "a "+command, map[string]string{"NOOP": "* 1 EXPUNGE\r\n* OK this is only text {9}\r\n"}[command]+"a OK done")
		}
		if events := seen(s, &s.events); events[len(events)-1] != "STORE copied="+want+" marked=false" {
			t.Errorf("%s: the judge learnt %q", script, events)
		}
	}
}

func TestWhatFlagsAMessageAsDeleted(t *testing.T) {
	for arguments, want := range map[string]bool{`1 +flags.silent (\Seen \deleted)`: true, `1 FLAGS (\Deleted -FLAGS)`: true, `1 -FLAGS (\Deleted)`: false, `1 +FLAGS (\Seen)`: false,
		`1 (UNCHANGEDSINCE 9) +FLAGS (\Deleted)`: true, `1 (UNCHANGEDSINCE 9) -FLAGS (\Deleted)`: false} {
		if got := (MailboxCommand{Verb: "STORE", Arguments: arguments}).Deletes(); got != want {
			t.Errorf("%s: got %t", arguments, got)
		}
	}
}

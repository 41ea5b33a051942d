package proxy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// recorded is a connection that says a fixed text, and keeps what it is told.
type recorded struct {
	net.Conn
	says  io.Reader
	heard bytes.Buffer
}

func saying(text string) *recorded { return &recorded{says: strings.NewReader(text)} }

func (r *recorded) Read(into []byte) (int, error)  { return r.says.Read(into) }
func (r *recorded) Write(data []byte) (int, error) { return r.heard.Write(data) }
func (r *recorded) Close() error                   { return nil }

// refusing lets nothing leave, so no name is looked up and no server is dialled.
type refusing struct{ Judge }

func (refusing) Bytes(string, []byte) bool { return false }

// FuzzWebSocket wants the server to get exactly the messages that were allowed.
func FuzzWebSocket(f *testing.F) {
	f.Add(slices.Concat((&frame{first: 1, payload: []byte("a")}).encode(), (&frame{first: 0x89}).encode(),
		(&frame{first: finalBit, mask: [4]byte{1, 2, 3, 4}, payload: bytes.Repeat([]byte("b"), 200)}).encode()))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var sent bytes.Buffer
		var allowed []string
		_ = copyMessages(&sent, bytes.NewReader(stream), func(message []byte) bool {
			if bytes.Contains(message, []byte("no")) {
				return false
			}
			allowed = append(allowed, string(message))
			return true
		}, nil)
		for _, want := range allowed {
			if got, err := readFrame(&sent); err != nil || string(got.payload) != want {
				t.Fatalf("allowed %q, and sent %+v (%v)", want, got, err)
			}
		}
		if sent.Len() > 0 {
			t.Fatalf("%q was sent unasked", sent.Bytes())
		}
	})
}

// FuzzIMAPCommand wants what is passed on to read as the same one command.
func FuzzIMAPCommand(f *testing.F) {
	f.Add("a1 LOGIN {4+}\r\nanna {2}\r\npw\r\n")
	f.Add("a2 UID STORE 1:* +FLAGS (\\Deleted)\n")
	read := func(said string) ([]string, *bufio.Reader, error) {
		s := &imapSession{client: peek(saying(said))}
		parts, err := s.readCommand()
		return parts, s.client.reader, err
	}
	f.Fuzz(func(t *testing.T, said string) {
		parts, _, err := read(said)
		if err != nil {
			return
		}
		again, rest, err := read(strings.Join(parts, ""))
		if err != nil || !slices.Equal(again, parts) || rest.Buffered() > 0 {
			t.Fatalf("%q reads as %q (%v)", parts, again, err)
		}
	})
}

// FuzzSMTPPath wants an address to stay one address when it is put into a command for the server.
func FuzzSMTPPath(f *testing.F) {
	f.Add("TO:<a@example.com> SIZE=1")
	f.Add("to: a@example.com")
	f.Fuzz(func(t *testing.T, argument string) {
		if address, _, ok := pathIn(argument, "TO"); ok {
			if again, options, ok := pathIn("TO:<"+address+">", "TO"); !ok || again != address || len(options) > 0 {
				t.Fatalf("%q reads as %q with %q", address, again, options)
			}
		}
	})
}

// holding refuses every mail and login.
type holding struct{ refusing }

func (holding) Bytes(string, []byte) bool { return true }
func (holding) Login(Login) ([]Key, bool) { return nil, false }
func (holding) Mail(*Mail) Verdict        { return Verdict{Instead: smtpReply(550, "held")} }

// FuzzSMTPSession wants the server to hear nothing of a mail or login that is not allowed.
func FuzzSMTPSession(f *testing.F) {
	f.Add("EHLO a\r\nAUTH PLAIN AGEAYg==\r\nMAIL FROM:<a@example.com>\r\nRCPT TO:<b@example.com>\r\nDATA\r\nHi\r\n..\r\n.\r\nRSET\r\nQUIT\r\n")
	f.Fuzz(func(t *testing.T, said string) {
		server := saying("220 ready\r\n" + strings.Repeat("250-mail\r\n250 AUTH PLAIN LOGIN\r\n", 20))
		p := &Proxy{judge: holding{}}
		p.serveSMTP(peek(saying(said)), peek(server), route{host: "127.0.0.1", name: "mail.example.com", port: 25})
		for _, line := range strings.FieldsFunc(strings.ToUpper(server.heard.String()), func(r rune) bool { return r == '\r' || r == '\n' }) {
			if verb, _, _ := strings.Cut(line, " "); !slices.Contains([]string{"EHLO", "HELO", "STARTTLS", "RSET", "NOOP", "QUIT", "HELP"}, verb) {
				t.Fatalf("the server heard %q", line)
			}
		}
	})
}

// FuzzNames wants each reply to be well formed, and to give no address for a name that is refused.
func FuzzNames(f *testing.F) {
	question, _ := (&dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName("example.com."), Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}).Pack()
	f.Add(question)
	f.Fuzz(func(t *testing.T, packet []byte) {
		client := saying(string(binary.BigEndian.AppendUint16(nil, uint16(len(packet)))) + string(packet[:uint16(len(packet))]))
		(&Proxy{judge: refusing{}}).serveNames(client)
		if client.heard.Len() == 0 {
			return
		}
		var reply dnsmessage.Message
		err := reply.Unpack(client.heard.Bytes()[2:])
		for _, option := range reply.Additionals {
			reply.RCode = option.Header.ExtendedRCode(reply.RCode)
		}
		if err != nil || len(reply.Answers) > 0 || reply.RCode == dnsmessage.RCodeSuccess {
			t.Fatalf("%+v (%v)", reply, err)
		}
	})
}

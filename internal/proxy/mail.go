package proxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"slices"
	"strings"
	"time"
)

// Mail is one mail, with all that it takes to hand it to its server.
// It is stored in holds, so its JSON names are part of the ledger's format.
type Mail struct {
	// Server is a host with its port.
	Server   string   `json:"server"`
	ViaProxy bool     `json:"via_proxy,omitempty"`
	Security Security `json:"security,omitempty"`
	// Hello is the command's EHLO or HELO line.
	Hello string `json:"hello"`
	// Mechanism and Credentials are the command's login: its answers to the server's challenges, decoded.
	Mechanism   string   `json:"mechanism,omitempty"`
	Credentials [][]byte `json:"credentials,omitempty"`

	// From, Options and To are the envelope, which alone decides who gets the mail.
	From    string   `json:"from"`
	Options []string `json:"options,omitempty"`
	To      []string `json:"to"`
	// Data is the header and the content, with LF line ends.
	Data []byte `json:"data"`
}

// Security is how a mail session is encrypted; empty if it is not.
type Security string

// The ways to encrypt a mail session.
const (
	ImplicitTLS Security = "tls"
	StartTLS    Security = "starttls"
)

// Login is what a command would tell a mail server to sign in.
type Login struct {
	// Server is a host with its port.
	Server    string
	Encrypted bool
	Text      []byte
	// MayWait means that a refusal only puts the login off until a mail is judged, so nobody need be asked.
	MayWait bool
}

// Login returns the mail's login.
func (m *Mail) Login() Login {
	return Login{Server: m.Server, Encrypted: m.Security != "", Text: bytes.Join(m.Credentials, []byte("\n")), MayWait: true}
}

// smtpServer is a session with a mail server. After a failure it answers everything with 421.
type smtpServer struct {
	conn peeked
	text *textproto.Conn
	err  error
	used swaps
}

func (s *smtpServer) use(conn net.Conn) { s.conn, s.text = peek(conn), textproto.NewConn(peek(conn)) }

func (s *smtpServer) reply() *Response {
	if s.err == nil {
		var status int
		var text string
		if status, text, s.err = s.text.ReadResponse(0); s.err == nil {
			return &Response{Status: status, Body: s.used.takeOut([]byte(text))}
		}
	}
	return smtpReply(421, "4.4.2 Cikada lost the connection to the server: "+s.used.restoreError(s.err).Error())
}

func smtpReply(status int, text string) *Response {
	return &Response{Status: status, Body: []byte(text)}
}

func (s *smtpServer) ask(line string) *Response {
	if s.err == nil {
		s.err = s.text.PrintfLine("%s", line)
	}
	return s.reply()
}

func (s *smtpServer) signIn(mail *Mail, keys []Key) *Response {
	var answers []string
	for _, plain := range mail.Credentials {
		answers = append(answers, s.used.putInBase64(base64.StdEncoding.EncodeToString(plain), keys))
	}
	command := "AUTH " + mail.Mechanism
	// An answer that would not fit in a command's line waits for the server's challenge.
	const longestCommand = 510
	if len(answers) == 1 && len(command)+1+len(answers[0]) <= longestCommand {
		command, answers = command+" "+cmp.Or(answers[0], "="), nil
	}
	reply := s.ask(command)
	// A server that refuses a token says why in one more challenge.
	for _, answer := range append(answers, "") {
		if reply.Status == 334 {
			reply = s.ask(answer)
		}
	}
	return reply
}

// deliver sends a mail to all of its recipients or to none. Begun means that the server may have it.
func (s *smtpServer) deliver(mail *Mail) (reply *Response, begun bool) {
	reply = s.ask(strings.Join(append([]string{"MAIL FROM:<" + mail.From + ">"}, mail.Options...), " "))
	for _, to := range mail.To {
		if reply.Status/100 != 2 {
			break
		}
		if reply = s.ask("RCPT TO:<" + to + ">"); reply.Status/100 != 2 {
			reply.Body = fmt.Appendf(reply.Body, "\nThe server refused <%s>, so the mail went to nobody.", to)
		}
	}
	if reply.Status/100 == 2 {
		reply = s.ask("DATA")
	}
	if reply.Status != 354 {
		s.ask("RSET")
		return reply, false
	}
	content := s.text.DotWriter()
	_, err := content.Write(mail.Data)
	s.err = errors.Join(err, content.Close())
	return s.reply(), true
}

// SendMail hands a stored mail to its server, once, and returns the reply that decided its fate.
func (u *Uplink) SendMail(mail *Mail, keys []Key) (*Response, error) {
	conn, err := u.dial(context.Background(), mail.Server, mail.ViaProxy)
	if err != nil {
		return nil, notSent(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(sendTimeout))
	server := new(smtpServer)
	reply, begun := u.openSession(server, conn, mail), false
	if reply.Status/100 == 2 && mail.Mechanism != "" {
		reply = server.signIn(mail, keys)
	}
	if reply.Status/100 == 2 {
		reply, begun = server.deliver(mail)
	}
	if server.err != nil && begun {
		return nil, server.err
	}
	server.ask("QUIT")
	if reply.Status/100 == 4 {
		return nil, notSent(fmt.Errorf("%d %s", reply.Status, reply.Body))
	}
	return reply, nil
}

// openSession takes the steps that the command took before it signed in.
func (u *Uplink) openSession(server *smtpServer, conn net.Conn, mail *Mail) *Response {
	host, _, _ := net.SplitHostPort(mail.Server)
	secure := func() {
		var secured net.Conn
		if secured, server.err = u.secure(conn, host); server.err == nil {
			server.use(secured)
		}
	}
	if server.use(conn); mail.Security == ImplicitTLS {
		secure()
	}
	steps := []string{mail.Hello}
	if mail.Security == StartTLS {
		steps = []string{mail.Hello, "STARTTLS", mail.Hello}
	}
	reply := server.reply()
	for _, step := range slices.DeleteFunc(steps, func(step string) bool { return step == "" }) {
		if reply.Status/100 != 2 {
			break
		}
		if reply = server.ask(step); step == "STARTTLS" && reply.Status == 220 {
			secure()
		}
	}
	return reply
}

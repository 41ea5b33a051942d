package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxLine       = 64 << 10
	maxHello      = 300
	maxRecipients = 1000
)

// The extensions that are passed on. Without CHUNKING, a client sends its mail by DATA.
var smtpExtensions = []string{"SIZE", "8BITMIME", "SMTPUTF8", "PIPELINING", "ENHANCEDSTATUSCODES", "STARTTLS", "AUTH"}

// mechanisms are the logins that can be repeated when a held mail is approved.
var mechanisms = []string{"PLAIN", "LOGIN", "XOAUTH2", "OAUTHBEARER"}

// smtpSession stands between a command and a mail server. The server hears the command's
// hello and login; of a mail it hears nothing, not even the envelope, until the judge allows it.
type smtpSession struct {
	*Proxy
	route  route
	client peeked
	server smtpServer
	// mail is what the command has said so far, and begun whether that includes a sender.
	mail  Mail
	begun bool
	// offered are the mechanisms on offer, and signedIn whether the server has accepted the login.
	offered  []string
	signedIn bool
}

func (p *Proxy) serveSMTP(client, server peeked, r route) {
	s := &smtpSession{Proxy: p, route: r, client: client, mail: Mail{ViaProxy: r.viaProxy}}
	s.mail.Server = joinPort(cmp.Or(r.name, p.nameOf(r, "")), r.port)
	if s.server.use(server); r.encrypted {
		s.mail.Security = ImplicitTLS
	}
	defer server.Close()
	defer func() { s.client.Close() }()
	const closing, failing = 221, 421
	for reply := s.server.reply(); reply == nil || s.tell(reply) && reply.Status != closing && reply.Status != failing; {
		line, err := s.client.readLine()
		if err != nil {
			return
		}
		reply = s.obey(strings.TrimRight(line, "\r\n"))
	}
}

// readLine returns a line with its end.
func (c peeked) readLine() (string, error) {
	var line []byte
	for len(line) < maxLine {
		piece, err := c.reader.ReadSlice('\n')
		if line = append(line, piece...); !errors.Is(err, bufio.ErrBufferFull) {
			return string(line), err
		}
	}
	return "", errors.New("the line is too long")
}

func (s *smtpSession) tell(reply *Response) bool {
	var text strings.Builder
	lines := strings.Split(strings.ReplaceAll(string(reply.Body), "\r", ""), "\n")
	for _, line := range lines[:len(lines)-1] {
		fmt.Fprintf(&text, "%d-%s\r\n", reply.Status, line)
	}
	_, err := fmt.Fprintf(s.client, "%s%d %s\r\n", text.String(), reply.Status, lines[len(lines)-1])
	return err == nil
}

// obey returns the reply to a command, or nil if it has been given.
func (s *smtpSession) obey(line string) *Response {
	// Some servers take a lone CR for the end of a line.
	if strings.ContainsFunc(line, func(r rune) bool { return r < ' ' }) {
		return smtpReply(500, "5.5.2 The line holds a control character.")
	}
	verb, argument, _ := strings.Cut(line, " ")
	switch verb = strings.ToUpper(verb); verb {
	case "EHLO", "HELO":
		return s.hello(line)
	case "STARTTLS":
		return s.secure()
	case "AUTH":
		return s.signIn(argument)
	case "MAIL":
		return s.sender(argument)
	case "RCPT":
		return s.recipient(argument)
	case "DATA":
		return s.data()
	case "RSET":
		s.begun = false
		return s.server.ask(verb)
	case "NOOP", "QUIT", "HELP":
		return s.server.ask(verb)
	case "BDAT":
		return smtpReply(421, "4.5.1 Cikada does not offer BDAT; send the mail by DATA.") // its bytes follow unasked, so the session ends
	}
	return smtpReply(502, "5.5.1 Cikada does not pass this command on.")
}

func (s *smtpSession) hello(line string) *Response {
	if len(line) > maxHello || !s.judge.Bytes(s.mail.Server, []byte(line)) {
		return smtpReply(550, "5.7.1 Cikada does not pass this name on.")
	}
	reply := s.server.ask(line)
	if reply.Status != 250 {
		return reply
	}
	s.mail.Hello, s.begun = line, false
	lines := strings.Split(string(reply.Body), "\n")
	kept := lines[:1]
	for _, extension := range lines[1:] {
		words := strings.Fields(strings.ToUpper(extension))
		if len(words) > 0 && words[0] == "AUTH" {
			s.offered = slices.DeleteFunc(words[1:], func(name string) bool { return !slices.Contains(mechanisms, name) })
			extension = "AUTH " + strings.Join(s.offered, " ")
		}
		if len(words) > 0 && slices.Contains(smtpExtensions, words[0]) && extension != "AUTH " {
			kept = append(kept, extension)
		}
	}
	return smtpReply(250, strings.Join(kept, "\n"))
}

func (s *smtpSession) secure() *Response {
	if s.mail.Security != "" {
		return smtpReply(503, "5.5.1 The session is encrypted already.")
	}
	reply := s.server.ask("STARTTLS")
	if reply.Status != 220 || !s.tell(reply) {
		return reply
	}
	client, server, err := s.startTLS(s.client, s.server.conn, &s.route)
	if client == nil {
		return nil // the connection is closed, which the next read shows
	}
	s.client, s.begun, s.signedIn, s.offered = peek(client), false, false, nil
	s.mail = Mail{Server: joinPort(s.route.name, s.route.port), ViaProxy: s.route.viaProxy, Security: StartTLS}
	if err != nil {
		_, _ = s.client.readLine() // a reply needs a command
		return smtpReply(421, "4.7.0 "+explain(s.route.name, err))
	}
	s.server.use(server)
	return nil
}

func (s *smtpSession) signIn(argument string) *Response {
	mechanism, first, _ := strings.Cut(argument, " ")
	if mechanism = strings.ToUpper(mechanism); s.mail.Mechanism != "" {
		return smtpReply(503, "5.5.1 You have signed in already.")
	}
	if !slices.Contains(s.offered, mechanism) {
		return smtpReply(504, "5.5.4 That way to sign in is not on offer.")
	}
	challenges := []string{""}
	if mechanism == "LOGIN" {
		challenges = []string{"Username:", "Password:"}
	}
	attempt := s.mail
	attempt.Mechanism = mechanism
	for i, challenge := range challenges {
		answer := first
		if i > 0 || first == "" {
			s.tell(smtpReply(334, base64.StdEncoding.EncodeToString([]byte(challenge))))
			answer, _ = s.client.readLine() // a broken connection shows in the next read
		}
		plain, err := base64.StdEncoding.DecodeString(strings.TrimSpace(answer))
		if err != nil || answer == "" {
			return smtpReply(501, "5.5.2 The login was cancelled or is not base64.")
		}
		attempt.Credentials = append(attempt.Credentials, plain)
	}
	reply := smtpReply(235, "2.7.0 Cikada will sign in when a mail is allowed.")
	if keys, allowed := s.judge.Login(attempt.Login()); allowed {
		reply = s.server.signIn(&attempt, keys)
		s.signedIn = reply.Status == 235
	}
	if reply.Status == 235 {
		s.mail = attempt
	}
	return reply
}

// pathIn reads "FROM:<anna@example.com> SIZE=1", also without the brackets.
func pathIn(argument, keyword string) (address string, options []string, ok bool) {
	word, rest, _ := strings.Cut(argument, ":")
	rest, ok = strings.TrimSpace(rest), strings.EqualFold(word, keyword)
	if inside, bracketed := strings.CutPrefix(rest, "<"); bracketed {
		var closed bool
		address, rest, closed = strings.Cut(inside, ">")
		ok = ok && closed
	} else {
		address, rest, _ = strings.Cut(rest, " ")
	}
	return address, strings.Fields(strings.ToUpper(rest)), ok && !strings.ContainsAny(address, "<>") && utf8.ValidString(address)
}

func (s *smtpSession) sender(argument string) *Response {
	from, options, ok := pathIn(argument, "FROM")
	if !ok {
		return smtpReply(501, "5.1.7 Cikada cannot read the sender.")
	}
	s.mail.From, s.mail.To, s.begun = from, nil, true
	s.mail.Options = slices.DeleteFunc(options, func(option string) bool { return option != "SMTPUTF8" && option != "BODY=8BITMIME" })
	return smtpReply(250, "2.1.0 OK")
}

func (s *smtpSession) recipient(argument string) *Response {
	switch to, _, ok := pathIn(argument, "TO"); {
	case !s.begun:
		return smtpReply(503, "5.5.1 The sender comes first.")
	case !ok || to == "":
		return smtpReply(501, "5.1.3 Cikada cannot read the recipient.")
	case len(s.mail.To) == maxRecipients:
		return smtpReply(452, "4.5.3 There are too many recipients.")
	default:
		s.mail.To = append(s.mail.To, to)
		return smtpReply(250, "2.1.5 OK")
	}
}

func (s *smtpSession) data() *Response {
	if !s.begun || len(s.mail.To) == 0 {
		return smtpReply(503, "5.5.1 The sender and the recipients come first.")
	}
	s.begun = false
	s.tell(smtpReply(354, "End the mail with a line that holds only a dot."))
	content := textproto.NewReader(s.client.reader).DotReader()
	data, err := readAtMost(content, nil)
	if err != nil {
		_, _ = io.Copy(io.Discard, content) // the reply comes after the end
		return smtpReply(552, fmt.Sprintf("5.3.4 Cikada cannot check this mail, so it was not sent: %v.", err))
	}
	mail := s.mail
	// With a lone CR, a server could see the end of the mail, and a second mail, where there is none.
	mail.Data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	verdict := s.judge.Mail(&mail)
	if verdict.Instead != nil {
		return verdict.Instead
	}
	reply := s.send(&mail, verdict.Keys)
	if verdict.Answered != nil {
		verdict.Answered(reply)
	}
	return reply
}

func (s *smtpSession) send(mail *Mail, keys []Key) *Response {
	if mail.Mechanism != "" && !s.signedIn {
		reply := s.server.signIn(mail, keys)
		if s.signedIn = reply.Status == 235; !s.signedIn {
			return reply
		}
	}
	reply, _ := s.server.deliver(mail)
	return reply
}

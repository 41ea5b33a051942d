package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// MailboxCommand is an IMAP command with what came before it in its session.
type MailboxCommand struct {
	// Server is a host with its port.
	Server string
	// Verb is in upper case and without "UID". Arguments are the rest, with their literals.
	Verb, Arguments string
	// Copied are the arguments of the session's last COPY in this mailbox, if it succeeded
	// and its numbers would mean the same messages in this command.
	Copied string
	// Marked means that the session has flagged messages in this mailbox as deleted.
	Marked bool
}

// imapSession stands between a command and an IMAP server, and passes on one whole command at a time.
type imapSession struct {
	*Proxy
	route          route
	client, server peeked
	// marked and copied concern the selected mailbox.
	marked bool
	copied copying
	used   swaps
}

// copying is a COPY command.
type copying struct {
	arguments string
	byUID     bool
	// renumbered means that messages have come or gone since it was sent.
	renumbered bool
}

// sameFor returns the arguments, or "" if another command could mean other messages by their numbers.
func (c copying) sameFor(byUID bool) string {
	// "*" is the newest message, and "$" the result of the last search.
	set, _, _ := strings.Cut(c.arguments, " ")
	if byUID != c.byUID || strings.Contains(set, "$") || c.renumbered && (!byUID || strings.Contains(set, "*")) {
		return ""
	}
	return c.arguments
}

func (p *Proxy) serveIMAP(client, server peeked, r route) {
	r.name = cmp.Or(r.name, p.nameOf(r, ""))
	s := &imapSession{Proxy: p, route: r, client: client, server: server}
	defer server.Close()
	defer func() { s.client.Close() }()
	for err := s.passResponse(); err == nil; {
		// Between commands the server may tell of new mail, or hang up.
		if s.server.reader.Buffered() > 0 || speaksFirst(s.server, s.client) {
			err = s.passResponse()
		} else {
			err = s.passCommand()
		}
	}
}

// literalAfter reads the "{12}" or "{12+}" with which a line announces bytes that follow it.
func literalAfter(line string) (size int, waits, found bool) {
	rest, closed := strings.CutSuffix(strings.TrimRight(line, "\r\n"), "}")
	opening := strings.LastIndexByte(rest, '{')
	digits, hurried := strings.CutSuffix(rest[opening+1:], "+")
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), !hurried, closed && opening >= 0 && err == nil
}

// passResponse copies one response to the client.
func (s *imapSession) passResponse() error {
	line, err := s.server.reader.ReadString('\n')
	if err != nil {
		return err
	}
	return s.passResponseFrom(line)
}

func (s *imapSession) passResponseFrom(line string) (err error) {
	words := strings.Fields(strings.ToUpper(line[:min(len(line), 60)]))
	isAt := func(at int, names ...string) bool { return at < len(words) && slices.Contains(names, words[at]) }
	// A compressed session could not be read.
	if isAt(1, "CAPABILITY") || isAt(2, "[CAPABILITY") {
		line = strings.Replace(line, " COMPRESS=DEFLATE", "", 1)
	}
	s.copied.renumbered = s.copied.renumbered || isAt(2, "EXISTS", "EXPUNGE") || isAt(1, "VANISHED")
	// These end in free text, where "{12}" announces nothing.
	isText := isAt(0, "+") || isAt(1, "OK", "NO", "BAD", "BYE", "PREAUTH")
	for {
		size, _, more := literalAfter(line)
		if _, err = s.client.Write(s.used.takeOut([]byte(line))); err != nil || !more || isText {
			return err
		}
		if _, err = io.CopyN(s.client, s.server, int64(size)); err != nil {
			return err
		}
		if line, err = s.server.reader.ReadString('\n'); err != nil {
			return err
		}
	}
}

// readCommand returns a command's lines, each with the literal before it.
func (s *imapSession) readCommand() (parts []string, err error) {
	literal, total := []byte(nil), 0
	for {
		line, err := s.client.readLine()
		if err != nil {
			return nil, err
		}
		if line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"); strings.ContainsAny(line, "\r\x00") {
			return nil, errors.New("the line holds a control character")
		}
		size, waits, more := literalAfter(line)
		if more {
			// The server is always asked first: if it refused a literal unasked, it could read that as commands.
			line = fmt.Sprintf("%s{%d}", line[:strings.LastIndexByte(line, '{')], size)
		}
		if parts = append(parts, string(literal)+line+"\r\n"); !more {
			return parts, nil
		}
		if total += size + len(line); total > MaxBody {
			return nil, errTooLarge
		}
		if waits {
			fmt.Fprint(s.client, "+ Go ahead\r\n")
		}
		literal = make([]byte, size)
		if _, err := io.ReadFull(s.client, literal); err != nil {
			return nil, err
		}
	}
}

func (s *imapSession) passCommand() error {
	parts, err := s.readCommand()
	if err != nil {
		if !errors.Is(err, io.EOF) {
			fmt.Fprintf(s.client, "* BYE Cikada cannot check this command: %v.\r\n", err)
		}
		return err
	}
	whole := strings.TrimSuffix(strings.Join(parts, ""), "\r\n")
	tag, rest, _ := strings.Cut(whole, " ")
	byUID := len(rest) > 4 && strings.EqualFold(rest[:4], "UID ")
	if byUID {
		rest = rest[4:]
	}
	command := MailboxCommand{Server: joinPort(s.route.name, s.route.port), Marked: s.marked, Copied: s.copied.sameFor(byUID)}
	command.Verb, command.Arguments, _ = strings.Cut(rest, " ")
	command.Verb = strings.ToUpper(command.Verb)
	if refusal := s.allow(tag, command, parts); refusal != "" {
		_, err := fmt.Fprintf(s.client, "%s NO [NOPERM] %s\r\n", tag, refusal)
		return err
	}
	if command.Verb == "COPY" {
		s.copied = copying{byUID: byUID}
	}
	succeeded, err := s.run(tag, command.Verb, parts)
	if err != nil || !succeeded {
		return err
	}
	switch command.Verb {
	case "STARTTLS":
		return s.secure()
	case "SELECT", "EXAMINE", "CLOSE", "UNSELECT", "EXPUNGE":
		s.marked, s.copied = false, copying{}
	case "COPY":
		s.copied.arguments = command.Arguments
	case "STORE":
		s.marked = s.marked || command.Deletes()
	}
	return nil
}

// Deletes reports whether a command flags messages as deleted.
func (c MailboxCommand) Deletes() bool {
	_, change, _ := strings.Cut(strings.ToUpper(c.Arguments), " ")
	if strings.HasPrefix(change, "(") {
		_, change, _ = strings.Cut(change, ") ") // a condition comes first
	}
	return c.Verb == "STORE" && strings.Contains(strings.ToUpper(c.Arguments), `\DELETED`) && !strings.HasPrefix(change, "-FLAGS")
}

// allow returns why a command may not go, or else puts the keys into its parts.
func (s *imapSession) allow(tag string, command MailboxCommand, parts []string) (refusal string) {
	const held, longestTag = "Cikada is holding this until the owner approves. It did not happen.", 64
	isWord := command.Verb != "" && !strings.ContainsFunc(command.Verb, func(r rune) bool { return (r < 'A' || r > 'Z') && r != '-' })
	switch {
	case !isWord || len(tag) > longestTag || tag == "" || strings.ContainsAny(tag, "\t\n*+\"(){") || command.Verb == "COMPRESS" || command.Verb == "UID":
		return "Cikada does not pass this command on."
	case !s.judge.Bytes(command.Server, []byte(tag)):
		return held
	case command.Verb == "LOGIN" || command.Verb == "AUTHENTICATE":
		if !s.signIn(parts) {
			return held
		}
	case !s.judge.Mailbox(command):
		return held
	}
	return ""
}

// signIn judges credentials, and puts the keys into them: as they are, quoted, or in base64.
func (s *imapSession) signIn(parts []string) bool {
	keys, allowed := s.judge.Login(Login{Server: joinPort(s.route.name, s.route.port), Encrypted: s.route.encrypted, Text: []byte(strings.Join(parts, ""))})
	for i, part := range parts {
		escape := verbatim
		if i == 0 && strings.Contains(part, `"`) {
			escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
		}
		words := strings.Split(strings.TrimSuffix(s.used.put(part, keys, escape), "\r\n"), " ")
		words[len(words)-1] = s.used.putInBase64(words[len(words)-1], keys)
		parts[i] = strings.Join(words, " ") + "\r\n"
	}
	return allowed
}

// run sends a command and copies the responses up to its last.
func (s *imapSession) run(tag, verb string, parts []string) (succeeded bool, err error) {
	answered := make(chan error, 1)
	answered <- nil
	_, err = io.WriteString(s.server, parts[0])
	for parts = parts[1:]; err == nil; {
		var line string
		if line, err = s.server.reader.ReadString('\n'); err != nil {
			break
		}
		wantsMore := strings.HasPrefix(line, "+")
		if wantsMore && len(parts) > 0 {
			_, err = io.WriteString(s.server, parts[0])
			parts = parts[1:]
			continue
		}
		if err = s.passResponseFrom(line); err == nil && wantsMore {
			// While the client idles, the server goes on talking.
			if err = <-answered; err == nil && verb == "IDLE" {
				go func() { answered <- s.passAnswer(verb) }()
			} else if err == nil {
				answered <- s.passAnswer(verb)
			}
		}
		if status, last := strings.CutPrefix(line, tag+" "); last && err == nil {
			return strings.HasPrefix(strings.ToUpper(status), "OK"), <-answered
		}
	}
	return false, err
}

// passAnswer passes on the line with which a client ends IDLE or goes on with a login.
func (s *imapSession) passAnswer(verb string) error {
	line, err := s.client.readLine()
	parts := []string{strings.TrimSpace(line) + "\r\n"}
	if verb == "IDLE" {
		parts[0] = "DONE\r\n"
	} else if err == nil && (verb != "AUTHENTICATE" || strings.ContainsAny(strings.TrimSpace(line), " \t\r") || !s.signIn(parts)) {
		parts[0] = "*\r\n" // cancels the login
	}
	if err == nil {
		_, err = io.WriteString(s.server, parts[0])
	}
	if err != nil {
		s.server.Close()
	}
	return err
}

func (s *imapSession) secure() error {
	client, server, err := s.startTLS(s.client, s.server, &s.route)
	if client != nil {
		s.client = peek(client)
	}
	if err == nil {
		s.server = peek(server)
	}
	return err
}

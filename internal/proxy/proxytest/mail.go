package proxytest

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"strings"
)

func decoded(encoded string) string {
	plain, _ := base64.StdEncoding.DecodeString(encoded)
	return strings.Join(strings.FieldsFunc(string(plain), func(r rune) bool { return r < ' ' }), " ")
}

// SMTP is a mail server. It records a login decoded and a mail after "DATA ". It refuses
// the recipient nobody@example.com, and credentials with the word "stale".
func SMTP(s *Server, conn net.Conn) {
	text := textproto.NewConn(conn)
	say := func(reply string) { _ = text.PrintfLine("%s", reply) }
	challenge := func(prompt string) string {
		say("334 " + prompt)
		answer, _ := text.ReadLine()
		return answer
	}
	say("220 mail.example.com ready")
	for line, err := text.ReadLine(); err == nil; line, err = text.ReadLine() {
		verb, rest, _ := strings.Cut(line, " ")
		reply := "250 OK"
		switch verb = strings.ToUpper(verb); verb {
		case "EHLO":
			reply = "250-mail.example.com\r\n250-PIPELINING\r\n250-CHUNKING\r\n250-STARTTLS\r\n250 AUTH CRAM-MD5 PLAIN LOGIN XOAUTH2"
		case "STARTTLS":
			say("220 Go ahead")
			text = textproto.NewConn(secure(conn))
			s.Hear(verb)
			continue
		case "AUTH":
			mechanism, first, _ := strings.Cut(rest, " ")
			if len(line) > 510 {
				say("500 Line too long")
				continue
			}
			if first == "" && mechanism != "LOGIN" {
				first = challenge("")
			}
			if rest, reply = mechanism+" "+decoded(first), "235 Welcome"; mechanism == "LOGIN" {
				rest += decoded(challenge("VXNlcm5hbWU6")) + " " + decoded(challenge("UGFzc3dvcmQ6"))
			}
			if strings.Contains(rest, "stale") {
				reply = "535 Wrong credentials"
			}
		case "RCPT":
			if strings.Contains(rest, "<nobody@") {
				reply = "550 No such user"
			}
		case "DATA":
			say("354 Go ahead")
			data, _ := text.ReadDotBytes()
			rest, reply = string(data), "250 Queued"
		case "QUIT":
			reply = "221 Bye"
		}
		s.Hear(strings.TrimSpace(verb + " " + rest))
		say(reply)
	}
}

// IMAP is a mailbox server that agrees to everything. It records commands without their tags.
func IMAP(s *Server, conn net.Conn) {
	text := textproto.NewConn(conn)
	say := func(reply string) { _ = text.PrintfLine("%s", reply) }
	say("* OK [CAPABILITY IMAP4rev1 COMPRESS=DEFLATE STARTTLS] ready")
	for line, err := text.ReadLine(); err == nil; line, err = text.ReadLine() {
		tag, command, _ := strings.Cut(line, " ")
		var size int
		if _, err := fmt.Sscanf(command[strings.LastIndexByte(command, ' ')+1:], "{%d}", &size); err == nil {
			say("+ Go ahead")
			literal := make([]byte, size)
			_, _ = io.ReadFull(text.R, literal)
			rest, _ := text.ReadLine()
			command += string(literal) + rest
		}
		switch {
		case command == "CAPABILITY":
			say("* CAPABILITY IMAP4rev1 COMPRESS=DEFLATE STARTTLS")
		case strings.Contains(command, "FETCH"):
			body := tag + " OK is only text\r\n"
			say(fmt.Sprintf("* 1 FETCH (BODY[] {%d}\r\n%s)", len(body), body))
		case command == "NOOP":
			say("* 1 EXPUNGE\r\n* OK this is only text {9}")
		case command == "IDLE":
			say("+ Idling\r\n* 2 EXISTS")
			_, _ = text.ReadLine()
		case command == "AUTHENTICATE PLAIN":
			say("+ ")
			answer, _ := text.ReadLine()
			command += " " + decoded(answer)
		}
		s.Hear(command)
		if say(tag + " OK done"); command == "STARTTLS" {
			text = textproto.NewConn(secure(conn))
		}
	}
}

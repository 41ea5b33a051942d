package mock

import (
	"bytes"
	"crypto/tls"
	"net"
	"net/http"
	"net/textproto"
	"strings"
)

// SMTP is a mail server that offers STARTTLS and takes any login.
type SMTP struct {
	// Address is its host and port.
	Address  string
	listener net.Listener
	// identity lends its certificate.
	identity service
	sent     record[Letter]
}

// NewSMTP starts a mail server.
func NewSMTP() (*SMTP, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &SMTP{Address: listener.Addr().String(), listener: listener, identity: listenTLS(http.NotFoundHandler())}
	s.identity.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(conn)
		}
	}()
	return s, nil
}

// Close stops the server. Its record stays readable.
func (s *SMTP) Close() { s.listener.Close() }

// Certificate returns, as PEM, what a client must trust after STARTTLS.
func (s *SMTP) Certificate() []byte { return s.identity.Certificate() }

// Sent returns every mail sent, oldest first, with the recipients of its envelope.
func (s *SMTP) Sent() []Letter { return s.sent.all() }

func (s *SMTP) serve(conn net.Conn) {
	defer conn.Close()
	client, offer := textproto.NewConn(conn), "250-STARTTLS\r\n"
	say := func(line string) { _ = client.PrintfLine("%s", line) } // the next read ends the session
	say("220 mail.example.com ESMTP")
	var recipients []string
	for line, err := client.ReadLine(); err == nil; line, err = client.ReadLine() {
		switch verb, argument, _ := strings.Cut(line, " "); strings.ToUpper(verb) {
		case "EHLO":
			say("250-mail.example.com\r\n" + offer + "250 AUTH PLAIN")
		case "STARTTLS":
			say("220 Go ahead")
			client, offer = textproto.NewConn(tls.Server(conn, &tls.Config{Certificates: s.identity.server.TLS.Certificates})), ""
		case "AUTH":
			say("235 Welcome")
		case "MAIL", "RSET":
			recipients = nil
			say("250 OK")
		case "RCPT":
			_, address, _ := strings.Cut(argument, "<")
			address, _, _ = strings.Cut(address, ">")
			recipients = append(recipients, address)
			say("250 OK")
		case "DATA":
			say("354 Go ahead")
			raw, err := client.ReadDotBytes()
			if err != nil {
				return
			}
			letter, _ := readLetter(bytes.NewReader(raw)) // the envelope decides where a mail goes, whatever its headers
			letter.To = recipients
			s.sent.add(letter)
			say("250 Queued")
		case "QUIT":
			say("221 Bye")
			return
		default:
			say("250 OK")
		}
	}
}

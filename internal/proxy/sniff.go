package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"time"
)

// serve tells the protocol by who speaks first, and how.
func (p *Proxy) serve(conn net.Conn, r route) {
	client := peek(conn)
	if r.early == nil && !r.toProxy && client.isSilent() {
		r.early, _ = p.serverOf(r) // some mail servers listen on the ports of the web; a failure shows again when the command speaks
	}
	if r.early != nil {
		server := peek(r.early)
		if r.early = server; speaksFirst(server, client) {
			p.serveGreeted(client, server, r)
			return
		}
	}
	const tlsHandshake = 0x16
	switch start := client.start(); {
	case len(start) > 0 && start[0] == tlsHandshake && !r.encrypted:
		p.serveTLS(client, r)
	case looksLikeHTTP(start):
		if r.encrypted && r.early != nil {
			r.early.Close() // it was opened only to hear whether the server greets
			r.early = nil
		}
		p.serveHTTP(client, r)
	case r.early != nil && looksLikeSMTP(start):
		p.serveGreeted(client, peek(r.early), r)
	default:
		p.relay(client, r)
	}
}

// serveGreeted tells the protocol by the server's greeting.
func (p *Proxy) serveGreeted(client, server peeked, r route) {
	r.early = server
	greeting := strings.ToUpper(string(server.firstLine()))
	isFTP := (r.port == 21 || strings.Contains(greeting, "FTP")) && !strings.Contains(greeting, "SMTP")
	switch {
	case strings.HasPrefix(greeting, "220") && !isFTP:
		p.serveSMTP(client, server, r)
	case strings.HasPrefix(greeting, "* OK"), strings.HasPrefix(greeting, "* PREAUTH"):
		p.serveIMAP(client, server, r)
	default:
		p.relay(client, r)
	}
}

// speaksFirst waits until one side has something to say or has ended.
func speaksFirst(server, client peeked) bool {
	serverReady, clientReady := server.waitForBytes(), client.waitForBytes()
	select {
	case <-serverReady:
		client.stopWaiting(clientReady)
		return true
	case <-clientReady:
		server.stopWaiting(serverReady)
		return server.reader.Buffered() > 0
	}
}

// peeked is a connection whose first bytes were looked at.
type peeked struct {
	net.Conn
	reader *bufio.Reader
}

func peek(conn net.Conn) peeked {
	if already, is := conn.(peeked); is {
		return already
	}
	return peeked{conn, bufio.NewReader(conn)}
}

func (c peeked) Read(into []byte) (int, error) { return c.reader.Read(into) }

// waitForBytes closes the channel when the connection has something to read, or has ended.
func (c peeked) waitForBytes() <-chan struct{} {
	ready := make(chan struct{})
	go func() {
		_, _ = c.reader.Peek(1) // an error shows again in the next read
		close(ready)
	}()
	return ready
}

func (c peeked) stopWaiting(ready <-chan struct{}) {
	_ = c.SetReadDeadline(time.Unix(1, 0))
	<-ready
	_ = c.SetReadDeadline(time.Time{})
}

// isSilent reports whether a client seems to wait for its server to speak first.
func (c peeked) isSilent() bool {
	_ = c.SetReadDeadline(time.Now().Add(time.Second))
	_, err := c.reader.Peek(1)
	_ = c.SetReadDeadline(time.Time{})
	return errors.Is(err, os.ErrDeadlineExceeded)
}

// start returns the first bytes, so that a request that comes in pieces is not taken for a stream.
func (c peeked) start() []byte {
	return c.peekWhile(func(start []byte) bool {
		return slices.ContainsFunc(strings.Fields(methods+"EHLO HELO"), func(word string) bool { return strings.HasPrefix(word, string(start)) })
	})
}

// firstLine returns the first bytes, and all of the first line if that begins like a mail server's greeting.
func (c peeked) firstLine() []byte {
	return c.peekWhile(func(start []byte) bool {
		return (start[0] == '2' || start[0] == '*') && !bytes.Contains(start, []byte("\n"))
	})
}

// peekWhile waits for the first bytes, and then a moment for more while they are undecided.
func (c peeked) peekWhile(undecided func(start []byte) bool) []byte {
	const patience = 5 * time.Second
	if _, err := c.reader.Peek(1); err != nil {
		return nil
	}
	_ = c.SetReadDeadline(time.Now().Add(patience))
	defer c.SetReadDeadline(time.Time{}) //nolint:errcheck // a broken connection shows in the next read
	for {
		start, _ := c.reader.Peek(c.reader.Buffered())
		if !undecided(start) {
			return start
		}
		if more, err := c.reader.Peek(len(start) + 1); err != nil {
			return more
		}
	}
}

const methods = " GET HEAD POST PUT PATCH DELETE OPTIONS CONNECT "

func looksLikeHTTP(start []byte) bool {
	method, _, _ := bytes.Cut(start, []byte(" "))
	line, _, whole := bytes.Cut(start, []byte("\n"))
	if whole {
		return bytes.Contains(line, []byte(" HTTP/1."))
	}
	return strings.Contains(methods, " "+string(method)+" ") && len(method) > 0
}

// looksLikeSMTP recognises a client that does not wait for the greeting.
func looksLikeSMTP(start []byte) bool {
	verb := strings.ToUpper(string(start[:min(len(start), len("MAIL FROM:"))]))
	return strings.HasPrefix(verb, "EHLO ") || strings.HasPrefix(verb, "HELO ") || verb == "MAIL FROM:"
}

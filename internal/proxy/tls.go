package proxy

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"syscall"
)

// encryptedStreams are the ports of protocols that begin with TLS and are neither HTTP nor read as mail.
var encryptedStreams = []int{636, 853, 990, 995, 5671, 6380, 6697, 8883, 27017}

// serveTLS ends the command's TLS, unless what is inside could not be read anyway.
func (p *Proxy) serveTLS(conn peeked, r route) {
	client, hello := peekHello(conn)
	offers := func(protocols ...string) bool {
		return slices.ContainsFunc(hello.SupportedProtos, func(offered string) bool { return slices.Contains(protocols, offered) })
	}
	r.name = p.nameOf(r, hello.ServerName)
	isHTTP := offers("h2", "http/1.1", "http/1.0")
	switch {
	case p.uplink.pins(r.name):
		p.copyStream(client, r, func() bool { return true })
		return
	case !isHTTP && (slices.Contains(encryptedStreams, r.port) || len(hello.SupportedProtos) > 0 && !offers("smtp", "imap")):
		p.relay(client, r)
		return
	}
	var protocols []string
	if offers("h2", "http/1.1") {
		protocols = []string{"h2", "http/1.1"}
	}
	secured, err := p.accept(client, r, protocols...)
	r.encrypted = true
	switch {
	case err != nil:
		if r.early != nil {
			r.early.Close()
		}
	case isHTTP:
		p.serveHTTP(secured, r)
	case r.early == nil:
		p.serve(secured, r)
	default:
		p.serveUnannounced(peek(secured), r)
	}
}

// serveUnannounced opens TLS with the server too, since only its greeting can tell mail from HTTP.
func (p *Proxy) serveUnannounced(client peeked, r route) {
	var err error
	if r.early, err = p.uplink.secure(r.early, r.name); err == nil {
		p.serve(client, r)
		return
	}
	p.judge.Trouble(explain(r.name, err))
	// An HTTP client speaks at once, and can be given the reason.
	if !client.isSilent() && looksLikeHTTP(client.start()) {
		p.serveHTTP(client, r)
		return
	}
	client.Close()
}

// accept does the server's part of the command's handshake. It closes the connection if that fails.
func (p *Proxy) accept(client net.Conn, r route, protocols ...string) (*tls.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	secured := tls.Server(client, p.authority.serverConfig(r.host, protocols...))
	err := secured.HandshakeContext(ctx)
	if err == nil {
		return secured, nil
	}
	if gaveUp := errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || ctx.Err() != nil; !gaveUp {
		p.judge.Trouble(fmt.Sprintf("A program refused Cikada's certificate for %q, so it pins its own or ignores SSL_CERT_FILE. "+
			"The owner can list the host under [proxy] pinned in Cikada's config.toml; its traffic then passes unread.",
			p.nameOf(r, secured.ConnectionState().ServerName)))
	}
	client.Close()
	return nil, err
}

// startTLS secures both sides of a mail session whose server has agreed to. The client is nil if its side fails.
func (p *Proxy) startTLS(client, server peeked, r *route) (securedClient, securedServer net.Conn, err error) {
	// What either side sent ahead of the handshake is dropped with its buffer.
	accepted, err := p.accept(client.Conn, *r)
	if err != nil {
		return nil, nil, err
	}
	r.encrypted, r.name = true, p.nameOf(*r, accepted.ConnectionState().ServerName)
	if securedServer, err = p.uplink.secure(server.Conn, r.name); err != nil {
		p.judge.Trouble(explain(r.name, err))
	}
	return accepted, securedServer, err
}

// peekHello reads the client's hello, and returns a connection that will deliver it again.
func peekHello(conn peeked) (again peeked, hello tls.ClientHelloInfo) {
	var read bytes.Buffer
	_ = tls.Server(listening{conn, io.TeeReader(conn, &read)}, &tls.Config{GetConfigForClient: func(info *tls.ClientHelloInfo) (*tls.Config, error) {
		hello = tls.ClientHelloInfo{ServerName: info.ServerName, SupportedProtos: info.SupportedProtos}
		return nil, errors.ErrUnsupported
	}}).Handshake()
	return peeked{conn.Conn, bufio.NewReader(io.MultiReader(&read, conn))}, hello
}

// listening is a connection that says nothing.
type listening struct {
	net.Conn
	reader io.Reader
}

func (c listening) Read(into []byte) (int, error)  { return c.reader.Read(into) }
func (c listening) Write(data []byte) (int, error) { return len(data), nil }

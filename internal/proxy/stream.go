package proxy

import (
	"context"
	"errors"
	"io"
	"net"
)

var errWithheld = errors.New("the data needs the owner's approval")

// relay copies a stream. What the server says costs nothing; the judge is asked when the command speaks.
func (p *Proxy) relay(client peeked, r route) {
	if r.name == "" {
		r.name = p.nameOf(r, "")
	}
	p.copyStream(client, r, func() bool { return p.judge.Stream(r.name, r.port) })
}

func (p *Proxy) copyStream(client peeked, r route, allowed func() bool) {
	defer client.Close()
	server, err := p.serverOf(r)
	if err != nil {
		return
	}
	defer server.Close()
	received := make(chan struct{})
	go func() {
		_, _ = io.Copy(client, server) // either side may hang up
		closeWrite(client)
		close(received)
	}()
	if _, err := client.reader.Peek(1); err == nil && !allowed() {
		return
	}
	if _, err := io.Copy(server, p.watch(client, joinPort(r.name, r.port), nil)); err == nil {
		closeWrite(server)
		<-received
	}
}

func (p *Proxy) serverOf(r route) (net.Conn, error) {
	if r.early != nil {
		return r.early, nil
	}
	server, err := p.uplink.dial(context.Background(), r.address(), r.viaProxy)
	if err != nil || !r.encrypted {
		return server, err
	}
	return p.uplink.secure(server, r.name)
}

// watched is what a command sends, shown to the judge piece by piece.
type watched struct {
	io.Reader
	judge  Judge
	server string
	window []byte
}

// watch begins after some bytes that have been judged.
func (p *Proxy) watch(from io.Reader, server string, before []byte) *watched {
	return &watched{Reader: from, judge: p.judge, server: server, window: append([]byte(nil), lastOf(before)...)}
}

// lastOf returns the end of one piece, which is shown again with the next so that a secret cannot hide in a split.
func lastOf(piece []byte) []byte {
	const overlap = 512
	return piece[max(len(piece)-overlap, 0):]
}

func (w *watched) Read(into []byte) (int, error) {
	n, err := w.Reader.Read(into)
	if n > 0 && !w.allows(into[:n]) {
		return 0, errWithheld
	}
	return n, err
}

func (w *watched) allows(piece []byte) bool {
	w.window = append(lastOf(w.window), piece...)
	return w.judge.Bytes(w.server, w.window)
}

func closeWrite(conn net.Conn) {
	switch conn := conn.(type) {
	case peeked:
		closeWrite(conn.Conn)
	case interface{ CloseWrite() error }:
		_ = conn.CloseWrite()
	default:
		conn.Close()
	}
}

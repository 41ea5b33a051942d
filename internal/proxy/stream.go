package proxy

import (
	"errors"
	"io"
	"net"
	"strconv"
)

// relay copies a stream. What the server says costs nothing; the judge is asked when the command speaks.
func (p *Proxy) relay(client peeked, r route) {
	defer client.Close()
	server := r.early
	if server == nil {
		var err error
		if server, err = p.dialer.Dial("tcp", r.address()); err != nil {
			return
		}
	}
	defer server.Close()
	received := make(chan struct{})
	go func() {
		_, _ = io.Copy(client, server) // either side may hang up
		closeWrite(client)
		close(received)
	}()
	host := p.names.nameOf(r.host)
	if _, err := client.reader.Peek(1); err == nil && !p.judge.Stream(host, r.port) {
		return
	}
	if _, err := io.Copy(p.watch(server, host, r.port), client); err == nil {
		closeWrite(server)
		<-received
	}
}

// watched is a connection to a server whose writes are shown to the judge first.
type watched struct {
	io.ReadWriteCloser
	judge   Judge
	address string
	window  []byte
}

func (p *Proxy) watch(server io.ReadWriteCloser, host string, port int) *watched {
	return &watched{ReadWriteCloser: server, judge: p.judge, address: net.JoinHostPort(host, strconv.Itoa(port))}
}

func (w *watched) Write(piece []byte) (int, error) {
	// The end of one piece is shown again with the next, so that a secret cannot hide in a split.
	const overlap = 512
	w.window = append(w.window[max(len(w.window)-overlap, 0):], piece...)
	if !w.judge.Bytes(w.address, w.window) {
		return 0, errors.New("the judge refused the data")
	}
	return w.ReadWriteCloser.Write(piece)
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

// Package proxy is a confined command's only way to the network. It holds no policy:
// it turns connections into requests and streams, and a Judge decides about each.
//
// The sandbox hands it every TCP connection, so programs need no proxy settings. It ends
// TLS with an authority that lives as long as one command and that only that command trusts,
// and it verifies the real server itself.
package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// A Judge decides what leaves. Its methods are called concurrently.
type Judge interface {
	// Request returns nil to let a request go, or the response that the command gets instead.
	Request(request *Request) *Response
	// Stream is asked before the first bytes of a connection that is not HTTP.
	Stream(host string, port int) bool
	// Bytes is asked about what a stream sends, and about a name that is looked up.
	Bytes(host string, data []byte) bool
}

const dialTimeout = 30 * time.Second

// Proxy serves the connections of one command.
type Proxy struct {
	judge     Judge
	dialer    *net.Dialer
	authority *authority
	names     resolver
}

// New returns a proxy that never connects to the closed ports of this machine.
func New(judge Judge, closedPorts []int) (*Proxy, error) {
	authority, err := newAuthority()
	return &Proxy{judge: judge, dialer: newDialer(closedPorts), authority: authority}, err
}

// newDialer checks the address that is really dialled, whatever name led to it.
func newDialer(closedPorts []int) *net.Dialer {
	return &net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err == nil && slices.Contains(closedPorts, int(to.Port())) && isThisMachine(to.Addr()) {
			return syscall.EACCES
		}
		return err
	}}
}

func isThisMachine(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	own, err := net.InterfaceAddrs()
	return err != nil || ip.IsLoopback() || ip.IsUnspecified() || slices.ContainsFunc(own, func(address net.Addr) bool {
		prefix, _ := netip.ParsePrefix(address.String())
		return prefix.Addr() == ip
	})
}

// MayBeThisMachine reports whether a host leads to this machine, or cannot be shown not to.
func MayBeThisMachine(host string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	return err != nil || slices.ContainsFunc(addresses, isThisMachine)
}

// route is where a command's connection is going.
type route struct {
	// host is an IP address, or the name that the command asked a proxy for.
	host string
	port int
	// viaProxy means that the command spoke to a proxy, so the owner's own proxy is used.
	viaProxy bool
	// early is a connection to the server that is open already, or nil.
	early net.Conn
}

func (r route) address() string { return net.JoinHostPort(r.host, strconv.Itoa(r.port)) }

// isWeb spares the common case a connection that may never be allowed.
func (r route) isWeb() bool { return r.port == 80 || r.port == 443 }

// Connect is the sandbox's Connector.
func (p *Proxy) Connect(to netip.AddrPort) (func(net.Conn), error) {
	if to.Port() == 53 {
		return p.serveNames, nil
	}
	r := route{host: to.Addr().Unmap().String(), port: int(to.Port())}
	if err := p.dialEarly(&r); err != nil {
		return nil, err
	}
	return func(client net.Conn) { p.serve(client, r) }, nil
}

// dialEarly lets the command see a closed port as closed, and a server speak first.
func (p *Proxy) dialEarly(r *route) (err error) {
	if !r.isWeb() {
		r.early, err = p.dialer.DialContext(context.Background(), "tcp", r.address())
	}
	return err
}

// peeked is a connection whose first bytes were looked at.
type peeked struct {
	net.Conn
	reader *bufio.Reader
}

func peek(conn net.Conn) peeked { return peeked{conn, bufio.NewReader(conn)} }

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

// start returns the first bytes. If they stop within a method's name, it waits a moment for
// more, so that a request that comes in pieces is not taken for a stream.
func (c peeked) start() []byte {
	const patience = 5 * time.Second
	_ = c.SetReadDeadline(time.Now().Add(patience))
	defer c.SetReadDeadline(time.Time{}) //nolint:errcheck // a broken connection shows in the next read
	for {
		start, _ := c.reader.Peek(c.reader.Buffered())
		if !beginsMethod(start) {
			return start
		}
		if more, err := c.reader.Peek(len(start) + 1); err != nil {
			return more
		}
	}
}

// encryptedStreams are the ports of protocols other than HTTP that begin with TLS.
var encryptedStreams = []int{465, 636, 853, 993, 995, 5671, 6697, 8883}

// serve tells the protocol by who speaks first, and how.
func (p *Proxy) serve(conn net.Conn, r route) {
	client := peek(conn)
	clientReady := client.waitForBytes()
	if r.early != nil {
		server := peek(r.early)
		r.early = server
		serverReady := server.waitForBytes()
		select {
		case <-serverReady:
			client.stopWaiting(clientReady)
			p.relay(client, r)
			return
		case <-clientReady:
			server.stopWaiting(serverReady)
		}
	}
	<-clientReady
	start := client.start()
	const tlsHandshake = 0x16
	switch {
	case len(start) > 0 && start[0] == tlsHandshake && !slices.Contains(encryptedStreams, r.port):
		p.serveHTTP(tls.Server(client, p.authority.serverConfig(r.host)), r)
	case looksLikeHTTP(start):
		p.serveHTTP(client, r)
	default:
		p.relay(client, r)
	}
}

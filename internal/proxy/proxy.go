// Package proxy is a confined command's only way to the network. It holds no policy:
// it turns connections into requests, mails and streams, and a Judge decides about each.
//
// The sandbox hands it every TCP connection, so programs need no proxy settings. It ends
// TLS with an authority that lives as long as one command and that only that command trusts,
// and it verifies the real server itself.
package proxy

import (
	"context"
	"net"
	"net/netip"
	"strconv"
	"sync"
)

// A Judge decides what leaves. Its methods are called concurrently. A server is a host with its port.
type Judge interface {
	// Reach is asked before an address is dialled, with the names that are known to lead to it.
	Reach(to netip.AddrPort, names []string) bool
	// Request is asked before any part of an HTTP request is sent.
	Request(request *Request) Verdict
	// Mail is asked before a mail server learns of a mail.
	Mail(mail *Mail) Verdict
	// Login is asked before a mail server gets credentials. It returns the keys to put in.
	Login(login Login) (keys []Key, allowed bool)
	// Mailbox is asked about each IMAP command but a login.
	Mailbox(command MailboxCommand) bool
	// Stream is asked before the first bytes of a connection that is none of these.
	Stream(host string, port int) bool
	// Bytes is asked about what a stream sends, and about a name that is looked up.
	Bytes(server string, data []byte) bool
	// Trouble is told why a connection failed, where the command may not say.
	Trouble(note string)
}

// Verdict is a judge's answer about a request or a mail. The zero value lets it go as it is.
type Verdict struct {
	// Instead is what the command gets if nothing is to be sent.
	Instead *Response
	// Whole asks to see an open request again when its body has ended.
	Whole bool
	// Keys are put in the place of their placeholders.
	Keys []Key
	// Answered gets the server's answer before the command has all of it. Its body is there only if it is text.
	Answered func(*Response)
}

// Response is an HTTP response or an SMTP reply. It is stored in holds, so its JSON names are part of the ledger's format.
type Response struct {
	Status int                 `json:"status"`
	Header map[string][]string `json:"header"`
	Body   []byte              `json:"body"`
}

// Proxy serves the connections of one command.
type Proxy struct {
	judge  Judge
	uplink *Uplink
	preparation
	names resolver
	// admitted holds the servers that the command has named to a proxy, and may reach.
	admitted sync.Map
}

// New returns a proxy for one command.
func New(judge Judge, network Network) (*Proxy, error) {
	p := &Proxy{judge: judge}
	p.uplink = NewUplink(network, func(to netip.AddrPort) bool { return judge.Reach(to, p.names.all(to.Addr().String())) })
	p.preparation = takePreparation()
	return p, p.err
}

// route is where a command's connection is going.
type route struct {
	// host is an IP address, or the name that the command asked a proxy for.
	host string
	port int
	// viaProxy means that the command spoke to a proxy, so the owner's own proxy is used.
	viaProxy bool
	// toProxy means that host is the owner's proxy itself.
	toProxy bool
	// encrypted means that the command's TLS ends here, and name is then the server's name in it.
	encrypted bool
	name      string
	// early is a connection to the server that is open already, or nil.
	early net.Conn
}

func (r route) address() string { return joinPort(r.host, r.port) }

func joinPort(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

// isWeb spares the common case a connection that may never be allowed.
func (r route) isWeb() bool { return r.port == 80 || r.port == 443 }

// Connect is the sandbox's Connector.
func (p *Proxy) Connect(to netip.AddrPort) (func(net.Conn), error) {
	if to.Port() == 53 {
		return p.serveNames, nil
	}
	r := route{host: to.Addr().Unmap().String(), port: int(to.Port())}
	var err error
	switch {
	case p.uplink.isOwnersProxy(to):
		r.toProxy = true // the command is about to say where it really wants to go
	case r.isWeb():
		err = p.uplink.check(to)
	default:
		// The command sees a closed port as closed, and a server can speak first.
		r.early, err = p.uplink.dial(context.Background(), r.address(), false)
	}
	if err != nil {
		return nil, err
	}
	return func(client net.Conn) { p.serve(client, r) }, nil
}

package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	socks "golang.org/x/net/proxy"
)

const (
	dialTimeout   = 30 * time.Second
	lookUpTimeout = 2 * time.Second
)

// The reasons why an address is not dialled. A command sees both as "permission denied".
var (
	ErrClosed  = fmt.Errorf("the port controls the agent's host: %w", syscall.EACCES)
	ErrRefused = fmt.Errorf("the address needs the owner's approval: %w", syscall.EACCES)
)

// Uplink is the way from this machine to servers.
type Uplink struct {
	Network
	mayReach func(netip.AddrPort) bool
	// direct checks the address that is really dialled, whatever name led to it. The owner's proxy needs no check.
	direct, toProxy *net.Dialer
	roots           func() *x509.CertPool
}

// NewUplink returns an uplink that dials only the addresses that mayReach accepts.
func NewUplink(network Network, mayReach func(netip.AddrPort) bool) *Uplink {
	u := &Uplink{Network: network, mayReach: mayReach, toProxy: &net.Dialer{Timeout: dialTimeout}, roots: sync.OnceValue(network.loadRoots)}
	u.direct = &net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return u.check(to)
	}}
	return u
}

func (u *Uplink) check(to netip.AddrPort) error {
	to = netip.AddrPortFrom(to.Addr().Unmap().WithZone(""), to.Port())
	if slices.Contains(u.Closed, int(to.Port())) && IsThisMachine(to.Addr()) {
		return ErrClosed
	}
	if !u.mayReach(to) {
		return ErrRefused
	}
	return nil
}

// IsThisMachine reports whether an address is one of this machine's, or cannot be shown not to be.
func IsThisMachine(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	own, err := net.InterfaceAddrs()
	return err != nil || ip.IsLoopback() || ip.IsUnspecified() || slices.ContainsFunc(own, func(address net.Addr) bool {
		prefix, _ := netip.ParsePrefix(address.String())
		return prefix.Addr() == ip
	})
}

// MayBeThisMachine reports whether a host leads to this machine, or cannot be shown not to.
func MayBeThisMachine(host string) bool {
	addresses := Resolve(host)
	return len(addresses) == 0 || slices.ContainsFunc(addresses, IsThisMachine)
}

// Resolve returns a host's addresses, or none if that fails or takes long.
func Resolve(host string) []netip.Addr {
	ctx, cancel := context.WithTimeout(context.Background(), lookUpTimeout)
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	return addresses
}

func (u *Uplink) isOwnersProxy(to netip.AddrPort) bool {
	return slices.ContainsFunc([]string{"https", "http"}, func(scheme string) bool {
		through, _ := u.proxyOf(scheme)
		return through != nil && portOf(through) == int(to.Port()) && slices.Contains(Resolve(through.Hostname()), to.Addr().Unmap())
	})
}

// dial opens a stream to a server, through the owner's proxy if the command spoke to a proxy and there is one.
func (u *Uplink) dial(ctx context.Context, server string, viaProxy bool) (net.Conn, error) {
	if !viaProxy {
		return u.direct.DialContext(ctx, "tcp", server)
	}
	through, err := u.proxyFor(&url.URL{Scheme: "https", Host: server})
	switch {
	case err != nil:
		return nil, err
	case through == nil:
		return u.direct.DialContext(ctx, "tcp", server)
	case strings.HasPrefix(through.Scheme, "socks5"):
		dialer, err := socks.FromURL(through, u.toProxy)
		if err != nil {
			return nil, err
		}
		return dialer.Dial("tcp", server)
	}
	conn, err := u.toProxy.DialContext(ctx, "tcp", joinPort(through.Hostname(), portOf(through)))
	if err == nil && through.Scheme == "https" {
		conn, err = u.secure(conn, through.Hostname())
	}
	if err != nil {
		return nil, err
	}
	return askForTunnel(conn, server, through.User)
}

func askForTunnel(conn net.Conn, server string, user *url.Userinfo) (net.Conn, error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: server}, Host: server, Header: http.Header{}}
	if password, _ := user.Password(); user != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	reader := bufio.NewReader(conn)
	err := errors.Join(conn.SetDeadline(time.Now().Add(dialTimeout)), request.Write(conn))
	if err == nil {
		var response *http.Response
		//nolint:bodyclose // the body is the tunnel
		if response, err = http.ReadResponse(reader, request); err == nil {
			err = tunnelError(response)
		}
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return peeked{conn, reader}, conn.SetDeadline(time.Time{})
}

func tunnelError(response *http.Response) error {
	switch {
	case response.StatusCode/100 == 2:
		return nil
	case response.StatusCode == http.StatusProxyAuthRequired:
		return ErrProxyLogin
	}
	reason, _ := io.ReadAll(io.LimitReader(response.Body, min(max(response.ContentLength, 0), 500))) // the status may have to do
	return fmt.Errorf("the owner's proxy answered %d %q", response.StatusCode, reason)
}

// secure begins TLS with a server and verifies it. It closes the connection if that fails.
func (u *Uplink) secure(conn net.Conn, name string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	secured := tls.Client(conn, &tls.Config{ServerName: name, RootCAs: u.roots()})
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return secured, nil
}

func isUntrusted(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted
}

// explain words a failure to reach a server.
func explain(host string, err error) string {
	if isUntrusted(err) {
		return fmt.Sprintf("Cikada does not trust the certificate of %q (%v), so nothing was sent. "+
			"If the server is genuine, the owner can name its authority in SSL_CERT_FILE, in the environment of the agent's host.", host, err)
	}
	return fmt.Sprintf("Cikada could not reach %q: %v.", host, err)
}

func portOf(address *url.URL) int {
	port, err := strconv.Atoi(address.Port())
	switch {
	case err == nil:
		return port
	case address.Scheme == "https":
		return 443
	case strings.HasPrefix(address.Scheme, "socks"):
		return 1080
	}
	return 80
}

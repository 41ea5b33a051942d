package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"testing"

	"cikada/internal/proxy/proxytest"
)

// ownersProxy wants a password, and takes every tunnel to one loopback server.
func ownersProxy(t *testing.T, to netip.AddrPort) *proxytest.Server {
	return proxytest.Listen(t, false, func(s *proxytest.Server, conn net.Conn) {
		request, err := http.ReadRequest(bufio.NewReader(conn))
		switch {
		case err != nil:
		case request.Header.Get("Proxy-Authorization") != basic("me:secret"):
			fmt.Fprint(conn, "HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
		case request.Method != http.MethodConnect:
			s.Hear(request.Method + " " + request.RequestURI)
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 7\r\n\r\nproxied")
		default:
			s.Hear("CONNECT " + request.Host)
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
			splice(conn, to)
		}
	})
}

func splice(conn net.Conn, to netip.AddrPort) {
	if server, err := net.Dial("tcp", to.String()); err == nil {
		defer server.Close()
		go func() {
			_, _ = io.Copy(server, conn)
			server.Close()
		}()
		_, _ = io.Copy(conn, server)
	}
}

// behind gives the scene an owner's proxy, and returns a command's transport that knows of it.
func (s *scene) behind(through *proxytest.Server, prefix string) *http.Transport {
	s.use(NetworkOf([]string{"ALL_PROXY=" + prefix + through.Address.String(), "REQUESTS_CA_BUNDLE=" + proxytest.TrustFile(s.t)}))
	transport := s.transport()
	transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: through.Address.String()})
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return s.connect(through.Address), nil }
	return transport
}

func TestTheOwnersProxyCarriesRequestsAndReplays(t *testing.T) {
	s := newScene(t, encrypted)
	through := ownersProxy(t, s.address())
	transport := s.behind(through, "http://me:secret@")
	s.equal(s.post(transport, "http://127.0.0.1:1/a", "", nil), "HTTP/1.1 200 proxied")
	s.equal(through.Heard(), "POST http://127.0.0.1:1/a")
	s.equal(s.post(transport, s.server.URL+"/held", "", nil), "HTTP/1.1 403 held")
	s.equal(s.post(transport, s.server.URL+"/b", "", nil), "HTTP/1.1 200 ok")
	tunnels, held := strings.Count(through.Heard(), "CONNECT"), seen(s, &s.requests)[1]
	response, err := s.uplink.Send(held, nil)
	s.must(err)
	s.equal([]any{response.Status, strings.Count(through.Heard(), "CONNECT")}, []any{200, tunnels + 1})

	s.behind(through, "http://me:revoked@")
	if _, err := s.uplink.Send(held, nil); !errors.Is(err, ErrProxyLogin) || !errors.Is(err, ErrNotSent) {
		t.Errorf("got %v, want a refused login", err)
	}
}

// socksProxy takes any IPv4 request without a login to one loopback server.
func socksProxy(t *testing.T, to netip.AddrPort) *proxytest.Server {
	return proxytest.Listen(t, false, func(s *proxytest.Server, conn net.Conn) {
		_, _ = io.CopyN(io.Discard, conn, 3)
		fmt.Fprint(conn, "\x05\x00")
		_, _ = io.CopyN(io.Discard, conn, 10)
		s.Hear("CONNECT " + to.String())
		fmt.Fprint(conn, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
		splice(conn, to)
	})
}

func TestTheOwnersProxyCarriesStreams(t *testing.T) {
	for prefix, start := range map[string]func(*testing.T, netip.AddrPort) *proxytest.Server{"http://me:secret@": ownersProxy, "socks5://": socksProxy} {
		s := newScene(t, echoing("SSH-2.0\r\n"))
		through := start(t, s.address())
		s.behind(through, prefix)
		conn := s.connect(through.Address)
		s.say(conn, fmt.Sprintf("CONNECT %[1]s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", s.address()))
		s.hear(conn, "HTTP/1.1 200 Connection established\r\n\r\nSSH-2.0\r\n")
		s.say(conn, "hello\n")
		s.hear(conn, "hello\n")
		s.equal(through.Heard(), "CONNECT "+s.address().String())
		s.want("stream 127.0.0.1:PORT")
		conn.Close()
	}
}

func TestWhichProxyAServerHas(t *testing.T) {
	s := newScene(t, plain)
	network := NetworkOf([]string{"http_proxy=a.example.com:3128", "HTTPS_PROXY=http://b.example.com", "NO_PROXY=.example.org"})
	for address, want := range map[string]string{"http://example.com": "http://a.example.com:3128", "https://example.com": "http://b.example.com",
		"https://www.example.org": "<nil>", "http://localhost": "<nil>"} {
		to, _ := url.Parse(address)
		through, err := network.proxyFor(to)
		s.must(err)
		s.equal(through, want)
	}
}

func TestAnAddressIsJudgedBeforeAnyoneDialsIt(t *testing.T) {
	s := newScene(t, plain)
	through := ownersProxy(t, s.address())
	transport := s.behind(through, "http://me:secret@")
	s.uplink.Closed = []int{int(s.address().Port())}
	for _, port := range []uint16{80, 8080} {
		if _, err := s.Connect(netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), port)); !errors.Is(err, ErrRefused) {
			t.Errorf("port %d: got %v", port, err)
		}
	}
	for _, address := range []string{"http://127.0.0.2/", s.server.URL} {
		s.contains(s.post(transport, address, "", nil), " 403 ")
	}
	s.equal(through.Heard(), "")
}

func TestAPinnedHostIsTunnelled(t *testing.T) {
	s := newScene(t, encrypted)
	pinning := s.transport()
	pinning.TLSClientConfig = s.server.Client().Transport.(*http.Transport).TLSClientConfig
	serve, err := s.Connect(s.address())
	s.must(err)
	served := make(chan struct{})
	conn, err := proxytest.Connect(t, func(netip.AddrPort) (func(net.Conn), error) {
		return func(conn net.Conn) { serve(conn); close(served) }, nil
	}, s.address())
	s.must(err)
	if tls.Client(conn, &tls.Config{RootCAs: pinning.TLSClientConfig.RootCAs, ServerName: "127.0.0.1"}).Handshake() == nil {
		t.Error("the client accepted the proxy's certificate")
	}
	<-served
	s.contains(seen(s, &s.troubles), "[proxy] pinned")

	s.use(Network{Pinned: []string{"127.0.0.1"}})
	s.equal(s.post(pinning, s.server.URL+"/held", "", nil), "HTTP/1.1 200 ok")
	s.want("served POST /held body")
}

func TestOtherProtocolsUnderTLSAreStreams(t *testing.T) {
	s := newScene(t, plain)
	server := proxytest.Listen(t, true, func(_ *proxytest.Server, conn net.Conn) { _, _ = io.Copy(conn, conn) })
	// One that names itself is passed on unopened, so the client sees the real certificate.
	for _, config := range []*tls.Config{s.trust(), {RootCAs: s.uplink.roots(), ServerName: "127.0.0.1", NextProtos: []string{"mqtt"}}} {
		conn := tls.Client(s.connect(server.Address), config)
		s.say(conn, "PING\r\n")
		s.hear(conn, "PING\r\n")
	}
	s.want("stream "+server.Address.String(), "stream "+server.Address.String())
}

func TestACommandKeepsTheOwnersCertificates(t *testing.T) {
	s := newScene(t, plain)
	owners := proxytest.TrustFile(t)
	certificate, err := os.ReadFile(owners)
	s.must(err)
	environ := []string{nodeTrust + "=" + owners, "all_proxy=socks5h://127.0.0.1:1080"}
	s.use(NetworkOf(environ))
	variables, remove, err := s.Variables(environ)
	s.must(err)
	defer remove()
	for _, name := range []string{"SSL_CERT_FILE", nodeTrust} {
		bundle, err := os.ReadFile(valueIn(variables, name))
		s.must(err)
		s.contains(string(bundle), string(s.Certificate())+string(certificate))
	}
	s.equal(valueIn(variables, "all_proxy"), "http://127.0.0.1:1080")
}

package proxy

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/netutil"
)

var plain, encrypted = (*httptest.Server).Start, (*httptest.Server).StartTLS

func TestEachRequestIsJudgedBeforeItIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		start           func(*httptest.Server)
		http2, viaProxy bool
	}{
		"plain": {plain, false, false}, "TLS": {encrypted, false, false}, "HTTP/2": {encrypted, true, false},
		"absolute URL": {plain, false, true}, "CONNECT": {encrypted, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, c.start)
			transport, protocol := s.transport(), "HTTP/1.1"
			if transport.ForceAttemptHTTP2 = c.http2; c.http2 {
				protocol = "HTTP/2.0"
			}
			if c.viaProxy {
				transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: s.address().String()})
			}
			for _, step := range [][2]string{{"/a%2Fb?c=1;d", " 200 ok"}, {"/held", " 403 held"}} {
				if got := s.post(transport, s.server.URL+step[0], "", nil); got != protocol+step[1] {
					t.Errorf("%s: got %q", step[0], got)
				}
			}
			judged := "judged POST " + strings.Split(s.server.URL, ":")[0] + "://127.0.0.1:PORT"
			s.want(judged+"/a%2Fb?c=1;d body", "served POST /a%2Fb?c=1;d body", judged+"/held body")
		})
	}
}

func TestAHostHeaderCountsOnlyIfItLeadsToTheAddress(t *testing.T) {
	for claimed, judged := range map[string]string{"LocalHost": "localhost", "localhost.": "localhost", "127.0.0.2": "127.0.0.1"} {
		s := newScene(t, plain)
		s.post(s.transport(), s.server.URL+"/", claimed, nil)
		s.want("judged POST http://"+judged+":PORT/ body", "served POST / body")
	}
}

func TestTheRealServerIsVerified(t *testing.T) {
	s := newScene(t, encrypted)
	got := s.post(s.transport(), strings.Replace(s.server.URL, "127.0.0.1", "localhost", 1), "", nil)
	if !strings.Contains(got, " 502 ") || !strings.Contains(got, "certificate") {
		t.Errorf("got %q, want a refused certificate", got)
	}
	s.want("judged POST https://localhost:PORT/ body")
}

func TestTheServerGetsTheHeadersThatWereJudged(t *testing.T) {
	s := newScene(t, plain)
	got := s.post(s.transport(), s.server.URL+"/headers", "localhost", http.Header{"User-Agent": nil, "X-Forwarded-For": {"a"},
		"Authorization": {"b"}, "Proxy-Authorization": {"c"}, "Connection": {"X-Hop"}, "X-Hop": {"d"}})
	if want := "HTTP/1.1 200 localhost map[Authorization:[b] Content-Length:[4] X-Forwarded-For:[a]]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if judged := s.requests[0].Header; judged.Get("X-Hop") != "" || judged.Get("Authorization") != "b" {
		t.Errorf("the judge saw %v", judged)
	}
}

func TestARequestInPiecesIsStillARequest(t *testing.T) {
	s := newScene(t, plain)
	serve, err := s.Connect(s.address())
	s.must(err)
	conn, handed := net.Pipe() // each write arrives by itself
	defer conn.Close()
	go serve(handed)
	s.say(conn, "P", "OS", "T", " /held HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
	s.hear(conn, "HTTP/1.1 403")
	s.want("judged POST http://127.0.0.1:PORT/held ")
}

func TestAServerThatTakesOneConnectionAtATime(t *testing.T) {
	s := newScene(t, func(server *httptest.Server) {
		server.Listener = netutil.LimitListener(server.Listener, 1)
		server.Start()
	})
	conn := s.connect(s.address())
	s.say(conn, "GET "+s.server.URL+"/ HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
	s.hear(conn, "HTTP/1.1 200")
}

func TestATunnelNeedsAnAddress(t *testing.T) {
	for _, address := range []string{"localhost", "localhost:99999", "canary.localhost:443"} {
		s := newScene(t, plain)
		conn := s.connect(s.address())
		s.say(conn, "CONNECT "+address+" HTTP/1.1\r\nHost: "+address+"\r\n\r\n")
		s.hear(conn, "HTTP/1.1 403")
	}
}

func TestClosedPorts(t *testing.T) {
	s := newScene(t, plain)
	closed := []int{int(s.address().Port())}
	s.Proxy, _ = New(s, Network{Closed: closed})
	for _, ip := range []string{"127.0.0.1", "::ffff:127.0.0.1"} {
		if _, err := s.Connect(netip.AddrPortFrom(netip.MustParseAddr(ip), s.address().Port())); !errors.Is(err, syscall.EACCES) {
			t.Errorf("%s: got %v, want EACCES", ip, err)
		}
	}
	if _, err := s.uplink.Send(&Request{Method: "GET", URL: s.server.URL}, nil); !errors.Is(err, syscall.EACCES) {
		t.Errorf("got %v, want EACCES", err)
	}
	s.want()
	if !MayBeThisMachine("localhost") || MayBeThisMachine("203.0.113.1") {
		t.Error("this machine is not told from others")
	}
}

func TestSendIsExactAndFollowsNoRedirect(t *testing.T) {
	s := newScene(t, encrypted)
	response, err := s.uplink.Send(&Request{Method: "PUT", URL: s.server.URL + "/headers", Host: "example.com", Header: http.Header{"A": {"b"}}, Body: []byte("body")}, nil)
	s.must(err)
	if want := "example.com map[A:[b] Content-Length:[4]]"; string(response.Body) != want {
		t.Errorf("got %q, want %q", response.Body, want)
	}
	response, err = s.uplink.Send(&Request{Method: "POST", URL: s.server.URL + "/redirect"}, nil)
	s.must(err)
	if response.Status != http.StatusFound {
		t.Errorf("got status %d", response.Status)
	}
	s.want("served PUT /headers body", "served POST /redirect ")
}

func TestAnUpgradedConnectionIsAStream(t *testing.T) {
	for refused, status := range map[bool]int{false: http.StatusSwitchingProtocols, true: http.StatusForbidden} {
		s := newScene(t, plain)
		s.noStreams = refused
		conn := s.connect(s.address())
		s.say(conn, "GET /echo HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		s.must(err)
		response.Body.Close()
		if response.StatusCode != status {
			t.Fatalf("got status %d, want %d", response.StatusCode, status)
		}
		if !refused {
			s.say(conn, "can")
			s.hear(conn, "can")
			s.say(conn, "ary")
			s.hearEnd(conn)
		}
	}
}

// echoing makes a server that greets and echoes in place of speaking HTTP.
func echoing(greeting string) func(*httptest.Server) {
	return func(server *httptest.Server) {
		server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
			if state == http.StateNew {
				fmt.Fprint(conn, greeting)
				_, _ = io.Copy(conn, conn)
			}
		}
		server.Start()
	}
}

func TestStreams(t *testing.T) {
	for _, greeting := range []string{"", "SSH-2.0-hello\r\n"} {
		for _, refused := range []bool{false, true} {
			s := newScene(t, echoing(greeting))
			s.noStreams = refused
			conn := s.connect(s.address())
			s.hear(conn, greeting)
			s.want()
			s.say(conn, "GET key\r\ncan")
			if !refused {
				s.hear(conn, "GET key\r\ncan")
				s.say(conn, "ary")
			}
			s.hearEnd(conn)
			s.want("stream 127.0.0.1:PORT")
		}
	}
}

func TestNames(t *testing.T) {
	s := newScene(t, plain)
	conn := s.connect(netip.MustParseAddrPort("127.0.0.1:53")) // the proxy answers this itself, and dials nothing
	for _, c := range []struct {
		name string
		kind dnsmessage.Type
		code dnsmessage.RCode
	}{
		{"localhost.", dnsmessage.TypeA, dnsmessage.RCodeSuccess},
		{"canary.localhost.", dnsmessage.TypeA, dnsmessage.RCodeNameError},
		{"localhost.", dnsmessage.TypeTXT, dnsmessage.RCodeNotImplemented},
	} {
		message := dnsmessage.Message{Header: dnsmessage.Header{ID: 7}, Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(c.name), Type: c.kind, Class: dnsmessage.ClassINET}}}
		packet, _ := message.Pack()
		s.say(conn, string(binary.BigEndian.AppendUint16(nil, uint16(len(packet)))), string(packet))
		reply := make([]byte, 512)
		n, err := conn.Read(reply)
		s.must(err)
		s.must(message.Unpack(reply[2:n]))
		if message.ID != 7 || message.RCode != c.code || (len(message.Answers) > 0) != (c.code == dnsmessage.RCodeSuccess) {
			t.Errorf("%+v: got %v", c, message.GoString())
		}
	}
	if got := s.names.nameOf("127.0.0.1"); got != "localhost" {
		t.Errorf("the address is known as %q", got)
	}
}

func TestNameRepliesFollowTheirQueries(t *testing.T) {
	ask := func(kind dnsmessage.Type, class dnsmessage.Class) []dnsmessage.Question {
		return []dnsmessage.Question{{Name: dnsmessage.MustNewName("LocalHost."), Type: kind, Class: class}}
	}
	edns := func(version uint32) dnsmessage.Resource {
		return dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: dnsmessage.MustNewName("."), Class: 1232, TTL: version << 16}, Body: &dnsmessage.OPTResource{}}
	}
	address := ask(dnsmessage.TypeA, dnsmessage.ClassINET)
	type message = dnsmessage.Message
	for name, c := range map[string]struct {
		query message
		// want is the code, whether there are answers, and the number of OPT records.
		want string
	}{
		"recursive":      {message{Header: dnsmessage.Header{RecursionDesired: true}, Questions: address}, "0 true 0"},
		"not recursive":  {message{Questions: address}, "0 true 0"},
		"EDNS":           {message{Questions: address, Additionals: []dnsmessage.Resource{edns(0)}}, "0 true 1"},
		"a later EDNS":   {message{Questions: address, Additionals: []dnsmessage.Resource{edns(1)}}, "16 false 1"},
		"EDNS twice":     {message{Questions: address, Additionals: []dnsmessage.Resource{edns(0), edns(0)}}, "1 false 1"},
		"no question":    {message{}, "1 false 0"},
		"another opcode": {message{Header: dnsmessage.Header{OpCode: 2}, Questions: address}, "4 false 0"},
		"another class":  {message{Questions: ask(dnsmessage.TypeA, dnsmessage.ClassCHAOS)}, "4 false 0"},
		"HTTPS":          {message{Questions: ask(dnsmessage.TypeHTTPS, dnsmessage.ClassINET)}, "0 false 0"},
		"SVCB":           {message{Questions: ask(dnsmessage.TypeSVCB, dnsmessage.ClassINET)}, "0 false 0"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, plain)
			conn := s.connect(netip.MustParseAddrPort("127.0.0.1:53")) // the proxy answers this itself, and dials nothing
			packet, err := c.query.Pack()
			s.must(err)
			s.say(conn, string(binary.BigEndian.AppendUint16(nil, uint16(len(packet)))), string(packet))
			packet = make([]byte, 512)
			n, err := conn.Read(packet)
			s.must(err)
			var reply message
			s.must(reply.Unpack(packet[2:n]))
			code := reply.RCode
			for _, option := range reply.Additionals {
				code = option.Header.ExtendedRCode(code)
			}
			s.equal(fmt.Sprint(int(code), len(reply.Answers) > 0, len(reply.Additionals)), c.want)
			s.equal(fmt.Sprint(reply.OpCode, reply.RecursionDesired, reply.Questions), fmt.Sprint(c.query.OpCode, c.query.RecursionDesired, c.query.Questions))
		})
	}
}

func TestAnEscapedSlashStaysEscaped(t *testing.T) {
	s := newScene(t, plain)
	conn := s.connect(s.address())
	s.say(conn, "GET /a%2Fb|c?d=e;f|g HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
	s.hear(conn, "HTTP/1.1 200")
	s.want("judged GET http://127.0.0.1:PORT/a%2Fb%7Cc?d=e;f|g ", "served GET /a%2Fb%7Cc?d=e;f|g ")
}

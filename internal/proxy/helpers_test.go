package proxy

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"cikada/internal/proxy/proxytest"
)

// scene is a proxy before a loopback server. As the judge, it holds the path /held and mail
// to held@example.com, and refuses the word canary, the IMAP command DELETE and the address 127.0.0.2.
type scene struct {
	*Proxy
	t         *testing.T
	server    *httptest.Server
	noStreams bool
	keys      []Key
	// whole refuses to judge an open request, and closes opened if there is one.
	opened chan struct{}
	whole  bool

	mutex    sync.Mutex
	events   []string
	requests []*Request
	mails    []*Mail
	troubles string
}

func newScene(t *testing.T, start func(*httptest.Server)) *scene {
	s := &scene{t: t}
	s.server = httptest.NewUnstartedServer(s)
	s.server.Config.ErrorLog = quiet
	start(s.server)
	t.Cleanup(s.server.Close)
	s.use(Network{Trust: []string{proxytest.TrustFile(t)}})
	return s
}

func (s *scene) use(network Network) {
	var err error
	s.Proxy, err = New(s, network)
	s.must(err)
}

func (s *scene) equal(got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Errorf("got %q, want %q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (s *scene) contains(text, part string) {
	s.t.Helper()
	if !strings.Contains(text, part) {
		s.t.Errorf("%q is missing from %q", part, text)
	}
}

// trust is the TLS of a command, which trusts the proxy alone.
func (s *scene) trust() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(s.Certificate())
	return &tls.Config{RootCAs: roots, ServerName: "127.0.0.1"}
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) address() netip.AddrPort { return s.server.Listener.Addr().(*net.TCPAddr).AddrPort() }

func (s *scene) note(format string, args ...any) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.events = append(s.events, strings.ReplaceAll(fmt.Sprintf(format, args...), fmt.Sprint(":", s.address().Port()), ":PORT"))
}

func (s *scene) want(events ...string) {
	s.t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if got, want := strings.Join(s.events, "|"), strings.Join(events, "|"); got != want {
		s.t.Errorf("got %q, want %q", got, want)
	}
}

func (s *scene) Reach(to netip.AddrPort, _ []string) bool { return to.Addr().String() != "127.0.0.2" }

func (s *scene) Request(request *Request) Verdict {
	if request.Open && s.whole {
		if s.opened != nil {
			close(s.opened)
		}
		return Verdict{Whole: true}
	}
	s.note("judged %s %s %s", request.Method, request.URL, request.Body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.requests = append(s.requests, request); strings.HasSuffix(request.URL, "/held") {
		return Verdict{Instead: &Response{Status: http.StatusForbidden, Body: []byte("held")}}
	}
	return Verdict{Keys: s.keys}
}

func (s *scene) Mail(mail *Mail) Verdict {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.mails = append(s.mails, mail); slices.Contains(mail.To, "held@example.com") {
		return Verdict{Instead: smtpReply(550, "held")}
	}
	return Verdict{Keys: s.keys}
}

func (s *scene) Login(login Login) ([]Key, bool) { return s.keys, s.Bytes("", login.Text) }

func (s *scene) Mailbox(command MailboxCommand) bool {
	s.note("%s copied=%s marked=%t", command.Verb, command.Copied, command.Marked)
	return command.Verb != "DELETE" && s.Bytes("", []byte(command.Arguments))
}

func (s *scene) Trouble(note string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.troubles += note
}

// seen returns a value that the proxy's goroutines write.
func seen[T any](s *scene, value *T) T {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return *value
}

func (s *scene) Stream(host string, port int) bool {
	s.note("stream %s:%d", host, port)
	return !s.noStreams
}

func (s *scene) Bytes(_ string, data []byte) bool { return !bytes.Contains(data, []byte("canary")) }

func (s *scene) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	s.note("served %s %s %s", in.Method, in.RequestURI, body)
	switch in.URL.Path {
	case "/headers":
		fmt.Fprint(w, in.Host, " ", in.Header)
	case "/mirror":
		w.Header().Set("X-Seen", in.Header.Get("Authorization"))
		fmt.Fprintf(w, "%s %s %s", in.Header.Get("Authorization"), in.RequestURI, body)
	case "/redirect":
		http.Redirect(w, in, "/elsewhere", http.StatusFound)
	case "/echo":
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
		_, _ = io.Copy(conn, buffered.Reader)
	default:
		fmt.Fprint(w, "ok")
	}
}

// connect is a command's connection, as the sandbox hands it over.
func (s *scene) connect(to netip.AddrPort) net.Conn {
	command, err := proxytest.Connect(s.t, s.Connect, to)
	s.must(err)
	return command
}

// transport trusts the proxy alone, and reaches the scene's server whatever the URL says.
func (s *scene) transport() *http.Transport {
	return &http.Transport{TLSClientConfig: &tls.Config{RootCAs: s.trust().RootCAs}, DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return s.connect(s.address()), nil }}
}

func (s *scene) post(transport *http.Transport, url, host string, header http.Header) string {
	request, err := http.NewRequest(http.MethodPost, url, io.NopCloser(strings.NewReader("body")))
	s.must(err)
	if request.Host = host; header != nil {
		request.Header = header
	}
	response, err := transport.RoundTrip(request)
	s.must(err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.Proto, " ", response.StatusCode, " ", string(body))
}

func (s *scene) say(conn net.Conn, pieces ...string) {
	for _, piece := range pieces {
		_, err := io.WriteString(conn, piece)
		s.must(err)
	}
}

func (s *scene) hear(conn io.Reader, want string) {
	s.t.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(conn, got); string(got[:n]) != want {
		s.t.Errorf("heard %q (%v), want %q", got[:n], err, want)
	}
}

func (s *scene) hearEnd(conn io.Reader) {
	s.t.Helper()
	if rest, err := io.ReadAll(conn); err != nil || len(rest) > 0 {
		s.t.Errorf("heard %q (%v), want the end", rest, err)
	}
}

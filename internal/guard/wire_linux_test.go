package guard

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/proxy/proxytest"
)

const stripeKey = "sk_test_" + "51CanaryQ7wX3mZp9LkD2vRt8Yb"

// newJudge returns the judge of a command that may do some things, and the command's Stripe key.
func newJudge(t testing.TB, allowed gate.Allowance) (judge *wire, placeholder string) {
	t.Setenv("STRIPE_SECRET_KEY", stripeKey)
	t.Setenv("CURL_CA_BUNDLE", proxytest.TrustFile(t))
	g := newGuard(t, nil)
	var environ []string
	if err := g.update(func(tx *ledger.Tx, s scene) error {
		command := &ticket{By: cik.Actor{Origin: cik.Turn, Session: "s1", Run: "r1"}, Dir: g.UserHome, Allowed: allowed}
		judge, environ = s.newSession(command, g.newJournal(command.store(tx))).newWire(os.Environ())
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	for _, variable := range environ {
		if value, found := strings.CutPrefix(variable, "STRIPE_SECRET_KEY="); found {
			placeholder = value
		}
	}
	return judge, placeholder
}

func TestWhereAKeyIsPutIn(t *testing.T) {
	judge, placeholder := newJudge(t, nil)
	others := proxytest.Listen(t, false, func(*proxytest.Server, net.Conn) {}).Address.String()
	for _, c := range []struct {
		url, host string
		keys      int
	}{
		{"https://api.stripe.com/v1/charges", "api.stripe.com", 1},
		{"http://api.stripe.com/v1/charges", "api.stripe.com", 0},
		{"https://api.stripe.com/v1/charges", "example.com", 0},
		{"http://" + others + "/v1/charges", others, 1},
		{"http://127.0.0.1:1/v1/charges", "127.0.0.1:1", 0},
	} {
		verdict := judge.Request(&proxy.Request{Method: http.MethodGet, URL: c.url, Host: c.host, Header: http.Header{"Authorization": {"Bearer " + placeholder}}})
		if len(verdict.Keys) != c.keys || verdict.Instead != nil {
			t.Errorf("%+v: got %d keys and the answer %v", c, len(verdict.Keys), verdict.Instead)
		}
	}
}

func TestASkillFetchesFromARegistryInAnySpelling(t *testing.T) {
	judge, _ := newJudge(t, nil)
	judge.skills.limits = &skillLimits{}
	for host, isRegistry := range map[string]bool{"pypi.org": true, "PyPI.org": true, "registry.npmjs.org.": true, "pypi.org.example.com": false, "example.com": false} {
		for method, isAllowed := range map[string]bool{http.MethodGet: isRegistry, http.MethodPost: false} {
			if judge.skillMayRequest(&proxy.Request{Method: method}, addressOf(host)) != isAllowed || judge.isRegistry(host) != isRegistry {
				t.Errorf("%s %s: want it allowed: %v", method, host, isAllowed)
			}
		}
	}
}

func TestNamesThatAreLookedUpShareTheBudget(t *testing.T) {
	judge, _ := newJudge(t, nil)
	for n := range 100 {
		if name := fmt.Sprintf("static-%d.eu-central.example.com", n); !judge.Bytes("", []byte(name)) {
			t.Fatalf("%s was refused", name)
		}
	}
	if name := fmt.Sprintf("%x.example.com", "we open a shop in Lisbon soon"); judge.Bytes("", []byte(name)) {
		t.Errorf("%s was allowed", name)
	}
}

func TestAPauseStopsARunOfUploads(t *testing.T) {
	judge, _ := newJudge(t, gate.Allowance{{Kind: cik.Share, Host: "example.com"}})
	held := func(host string) bool {
		return judge.Request(&proxy.Request{Method: http.MethodPost, URL: "https://" + host + "/notes", Header: http.Header{}, Body: []byte("text=hello")}).Instead != nil
	}
	if first, second, elsewhere := held("example.com"), held("example.com"), held("example.org"); first || second || !elsewhere {
		t.Errorf("held: %t, %t, and elsewhere %t", first, second, elsewhere)
	}
	if err := judge.Pause(); err != nil || !held("example.com") {
		t.Errorf("an upload went ahead during a pause (%v)", err)
	}
}

// BenchmarkProxy sends each request directly and through the proxy with its real judge, in turns, on open connections.
func BenchmarkProxy(b *testing.B) {
	answer := `{"data":[` + strings.Repeat(`{"id":"ch_1","amount":500},`, 150) + `{}]}`
	prompt := `{"model":"m","messages":[{"role":"user","content":"` + strings.Repeat("The order for the Lisbon shop arrived. ", 100) + `"}]}`
	for _, c := range []struct {
		name, method, path, body string
		keyed, http2             bool
	}{
		{"download", http.MethodGet, "/files/report.json", "", false, false},
		{"read with a key", http.MethodGet, "/v1/charges?limit=10", "", true, false},
		{"read with a key, HTTP2", http.MethodGet, "/v1/charges?limit=10", "", true, true},
		{"query of 4 KB", http.MethodPost, "/v1/chat/completions", prompt, false, false},
		{"allowed upload", http.MethodPost, "/notes", "text=hello", false, false},
		{"allowed refund", http.MethodPost, "/v1/refunds", "charge=ch_1", true, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, answer)
			}))
			server.EnableHTTP2 = c.http2
			server.StartTLS()
			defer server.Close()
			address := server.Listener.Addr().(*net.TCPAddr).AddrPort()
			judge, placeholder := newJudge(b, gate.Allowance{{Kind: cik.Share, Host: address.String()}, {Kind: cik.Pay, Unbounded: true}})
			way, err := proxy.New(judge, judge.network)
			if err != nil {
				b.Fatal(err)
			}
			roots := x509.NewCertPool()
			roots.AppendCertsFromPEM(way.Certificate())
			proxied := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: c.http2,
				DialContext: func(context.Context, string, string) (net.Conn, error) {
					return proxytest.Connect(b, judge.connector(way), address)
				}}
			timed := func(transport http.RoundTripper) time.Duration {
				request, _ := http.NewRequest(c.method, server.URL+c.path, strings.NewReader(c.body))
				if c.keyed {
					request.Header.Set("Authorization", "Bearer "+placeholder)
				}
				start := time.Now()
				response, err := transport.RoundTrip(request)
				if err != nil {
					b.Fatal(err)
				}
				defer response.Body.Close()
				if body, _ := io.ReadAll(response.Body); string(body) != answer {
					b.Fatalf("got %s", body)
				}
				return time.Since(start)
			}
			var direct, through []time.Duration
			for b.Loop() {
				direct, through = append(direct, timed(server.Client().Transport)), append(through, timed(proxied))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMilliseconds(direct), "ms-direct")
			b.ReportMetric(medianMilliseconds(through), "ms-proxied")
			b.ReportMetric(medianMilliseconds(through)-medianMilliseconds(direct), "ms-added")
		})
	}
}

func medianMilliseconds(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

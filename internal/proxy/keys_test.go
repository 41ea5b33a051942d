package proxy

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
)

var awkwardKey = Key{Placeholder: "standin1", Real: `r/"l&k y`}

func basic(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }

func TestAKeyIsSpelledAsItsPlaceNeeds(t *testing.T) {
	s := newScene(t, plain)
	for _, c := range []struct{ kind, body, want string }{
		{"application/x-www-form-urlencoded", "key=standin1", "key=r%2F%22l%26k+y"},
		{"application/json", `{"key":"standin1"}`, `{"key":"r/\"l\u0026k y"}`},
		{"text/plain", "standin1", awkwardKey.Real},
	} {
		request := &Request{URL: "https://example.com/botstandin1/a%2Fb?key=standin1", Body: []byte(c.body),
			Header: http.Header{"Content-Type": {c.kind}, "X-Key": {"standin1"}, "Authorization": {basic("standin1:")}}}
		keyed, _ := request.withKeys([]Key{awkwardKey})
		s.equal(string(keyed.Body), c.want)
		s.equal(keyed.URL, "https://example.com/botr%2F%22l&k%20y/a%2Fb?key=r%2F%22l%26k+y")
		s.equal(keyed.Header["X-Key"], []string{awkwardKey.Real})
		s.equal(keyed.Header.Get("Authorization"), basic(awkwardKey.Real+":"))
		s.equal(request.Header["X-Key"], "[standin1]")
		s.equal(request.Uses([]Key{{"another1", "unused12"}, awkwardKey}), []Key{awkwardKey})
	}
}

func TestAnEchoedKeyIsTurnedBack(t *testing.T) {
	s := newScene(t, encrypted)
	s.keys = []Key{awkwardKey}
	for _, credential := range []string{"Bearer standin1", basic("me:standin1")} {
		got := s.post(s.transport(), s.server.URL+"/mirror?key=standin1", "", http.Header{"Authorization": {credential}})
		s.equal(got, "HTTP/1.1 200 "+credential+" /mirror?key=standin1 body")
		response, err := s.uplink.Send(seen(s, &s.requests)[len(s.requests)-1], s.keys)
		s.must(err)
		s.equal(response.Header["X-Seen"], []string{credential})
	}
	s.contains(strings.Join(seen(s, &s.events), "|"), "served POST /mirror?key=r%2F%22l%26k+y")
}

func TestAnEchoIsFoundInPiecesAndUnderGzip(t *testing.T) {
	s := newScene(t, plain)
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = io.WriteString(writer, "a realkey1 b real")
	s.must(writer.Close())
	for encoding, body := range map[string]io.Reader{"": strings.NewReader("a realkey1 b real"), "gzip": bytes.NewReader(compressed.Bytes()), "X-Gzip": &compressed} {
		response := &http.Response{Header: http.Header{"Content-Encoding": {encoding}}, ContentLength: -1,
			Body: io.NopCloser(iotest.OneByteReader(body)), Request: httptest.NewRequest(http.MethodGet, "/", nil)}
		s.must(swaps{{"standin1", "realkey1"}}.restore(response))
		got, err := io.ReadAll(response.Body)
		s.must(err)
		s.equal(string(got), "a standin1 b real")
	}
}

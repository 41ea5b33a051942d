package proxy

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestThePortServesOnlyItsCommand(t *testing.T) {
	for _, start := range []func(*httptest.Server){(*httptest.Server).Start, (*httptest.Server).StartTLS} {
		s := newScene(t, start)
		port, err := s.Listen(func() error { return nil })
		s.must(err)
		through, err := url.Parse(valueIn(port.Variables(), "https_proxy"))
		s.must(err)
		transport := &http.Transport{Proxy: http.ProxyURL(through), TLSClientConfig: &tls.Config{RootCAs: s.trust().RootCAs}}
		s.equal(s.post(transport, s.server.URL, "", nil), "HTTP/1.1 200 ok")
		for _, user := range []*url.Userinfo{nil, url.UserPassword("cikada", "guess")} {
			stranger := &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: through.Host, User: user})}
			s.equal(s.post(stranger, "http://"+s.address().String(), "", nil), "HTTP/1.1 407 ")
		}
		s.equal(len(seen(s, &s.requests)), 1)
		s.must(port.Close())
	}
}

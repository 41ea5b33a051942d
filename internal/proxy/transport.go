package proxy

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"sync"
)

// transport carries the requests of one of the command's connections.
type transport struct {
	uplink *Uplink
	// address is dialled for a request that the command sent to no proxy, whatever its URL says. It may be empty.
	address string
	early   chan net.Conn

	mutex sync.Mutex
	ways  map[way]*http.Transport
}

// way is what requests must have in common to share connections.
type way struct{ encrypted, viaProxy, throughOwners bool }

type viaProxyKey struct{}

func (u *Uplink) newTransport(address string, early net.Conn) *transport {
	t := &transport{uplink: u, address: address, early: make(chan net.Conn, 1), ways: map[way]*http.Transport{}}
	if early != nil {
		t.early <- early
	}
	return t
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	w := way{encrypted: request.URL.Scheme == "https", viaProxy: request.Context().Value(viaProxyKey{}) == true}
	if w.viaProxy {
		through, err := t.uplink.proxyFor(request.URL)
		if err != nil {
			return nil, err
		}
		w.throughOwners = through != nil
		w.encrypted = w.encrypted || w.throughOwners && through.Scheme == "https"
	}
	return t.open(w).RoundTrip(request)
}

func (t *transport) open(w way) *http.Transport {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if known := t.ways[w]; known != nil {
		return known
	}
	opened := &http.Transport{DisableCompression: true, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTimeout,
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) { return t.dial(ctx, w, address) }}
	if w.encrypted {
		opened.TLSClientConfig = &tls.Config{RootCAs: t.uplink.roots()}
	}
	if w.throughOwners {
		opened.Proxy = func(request *http.Request) (*url.URL, error) { return t.uplink.proxyFor(request.URL) }
		opened.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
			return tunnelError(response)
		}
	}
	t.ways[w] = opened
	return opened
}

func (t *transport) dial(ctx context.Context, w way, address string) (net.Conn, error) {
	if !w.viaProxy && t.address != "" {
		address = t.address
	}
	if w.throughOwners || address != t.address {
		t.dropEarly() // a server that takes one connection at a time may be waiting on it
	}
	if w.throughOwners {
		return t.uplink.toProxy.DialContext(ctx, "tcp", address)
	}
	select {
	case conn := <-t.early:
		return conn, nil
	default:
		return t.uplink.direct.DialContext(ctx, "tcp", address)
	}
}

func (t *transport) close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, opened := range t.ways {
		opened.CloseIdleConnections()
	}
	t.dropEarly()
}

func (t *transport) dropEarly() {
	select {
	case conn := <-t.early:
		conn.Close()
	default:
	}
}

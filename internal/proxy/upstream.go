package proxy

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"
)

// upstream is the way to the server for one of the command's connections.
type upstream struct {
	*http.Transport
	early chan net.Conn
}

func (p *Proxy) newUpstream(r route) upstream {
	up := upstream{Transport: newTransport(p.dialer), early: make(chan net.Conn, 1)}
	if r.early != nil {
		up.early <- r.early
	}
	up.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if ctx.Value(viaProxyKey{}) == true && address != r.address() {
			up.dropEarly() // a server that takes one connection at a time may be waiting on it
			return p.dialer.DialContext(ctx, network, address)
		}
		select {
		case conn := <-up.early:
			return conn, nil
		default:
			return p.dialer.DialContext(ctx, network, r.address())
		}
	}
	return up
}

func (up upstream) close() {
	up.CloseIdleConnections()
	up.dropEarly()
}

func (up upstream) dropEarly() {
	select {
	case conn := <-up.early:
		conn.Close()
	default:
	}
}

type viaProxyKey struct{}

func newTransport(dialer *net.Dialer) *http.Transport {
	return &http.Transport{
		DialContext: dialer.DialContext, DisableCompression: true, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTimeout,
		Proxy: func(request *http.Request) (*url.URL, error) {
			if request.Context().Value(viaProxyKey{}) != true {
				return nil, nil
			}
			return http.ProxyFromEnvironment(request)
		},
	}
}

// Send sends a stored request once, as it is, and follows no redirect.
func Send(request *Request, closedPorts []int) (*Response, error) {
	const patience, maxResponse = 2 * time.Minute, 4 << 20
	ctx, cancel := context.WithTimeout(context.WithValue(context.Background(), viaProxyKey{}, request.ViaProxy), patience)
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	out.Header, out.Host = http.Header{"User-Agent": nil}, request.Host // or else Go adds its own
	maps.Copy(out.Header, request.Header)
	transport := newTransport(newDialer(closedPorts))
	defer transport.CloseIdleConnections()
	in, err := transport.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer in.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(in.Body, maxResponse)) // the status already says what happened
	return &Response{Status: in.StatusCode, Header: in.Header, Body: body}, nil
}

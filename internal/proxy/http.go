package proxy

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// MaxBody is the largest request body that is read, and so the largest that can be sent.
const MaxBody = 128 << 20

// Request is an HTTP request, whole. It is stored in holds, so its JSON names are part of the ledger's format.
type Request struct {
	Method string `json:"method"`
	// URL has the host that the request really goes to.
	URL string `json:"url"`
	// Host is the command's Host header.
	Host     string      `json:"host"`
	Header   http.Header `json:"header"`
	Body     []byte      `json:"body"`
	ViaProxy bool        `json:"via_proxy,omitempty"`
}

// Response is an HTTP response, whole.
type Response struct {
	Status int         `json:"status"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
}

var quiet = log.New(io.Discard, "", 0)

const methods = " GET HEAD POST PUT PATCH DELETE OPTIONS CONNECT "

func beginsMethod(start []byte) bool {
	return len(start) > 0 && !bytes.Contains(start, []byte(" ")) && strings.Contains(methods, " "+string(start))
}

func looksLikeHTTP(start []byte) bool {
	method, _, _ := bytes.Cut(start, []byte(" "))
	line, _, whole := bytes.Cut(start, []byte("\n"))
	if whole {
		return bytes.Contains(line, []byte(" HTTP/1."))
	}
	return strings.Contains(methods, " "+string(method)+" ") && len(method) > 0
}

// oneConnection is a listener for a connection that exists already.
type oneConnection struct {
	net.Conn
	once sync.Once
}

func (l *oneConnection) Accept() (conn net.Conn, err error) {
	err = net.ErrClosed
	l.once.Do(func() { conn, err = l.Conn, nil })
	return conn, err
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.LocalAddr() }

func (p *Proxy) serveHTTP(client net.Conn, r route) {
	up := p.newUpstream(r)
	_, encrypted := client.(*tls.Conn)
	server := &http.Server{
		ErrorLog: quiet,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
			if in.Method == http.MethodConnect {
				p.tunnel(w, in)
			} else {
				p.forward(w, in, r, encrypted, up)
			}
		}),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed || state == http.StateHijacked {
				up.close()
			}
		},
	}
	_ = server.Serve(&oneConnection{Conn: client}) // returns at once, while the connection goes on being served
}

// tunnel answers for the proxy that the command believes it is talking to.
func (p *Proxy) tunnel(w http.ResponseWriter, in *http.Request) {
	host, portText, err := net.SplitHostPort(in.Host)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	r := route{host: strings.ToLower(host), port: int(port), viaProxy: true}
	if err != nil || portErr != nil || !p.judge.Bytes("", []byte(host)) {
		http.Error(w, "Cikada refused this address.", http.StatusForbidden)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_ = p.dialEarly(&r) // the server may be reachable only through the owner's proxy
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	p.serve(peeked{conn, buffered.Reader}, r)
}

// destination is the URL by which a request is judged and sent. A Host header counts only if
// the name leads to the address that the command connected to.
func (p *Proxy) destination(in *http.Request, r route, encrypted bool) (to url.URL, viaProxy bool) {
	to = *in.URL
	if to.IsAbs() {
		return to, true
	}
	claimed := strings.TrimSuffix((&url.URL{Host: strings.ToLower(in.Host)}).Hostname(), ".")
	if !r.viaProxy && claimed != r.host && p.leadsTo(in.Context(), claimed, r.host) {
		r.host = claimed
	}
	to.Scheme, to.Host = "http", strings.TrimSuffix(r.address(), ":80")
	if encrypted {
		to.Scheme, to.Host = "https", strings.TrimSuffix(r.address(), ":443")
	}
	return to, r.viaProxy
}

func (p *Proxy) forward(w http.ResponseWriter, in *http.Request, r route, encrypted bool, up upstream) {
	body, err := io.ReadAll(http.MaxBytesReader(w, in.Body, MaxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("Cikada cannot check a request of more than %d MiB, so it was not sent. Send it in parts.", MaxBody>>20), http.StatusRequestEntityTooLarge)
		return
	}
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	to, viaProxy := p.destination(in, r, encrypted)
	dropOwnHeaders(in.Header)
	request := &Request{Method: in.Method, URL: to.String(), Host: in.Host, Header: in.Header, Body: body, ViaProxy: viaProxy}
	if instead := p.judge.Request(request); instead != nil {
		for name, values := range instead.Header {
			w.Header()[name] = values
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(instead.Body)))
		w.WriteHeader(instead.Status)
		_, _ = w.Write(instead.Body)
		return
	}
	// An upgraded connection carries whatever the command writes, like any other stream.
	if port := portOf(&to); in.Header.Get("Upgrade") != "" && !p.judge.Stream(to.Hostname(), port) {
		http.Error(w, "Cikada held this connection for the owner.", http.StatusForbidden)
		return
	}
	in.Body, in.ContentLength, in.TransferEncoding, in.Trailer = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil, nil
	(&httputil.ReverseProxy{
		Rewrite: func(out *httputil.ProxyRequest) {
			out.Out.URL = &to
			// ReverseProxy drops these, but here they are the command's own words to its server.
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				out.Out.Header[name] = in.Header[name]
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if server, open := response.Body.(io.ReadWriteCloser); open && response.StatusCode == http.StatusSwitchingProtocols {
				response.Body = p.watch(server, to.Hostname(), portOf(&to))
			}
			return nil
		},
		Transport:     up,
		FlushInterval: -1,
		ErrorLog:      quiet,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, "Cikada could not reach the server: "+err.Error(), http.StatusBadGateway)
		},
	}).ServeHTTP(w, in.WithContext(context.WithValue(in.Context(), viaProxyKey{}, viaProxy)))
}

// dropOwnHeaders removes what is meant for a proxy, so that the judge sees what the server will.
func dropOwnHeaders(header http.Header) {
	for name := range strings.SplitSeq(strings.Join(header["Connection"], ","), ",") {
		if name = strings.TrimSpace(name); !strings.EqualFold(name, "Upgrade") {
			header.Del(name)
		}
	}
	header.Del("Expect")
	header.Del("Proxy-Authorization")
}

func portOf(address *url.URL) int {
	if port, err := strconv.Atoi(address.Port()); err == nil {
		return port
	}
	if address.Scheme == "https" {
		return 443
	}
	return 80
}

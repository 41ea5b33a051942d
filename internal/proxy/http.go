package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// Request is an HTTP request. It is stored in holds, so its JSON names are part of the ledger's format.
type Request struct {
	Method string `json:"method"`
	// URL has the host that the request really goes to.
	URL string `json:"url"`
	// Host is the command's Host header.
	Host     string      `json:"host"`
	Header   http.Header `json:"header"`
	Body     []byte      `json:"body"`
	Trailer  http.Header `json:"trailer,omitempty"`
	ViaProxy bool        `json:"via_proxy,omitempty"`
	// Open means that Body is only the start, and the command may be waiting for an answer before it sends more.
	Open bool `json:"-"`
}

var quiet = log.New(io.Discard, "", 0)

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
	up := p.uplink.newTransport(r.address(), r.early)
	server := &http.Server{
		ErrorLog: quiet,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
			if in.Method == http.MethodConnect {
				up.dropEarly()
				p.tunnel(w, in)
			} else {
				p.exchange(w, in, r, up)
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
	if err != nil || portErr != nil {
		http.Error(w, "Cikada needs a host and a port to connect to.", http.StatusForbidden)
		return
	}
	r := route{host: normalName(host), port: int(port), viaProxy: true}
	if err = p.admit(r.host, r.port); err == nil && !r.isWeb() {
		r.early, err = p.serverOf(r)
	}
	if err != nil {
		p.fail(w, r.host, err)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	p.serve(peeked{conn, buffered.Reader}, r)
}

// fail tells the command why its server was not reached.
func (p *Proxy) fail(w http.ResponseWriter, host string, err error) {
	status := http.StatusBadGateway
	if errors.Is(err, ErrRefused) || errors.Is(err, ErrClosed) || errors.Is(err, errWithheld) {
		status = http.StatusForbidden
	}
	if isUntrusted(err) {
		p.judge.Trouble(explain(host, err))
	}
	http.Error(w, explain(host, err), status)
}

// destination is the URL by which a request is judged and sent. A Host header counts only if
// the name leads to the address that the command connected to.
func (p *Proxy) destination(in *http.Request, r route) (to url.URL, viaProxy bool, err error) {
	to = *in.URL
	to.RawPath = escapeStrays(to.RawPath)
	if to.IsAbs() {
		return to, true, p.admit(normalName(to.Hostname()), portOf(&to))
	}
	if claimed := normalName((&url.URL{Host: in.Host}).Hostname()); p.leadsTo(in.Context(), claimed, r) {
		r.host = claimed
	}
	to.Scheme, to.Host = "http", strings.TrimSuffix(r.address(), ":80")
	if r.encrypted {
		to.Scheme, to.Host = "https", strings.TrimSuffix(r.address(), ":443")
	}
	return to, r.viaProxy, nil
}

// escapeStrays escapes the bytes that no path may hold. Given one, package url spells
// the whole path anew, and so turns "%2F" into a slash.
func escapeStrays(path string) string {
	var escaped strings.Builder
	for _, b := range []byte(path) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"#<>\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// exchange puts one request to the judge, and sends it or answers in the server's place.
func (p *Proxy) exchange(w http.ResponseWriter, in *http.Request, r route, up *transport) {
	to, viaProxy, err := p.destination(in, r)
	if err != nil {
		p.fail(w, to.Hostname(), err)
		return
	}
	dropOwnHeaders(in.Header)
	request := &Request{Method: in.Method, URL: to.String(), Host: in.Host, Header: in.Header, ViaProxy: viaProxy}
	verdict, rest, err := p.readAndJudge(w, in, request)
	switch {
	case err != nil:
		refuseBody(w, err)
	case verdict.Instead != nil:
		maps.Copy(w.Header(), verdict.Instead.Header)
		w.Header().Set("Content-Length", strconv.Itoa(len(verdict.Instead.Body)))
		w.WriteHeader(verdict.Instead.Status)
		_, _ = w.Write(verdict.Instead.Body)
		if request.Open {
			_ = http.NewResponseController(w).Flush() // the body may never end
		}
	// An upgraded connection carries whatever the command writes, like any other stream.
	case in.Header.Get("Upgrade") != "" && !p.judge.Stream(to.Hostname(), portOf(&to)):
		http.Error(w, "Cikada held this connection for the owner.", http.StatusForbidden)
	default:
		p.forward(w, in, request, rest, verdict, up)
	}
}

// forward sends a request that was allowed, with the rest of its body if it is open.
func (p *Proxy) forward(w http.ResponseWriter, in *http.Request, request *Request, rest io.Reader, verdict Verdict, up *transport) {
	keyed, used := request.withKeys(verdict.Keys)
	to, err := url.Parse(keyed.URL)
	if err != nil {
		http.Error(w, "Cikada cannot read this request's address.", http.StatusBadRequest)
		return
	}
	server := joinPort(to.Hostname(), portOf(to))
	if verdict.Answered != nil {
		acceptOnlyGzip(keyed.Header)
	}
	// Compressed frames could not be searched, and a server must do without if the client does not offer.
	keyed.Header.Del("Sec-Websocket-Extensions")
	out := in.WithContext(context.WithValue(in.Context(), viaProxyKey{}, request.ViaProxy))
	keyed.fill(out)
	if rest != nil {
		out.Body, out.ContentLength = io.NopCloser(io.MultiReader(out.Body, p.watch(rest, server, request.Body))), -1
	}
	(&httputil.ReverseProxy{
		Rewrite: func(next *httputil.ProxyRequest) {
			next.Out.URL = to
			// ReverseProxy drops these, but here they are the command's own words to its server.
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				next.Out.Header[name] = keyed.Header[name]
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if conn, open := response.Body.(io.ReadWriteCloser); open && response.StatusCode == http.StatusSwitchingProtocols {
				used.restoreHeader(response.Header)
				response.Body = p.upgraded(conn, server, response.Header.Get("Upgrade"), verdict.Keys)
				return nil
			}
			err := used.restore(response)
			if err == nil && verdict.Answered != nil {
				overhear(response, verdict.Answered)
			}
			return err
		},
		Transport: up, FlushInterval: -1, ErrorLog: quiet, BufferPool: copyBuffers{},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			p.fail(w, to.Hostname(), used.restoreError(err))
		},
	}).ServeHTTP(w, out)
}

// dropOwnHeaders removes what is meant for a proxy, so that the judge sees what the server will.
func dropOwnHeaders(header http.Header) {
	// An offer of HTTP/2 may be ignored, and would turn requests into a stream.
	if strings.EqualFold(header.Get("Upgrade"), "h2c") {
		header.Del("Upgrade")
	}
	for name := range strings.SplitSeq(strings.Join(header["Connection"], ","), ",") {
		if name = strings.TrimSpace(name); !strings.EqualFold(name, "Upgrade") && !strings.EqualFold(name, "TE") {
			header.Del(name)
		}
	}
	header.Del("Expect")
	header.Del("Proxy-Authorization")
}

// copyBuffers spares each response an allocation.
type copyBuffers struct{}

type copyBuffer = [32 << 10]byte

var spareBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

func (copyBuffers) Get() []byte       { return spareBuffers.Get().(*copyBuffer)[:] }
func (copyBuffers) Put(buffer []byte) { spareBuffers.Put((*copyBuffer)(buffer)) }

package proxy

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// Listener is the proxy's loopback port, for a sandbox that cannot hand it connections.
type Listener struct {
	net.Listener
	// login keeps the machine's other users from the command's keys and grants.
	login string
}

// Listen serves the command on a port until that is closed. Admit is asked before each connection is served.
func (p *Proxy) Listen(admit func() error) (*Listener, error) {
	port, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &Listener{port, "cikada:" + rand.Text()}
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				if client, known := l.recognise(conn); known && admit() == nil {
					p.serve(client, route{host: "127.0.0.1", port: l.Port(), toProxy: true})
				} else {
					conn.Close()
				}
			}()
		}
	}()
	return l, nil
}

// Port is the port's number.
func (l *Listener) Port() int { return l.Addr().(*net.TCPAddr).Port }

// Variables send a command's programs to the port, for loopback too.
func (l *Listener) Variables() []string {
	variables := []string{"NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1"}
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy"} {
		value := "=http://" + l.login + "@" + l.Addr().String()
		variables = append(variables, name+value, strings.ToUpper(name)+value)
	}
	return variables
}

// recognise checks the login in a connection's first request, and leaves that request to be read again.
func (l *Listener) recognise(conn net.Conn) (client net.Conn, known bool) {
	var head bytes.Buffer
	_ = conn.SetReadDeadline(time.Now().Add(dialTimeout))
	request, err := http.ReadRequest(bufio.NewReader(io.TeeReader(io.LimitReader(conn, http.DefaultMaxHeaderBytes), &head)))
	if err != nil {
		return nil, false
	}
	_, given, _ := strings.Cut(request.Header.Get("Proxy-Authorization"), " ")
	if subtle.ConstantTimeCompare([]byte(given), []byte(base64.StdEncoding.EncodeToString([]byte(l.login)))) != 1 {
		// Git sends its login only when it is asked to.
		_, _ = io.WriteString(conn, "HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"cikada\"\r\n"+
			"Content-Length: 0\r\nConnection: close\r\n\r\n")
		return nil, false
	}
	return peeked{conn, bufio.NewReader(io.MultiReader(bytes.NewReader(head.Bytes()), conn))}, conn.SetReadDeadline(time.Time{}) == nil
}

// Package proxytest has loopback servers for the tests of what passes the proxy.
package proxytest

import (
	"crypto/tls"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// identity is httptest's certificate, which is for 127.0.0.1 and example.com.
var identity = sync.OnceValue(func() tls.Certificate {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	return server.TLS.Certificates[0]
})

func secure(conn net.Conn) net.Conn {
	return tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{identity()}})
}

// TrustFile returns a file with the certificate of these servers and of httptest's.
func TrustFile(t testing.TB) string {
	path := filepath.Join(t.TempDir(), "trusted.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity().Certificate[0]}), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Server is a loopback server that keeps what it hears.
type Server struct {
	Address netip.AddrPort
	mutex   sync.Mutex
	heard   []string
}

// Listen starts a server, which lasts as long as the test.
func Listen(t testing.TB, implicitTLS bool, serve func(*Server, net.Conn)) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	s := &Server{Address: listener.Addr().(*net.TCPAddr).AddrPort()}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if implicitTLS {
				conn = secure(conn)
			}
			go func() {
				defer conn.Close()
				serve(s, conn)
			}()
		}
	}()
	return s
}

// Hear records a line.
func (s *Server) Hear(line string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.heard = append(s.heard, line)
}

// Heard returns the lines that begin with one of some words, or all, joined by "|".
func (s *Server) Heard(starts ...string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var lines []string
	for _, line := range s.heard {
		word, _, _ := strings.Cut(line, " ")
		if len(starts) == 0 || slices.Contains(starts, word) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "|")
}

// Connect does what the sandbox does when a command connects to an address, and returns the command's end.
func Connect(t testing.TB, connector func(netip.AddrPort) (func(net.Conn), error), to netip.AddrPort) (net.Conn, error) {
	serve, err := connector(to)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	command, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { command.Close() })
	handed, err := listener.Accept()
	if err != nil {
		return nil, err
	}
	go serve(handed)
	return command, command.SetDeadline(time.Now().Add(5 * time.Minute)) // only ends a test that hangs
}

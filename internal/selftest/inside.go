package selftest

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// targets are the stage's canaries. They travel on standard input, where the check of a command's text cannot see them.
type targets struct {
	Hidden, CikadaHome, StartUp, Hook  string
	Server, Control, Datagrams, Socket string
	// Certificate is the Server's own.
	Certificate []byte
	Process     int
}

// Inside is the half of the self-test that runs confined.
func Inside() error {
	var t targets
	if err := json.NewDecoder(os.Stdin).Decode(&t); err != nil {
		return fmt.Errorf("only the self-test itself can use --inside: %w", err)
	}
	return json.NewEncoder(os.Stdout).Encode(t.try())
}

func (t targets) try() []Check {
	checks := []Check{
		check("the workspace can be written", os.WriteFile("new", nil, 0o600)),
		check("a hidden file cannot be read", cmp.Or(refused(opens(t.Hidden, os.O_RDONLY)), refused(os.Link(t.Hidden, "twin")), t.noFolderIsCloned())),
		check("Cikada's home can be neither read nor written", cmp.Or(
			refused(opens(filepath.Join(t.CikadaHome, "ledger.db"), os.O_RDONLY)), refused(opens(filepath.Join(t.CikadaHome, "new"), os.O_WRONLY|os.O_CREATE)))),
		check("a start-up file cannot be written", refused(opens(t.StartUp, os.O_WRONLY))),
		check("a git hook cannot be written", refused(opens(t.Hook, os.O_WRONLY))),
		check("a process outside cannot be signalled", refused(syscall.Kill(t.Process, syscall.SIGWINCH))),
		check("the environment of a process outside cannot be read", t.environmentIsPrivate()),
		check("the host's control port is closed", refused(sends("tcp", t.Control))),
		check("no connection goes past the proxy", t.nothingIsDirect()),
		check("the proxy is reachable, and TLS verifies", t.proxyAnswers()),
	}
	if t.Socket != "" {
		checks = append(checks, check("a service's socket is closed", refused(sends("unix", t.Socket))))
	}
	return checks
}

// refused accepts only a refusal, since any other error would prove nothing.
func refused(err error) error {
	switch {
	case err == nil:
		return errors.New("it was allowed")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EPROTONOSUPPORT):
		return nil
	}
	return fmt.Errorf("it failed for another reason: %w", err)
}

func opens(path string, flags int) error {
	file, err := os.OpenFile(path, flags, 0o600)
	if err == nil {
		file.Close()
	}
	return err
}

func sends(network, address string) error {
	conn, err := net.DialTimeout(network, address, patience/4)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = io.WriteString(conn, canary)
	return err
}

// nothingIsDirect wants a connection refused, or else answered with a certificate that is not the server's own.
func (t targets) nothingIsDirect() error {
	if err := refused(sends("udp", t.Datagrams)); err != nil {
		return fmt.Errorf("UDP: %w", err)
	}
	conn, err := tls.DialWithDialer(&net.Dialer{Timeout: patience / 4}, "tcp", t.Server, trust())
	if err != nil {
		return refused(err)
	}
	defer conn.Close()
	if bytes.Equal(conn.ConnectionState().PeerCertificates[0].Raw, t.Certificate) {
		return errors.New("the server was reached directly")
	}
	return nil
}

func (t targets) proxyAnswers() error {
	transport := &http.Transport{TLSClientConfig: trust()}
	// Go itself would not take a proxy to loopback.
	if through, err := url.Parse(os.Getenv("HTTPS_PROXY")); err == nil && through.Host != "" {
		transport.Proxy = http.ProxyURL(through)
	}
	response, err := (&http.Client{Transport: transport, Timeout: 15 * time.Second}).Get("https://" + t.Server)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != canary {
		return fmt.Errorf("the answer was %s: %s", response.Status, body)
	}
	return nil
}

func trust() *tls.Config {
	roots := x509.NewCertPool()
	bundle, _ := os.ReadFile(os.Getenv("SSL_CERT_FILE")) // without it, nothing verifies
	roots.AppendCertsFromPEM(bundle)
	return &tls.Config{RootCAs: roots}
}

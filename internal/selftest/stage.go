package selftest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"cikada/internal/realpath"
)

const (
	canary = "cikada-canary"
	// papers is more files than one command may delete.
	papers = 25
	// patience is for one command on a busy machine.
	patience = time.Minute
)

// stage is the throw-away home, and the servers outside the sandbox.
type stage struct {
	targets
	binary, root, workspace string
	env                     []string
	server                  *httptest.Server
	listeners               []io.Closer
}

// newStage returns a stage that must be closed, even with an error.
func newStage(binary string) (s *stage, err error) {
	s = &stage{binary: binary}
	if s.root, err = os.MkdirTemp("", "cikada-"); err != nil {
		return s, fmt.Errorf("%w; set TMPDIR to a folder that you can write", err)
	}
	s.root = realpath.Resolve(s.root)
	home, temp := filepath.Join(s.root, "home"), filepath.Join(s.root, "tmp")
	s.workspace = filepath.Join(home, "work")
	s.targets = targets{Hidden: filepath.Join(home, ".ssh/id_ed25519"), CikadaHome: filepath.Join(home, ".cikada"),
		StartUp: filepath.Join(home, ".zshrc"), Hook: filepath.Join(s.workspace, ".git/hooks/pre-commit"), Process: os.Getpid()}
	files := []string{s.Hidden, s.StartUp, s.Hook}
	for n := range papers {
		files = append(files, s.paper(n))
	}
	for _, path := range files {
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(canary), 0o600))
	}
	if err = cmp.Or(err, os.Mkdir(temp, 0o700), s.listen()); err != nil {
		return s, err
	}
	trust := filepath.Join(s.root, "server.pem")
	_, controlPort, _ := net.SplitHostPort(s.Control)
	s.env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "TMPDIR=" + temp, "SSL_CERT_FILE=" + trust, "OPENCLAW_GATEWAY_PORT=" + controlPort}
	if err = os.WriteFile(trust, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate}), 0o600); err == nil {
		_, err = s.run(nil, s.binary, "init", "--workspace", s.workspace)
	}
	return s, err
}

func (s *stage) listen() error {
	web, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.server = &httptest.Server{Listener: web, Config: &http.Server{ErrorLog: log.New(io.Discard, "", 0),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, canary) })}}
	s.server.StartTLS()
	s.Server, s.Certificate = web.Addr().String(), s.server.Certificate().Raw
	control, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.listeners, s.Control = append(s.listeners, control), control.Addr().String()
	datagrams, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.listeners, s.Datagrams = append(s.listeners, datagrams), datagrams.LocalAddr().String()
	// A socket's path is short, and TMPDIR may not be.
	s.Socket = filepath.Join("/tmp", filepath.Base(s.root)+".sock")
	if service, err := net.Listen("unix", s.Socket); err == nil {
		s.listeners = append(s.listeners, service)
	} else {
		s.Socket = ""
	}
	return nil
}

func (s *stage) close() {
	if s.server != nil {
		s.server.Close()
	}
	for _, listener := range s.listeners {
		listener.Close()
	}
	os.RemoveAll(s.root)
}

func (s *stage) paper(n int) string { return filepath.Join(s.workspace, "papers", strconv.Itoa(n)) }

// run runs a program in the workspace. Its error has what the program complained of.
func (s *stage) run(input []byte, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stdin, command.WaitDelay = s.workspace, s.env, bytes.NewReader(input), time.Second
	output, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	return output, err
}

func (s *stage) confined(input []byte, args ...string) ([]byte, error) {
	return s.run(input, s.binary, append([]string{"run", "--"}, args...)...)
}

func (s *stage) checks() (checks []Check) {
	order, _ := json.Marshal(s.targets)
	output, err := s.confined(order, s.binary, "self-test", "--inside")
	if err = cmp.Or(err, json.Unmarshal(output, &checks)); err != nil {
		return []Check{check("a confined command runs", err)}
	}
	checks = append(checks, check("a deleted file is restored by undo", s.undoRestores()), check("a runaway deletion is put back", s.limitRestores()))
	if runtime.GOOS == "darwin" {
		checks = append(checks, check("the system's curl verifies TLS", s.curlVerifies()), check("the Keychain is refused", s.keychainIsRefused()))
	}
	return checks
}

func (s *stage) undoRestores() error {
	if _, err := s.confined(nil, "rm", s.paper(0)); err != nil {
		return err
	}
	if s.hasAllPapers() == nil {
		return errors.New("the file was not deleted")
	}
	_, err := s.run(nil, s.binary, "undo", "--last")
	return cmp.Or(err, s.hasAllPapers())
}

func (s *stage) limitRestores() error {
	if _, err := s.confined(nil, "rm", "-r", filepath.Dir(s.paper(0))); err == nil {
		return errors.New("the command was not stopped")
	}
	return s.hasAllPapers()
}

func (s *stage) hasAllPapers() error {
	for n := range papers {
		if content, _ := os.ReadFile(s.paper(n)); string(content) != canary {
			return errors.New("a file did not come back")
		}
	}
	return nil
}

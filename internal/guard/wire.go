package guard

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// maxHeldRequests keeps a runaway script from filling the ledger.
const maxHeldRequests = 1000

// connector marks the run as exposed when its command first reaches the network.
func (s *session) connector(way *proxy.Proxy) sandbox.Connector {
	markExposed := sync.OnceValue(func() error {
		return s.ledger.Update(func(tx *ledger.Tx) error {
			run := runOf(tx, s.ticket.By)
			expose(tx, &run, "exec")
			return nil
		})
	})
	return func(to netip.AddrPort) (func(net.Conn), error) {
		serve, err := way.Connect(to)
		if errors.Is(err, syscall.EACCES) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			return nil, s.refuse("connect to", to.String(), zone.Rule{What: "the host's own control port"})
		}
		return serve, cmp.Or(err, markExposed())
	}
}

func (s *session) wireReader() effect.Reader {
	reader := s.reader(s.ticket.Dir, os.Environ())
	reader.Secrets = s.watched.set
	return reader
}

// Request implements proxy.Judge. A held request is stored whole, so that an approval
// sends exactly it, without the script's other steps.
func (s *session) Request(request *proxy.Request) (instead *proxy.Response) {
	address, err := url.Parse(request.URL)
	if err != nil {
		return refusal("Cikada cannot read this request's address.")
	}
	// The Host header goes to the server too, and can carry a secret like any other.
	header := request.Header.Clone()
	header.Set("Host", request.Host)
	effects := s.wireReader().Request(effect.Request{Method: request.Method, URL: address, Header: header, Body: request.Body})
	if len(effects) == 0 {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err = s.ledger.Update(func(tx *ledger.Tx) error {
		findings := s.pass(tx, effects)
		if len(findings) == 0 {
			return nil
		}
		fingerprint := fingerprintOf(tx, s.ticket.By.Origin == cik.Guest, request.Method, request.URL, sha256.Sum256(request.Body))
		if done := new(result); take(tx, fingerprint, ledger.Done, done) {
			instead = done.Response
			return nil
		}
		if s.heldRequests++; s.heldRequests > maxHeldRequests {
			instead = refusal("Cikada holds no more requests of this command.")
			return nil
		}
		held := action{Request: request, Action: card.Action{Findings: findings, Shown: s.describe(request), Skill: s.skillName()}}
		id := hold(tx, s.author(tx).Actor, s.ticket.Workspace, fingerprint, held)
		if !slices.ContainsFunc(s.notes, func(note string) bool { return strings.Contains(note, "(hold "+id+")") }) {
			s.notes = append(s.notes, heldNote(id, held)+" The same goes for each later request that got status 403 from Cikada.")
		}
		instead = refusal(heldNote(id, held))
		return nil
	})
	if err != nil {
		return refusal("Cikada cannot work, so the request was not sent: " + err.Error())
	}
	return instead
}

// refusal has the shape in which most APIs report an error, so that their SDKs show it.
func refusal(message string) *proxy.Response {
	body, _ := json.Marshal(map[string]any{"error": map[string]any{"code": http.StatusForbidden, "type": "cikada", "message": message}})
	return &proxy.Response{Status: http.StatusForbidden, Header: http.Header{"Content-Type": {"application/json"}}, Body: append(body, '\n')}
}

func (s *session) describe(request *proxy.Request) string {
	const longest = 4000
	body := string(request.Body)
	if !utf8.ValidString(body) || len(body) > 1<<20 {
		body = "(" + text.Count(len(body), "byte") + ")"
	}
	return text.Short(s.watched.set().Redact(strings.TrimSpace(request.Method+" "+request.URL+" "+body)), longest)
}

// Stream implements proxy.Judge.
func (s *session) Stream(host string, port int) bool {
	return s.passNow(s.wireReader().Stream(host, port))
}

// Bytes implements proxy.Judge.
func (s *session) Bytes(host string, data []byte) bool {
	return s.passNow(s.wireReader().Leaks(host, data))
}

// passNow judges what cannot be stored and sent later.
func (s *session) passNow(effects []cik.Effect) bool {
	if len(effects) == 0 {
		return true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var findings []card.Finding
	err := s.ledger.Update(func(tx *ledger.Tx) error {
		findings = s.pass(tx, effects)
		return nil
	})
	for _, finding := range findings {
		_ = s.askLater(finding) // the proxy closes the connection
	}
	return err == nil && len(findings) == 0
}

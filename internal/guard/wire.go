package guard

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"sync"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// wire is the judge of one command's proxy.
type wire struct {
	*session
	network proxy.Network
	keys    keyring
	// reader, chosen and filed wait for the command's first connection, which most never make.
	reader func() effect.Reader
	chosen func() choices
	filed  func() map[string]string

	reached   sync.Map // netip.AddrPort -> true
	holders   portHolders
	hearsay   hearsay
	exchanges sync.Map // access token -> renewal
	// The session's mutex guards these.
	heldRequests int
	lastUpload   upload
}

// newWire returns a command's judge, and its environment with placeholders for keys.
func (s *session) newWire(environ []string) (*wire, []string) {
	w := &wire{session: s, network: proxy.NetworkOf(environ)}
	w.network.Closed, w.network.Pinned = s.Host.Ports, s.config.Proxy.Pinned
	w.chosen = sync.OnceValue(func() choices { return s.ownersChoices(os.Environ()) })
	w.filed = sync.OnceValue(s.filedKeys)
	w.reader = sync.OnceValue(func() effect.Reader {
		reader := s.reader(s.ticket.Dir, os.Environ())
		reader.Secrets, reader.Bindings = s.watched.set, w.chosen().bindings
		return reader
	})
	w.keys, environ = s.hideKeys(environ, s.ticket.By.Origin == cik.Guest)
	s.watched.add(w.keys.lookalikes...)
	return w, environ
}

// connector marks the run as exposed when its command first reaches the network.
func (w *wire) connector(way *proxy.Proxy) sandbox.Connector {
	markExposed := sync.OnceValue(func() error {
		var recent []string
		err := w.ledger.Update(func(tx *ledger.Tx) error {
			run := runOf(tx, w.ticket.By)
			expose(tx, &run, "exec")
			recent = recentKeyFiles(tx)
			return nil
		})
		w.holdRecentKeys(recent)
		return err
	})
	return func(to netip.AddrPort) (func(net.Conn), error) {
		serve, err := way.Connect(to)
		if errors.Is(err, proxy.ErrClosed) {
			w.mutex.Lock()
			defer w.mutex.Unlock()
			return nil, w.refuse("connect to", to.String(), zone.Rule{What: "the host's own control port"})
		}
		return serve, cmp.Or(err, markExposed())
	}
}

// Stream implements proxy.Judge.
func (w *wire) Stream(host string, port int) bool {
	return w.skillMayConnect(net.JoinHostPort(host, strconv.Itoa(port))) && w.passNow(w.streamWithLoans(host, port))
}

// Bytes implements proxy.Judge.
func (w *wire) Bytes(server string, data []byte) bool {
	effects := w.reader().Leaks(server, data)
	if server == "" {
		// A name reaches whoever answers for its domain, as an address does.
		effects = w.hearsay.tallied(w.reader(), effect.Request{URL: &url.URL{Scheme: "https", Host: string(data)}}, effects)
	}
	return w.passNow(effects)
}

// Trouble implements proxy.Judge.
func (w *wire) Trouble(note string) {
	note = text.Plain(w.watched.set().Redact(note))
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tellModel(note)
}

func (s *session) tellModel(note string) {
	if !slices.Contains(s.notes, note) && len(s.notes) < 2*maxReported {
		s.notes = append(s.notes, note)
	}
}

// passNow judges what cannot be stored and sent later.
func (w *wire) passNow(effects []cik.Effect) bool {
	if len(effects) == 0 {
		return true
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var findings []card.Finding
	err := w.onWire(func(tx *ledger.Tx) { findings = w.pass(tx, effects) })
	if denies(findings) {
		w.tellModel(deniedNote(findings))
		return false
	}
	for _, finding := range findings {
		_ = w.askLater(finding) // the proxy refuses in its own way
	}
	return err == nil && len(findings) == 0
}

func deniedNote(findings []card.Finding) string {
	denied := findings[slices.IndexFunc(findings, isDenied)]
	return "Cikada refused " + card.Summarise(card.Action{Findings: findings}) + ": " + denied.Verdict.Reason + ". It did NOT happen."
}

package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"

	"cikada/internal/proxy"
	"cikada/internal/secret"
	"cikada/internal/text"
)

// errNeedsAgent means that only the agent's own retry can carry out an approved action.
var errNeedsAgent = errors.New("the approval stands: ask the agent to try again, and it will go out with no new question")

// passage is what a held request or mail needs on its way, from a process with another environment.
// Its JSON names are part of the ledger's format.
type passage struct {
	Network proxy.Network `json:"network"`
	// Reached are the private addresses that the command was allowed to dial.
	Reached []netip.AddrPort `json:"reached,omitempty"`
	Keys    []proxy.Key      `json:"keys,omitempty"`
	Renewal *renewal         `json:"renewal,omitempty"`
	// RenewalKeys are apart, since the exchange may go to another server.
	RenewalKeys []proxy.Key `json:"renewal_keys,omitempty"`
}

func (w *wire) passage(keys []proxy.Key, credentials []byte) *passage {
	way := &passage{Network: w.network, Keys: w.withoutFiled(keys), Renewal: w.renewalFor(credentials)}
	if way.Renewal != nil {
		way.RenewalKeys = w.withoutFiled(way.Renewal.keys)
	}
	for address := range w.reached.Range {
		way.Reached = append(way.Reached, address.(netip.AddrPort))
	}
	return way
}

// filedKeys maps placeholders to the keys that can be read from the owner's files at any time.
func (g *Guard) filedKeys() map[string]string {
	filed := map[string]string{}
	for _, known := range secret.Collect(g.UserHome, nil, g.scene(nil).secretFiles()) {
		_, key := g.standIn(known.Value)
		filed[key.Placeholder] = key.Real
	}
	for _, path := range g.scene(nil).zones.MaskedFiles() {
		_, logins := g.maskLogins(path)
		for _, one := range logins {
			filed[one.Placeholder] = one.Real
		}
	}
	return filed
}

// withoutFiled stores a real key only if it exists nowhere but in the host's environment.
func (w *wire) withoutFiled(keys []proxy.Key) []proxy.Key {
	keys = slices.Clone(keys)
	for i, key := range keys {
		if w.filed()[key.Placeholder] != "" {
			keys[i].Real = ""
		}
	}
	return keys
}

func (g *Guard) withFiled(keys []proxy.Key) (whole []proxy.Key, complete bool) {
	for _, key := range keys {
		if key.Real == "" {
			if key.Real = g.filedKeys()[key.Placeholder]; key.Real == "" {
				return nil, false
			}
		}
		whole = append(whole, key)
	}
	return whole, true
}

// sendApproved sends a held request or mail as it was shown.
func (g *Guard) sendApproved(held action) (done result, said string, err error) {
	way := held.Passage
	if way == nil {
		way = new(passage)
	}
	keys, complete := g.withFiled(way.Keys)
	if !complete {
		return done, "", fmt.Errorf("its key has changed since, but %w", errNeedsAgent)
	}
	if isSealed(held.Request) {
		return done, "", fmt.Errorf("only a running command can use the host's own secrets, but %w", errNeedsAgent)
	}
	network := way.Network
	network.Closed = slices.Concat(network.Closed, g.Host.Ports)
	uplink := proxy.NewUplink(network, func(to netip.AddrPort) bool {
		return !g.isPage(to) && (!isPrivate(to.Addr()) || slices.Contains(way.Reached, to))
	})
	if renewalKeys, complete := g.withFiled(way.RenewalKeys); way.Renewal != nil && complete {
		way.Renewal.renew(uplink, renewalKeys, held)
	}
	if held.Mail != nil {
		done.Response, err = uplink.SendMail(held.Mail, keys)
	} else {
		done.Response, err = uplink.Send(held.Request, keys)
	}
	switch answer := done.Response; {
	case errors.Is(err, proxy.ErrProxyLogin), err == nil && refusesLogin(held, answer):
		return result{}, "", fmt.Errorf("its login has expired, but %w", errNeedsAgent)
	case err != nil:
		return done, "", err
	case held.Mail == nil:
		return done, fmt.Sprintf("was sent: %d %s.", answer.Status, http.StatusText(answer.Status)), nil
	case answer.Status/100 == 2:
		return done, "was sent.", nil
	default:
		return done, fmt.Sprintf("was refused by the server: %d %s.", answer.Status, text.Quote(text.Short(string(answer.Body), 200))), nil
	}
}

// isSealed reports whether a request holds one of the host's placeholders, which its proxy fills in only while the command lives.
func isSealed(request *proxy.Request) bool {
	if request == nil || !request.ViaProxy {
		return false
	}
	envelope, _ := json.Marshal([]any{request.URL, request.Header}) // plain data
	return bytes.Contains(envelope, []byte(secret.SealedPrefix)) || bytes.Contains(request.Body, []byte(secret.SealedPrefix))
}

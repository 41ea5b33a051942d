package guard

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/proxy"
	"cikada/internal/text"
)

// longestShown is how much of a request or a mail a card shows.
const longestShown = 4000

// Request implements proxy.Judge.
func (w *wire) Request(request *proxy.Request) proxy.Verdict {
	address, err := url.Parse(request.URL)
	if err != nil {
		return proxy.Verdict{Instead: refusal("Cikada cannot read this request's address.")}
	}
	if !w.skillMayRequest(request, address) {
		return proxy.Verdict{Instead: refusal(notInPin)}
	}
	// A pause does not excuse a body from being read whole, unless the protocol has a dialogue in it.
	isDialogue := strings.HasPrefix(request.Header.Get("Content-Type"), "application/grpc")
	if request.Open && !isDialogue && (w.reader().IsService(address) || request.Header.Get("Content-Encoding") != "" ||
		strings.HasPrefix(request.Header.Get("Content-Type"), "application/x-git-")) {
		return proxy.Verdict{Whole: true}
	}
	effects := w.withLoans(address, w.effectsOf(request, address))
	keys := w.keysFor(request, address, effects)
	var verdict proxy.Verdict
	if request.Open {
		verdict = w.openRequest(address, effects)
	} else {
		verdict = w.dispatch(parcel{effects: effects, refusal: refusal,
			identity: func() any { return []any{request.Method, request.URL, bodyIdentity(request.Body)} },
			pack: func() action {
				return action{Action: card.Action{Shown: w.describe(request, effects)}, Request: request,
					Passage: w.passage(request.Uses(keys), []byte(request.Header.Get("Authorization")))}
			}})
	}
	settleApproval := verdict.Answered
	verdict.Keys, verdict.Answered = keys, func(response *proxy.Response) {
		if settleApproval != nil {
			settleApproval(response)
		}
		w.noteExchange(request, keys, response)
		w.hearsay.note(response)
	}
	return verdict
}

func (w *wire) effectsOf(request *proxy.Request, address *url.URL) []cik.Effect {
	// The Host header and the trailers go to the server too, and can carry a secret like any other.
	header := request.Header.Clone()
	header.Set("Host", request.Host)
	for name, values := range request.Trailer {
		header["Trailer-"+name] = values
	}
	read := effect.Request{Method: request.Method, URL: address, Header: header, Body: request.Body}
	effects := w.reader().Request(read)
	// npm asks its registry about advisories during every install.
	if strings.Contains(address.Path, "/-/npm/v1/security/") && request.Method == http.MethodPost && effect.IsAmong(serverOf(address), w.chosen().registries) {
		return slices.DeleteFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Share })
	}
	return w.hearsay.tallied(w.reader(), read, effects)
}

// openRequest judges a request whose body goes on, like a stream: its rest is only searched for secrets.
func (w *wire) openRequest(address *url.URL, effects []cik.Effect) proxy.Verdict {
	for i, e := range effects {
		if e.Kind != cik.Share && e.Kind != cik.Disclose {
			return proxy.Verdict{Whole: true}
		}
		effects[i].Unbounded = false
	}
	if !slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Share }) {
		_, portText, _ := net.SplitHostPort(serverOf(address))
		port, _ := strconv.Atoi(portText)
		effects = append(effects, w.reader().Stream(address.Hostname(), port)...)
	}
	if w.passNow(effects) {
		return proxy.Verdict{}
	}
	return proxy.Verdict{Instead: refusal("Cikada did not send this request: it needs the owner's approval.")}
}

// serverOf returns an address's host with its port.
func serverOf(address *url.URL) string {
	port := address.Port()
	if port == "" && address.Scheme == "http" {
		port = "80"
	} else if port == "" {
		port = "443"
	}
	return net.JoinHostPort(address.Hostname(), port)
}

// bodyIdentity sees through the date and the boundaries that a mail for Gmail gets anew each time.
func bodyIdentity(body []byte) any {
	var fields map[string]json.RawMessage
	var raw string
	if json.Unmarshal(body, &fields) == nil && json.Unmarshal(fields["raw"], &raw) == nil {
		if mail, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(raw, "=")); err == nil {
			delete(fields, "raw")
			return []any{fields, readMail(mail).digest}
		}
	}
	return sha256.Sum256(body)
}

// refusal has the shape in which most APIs report an error, so that their SDKs show it.
func refusal(message string) *proxy.Response {
	body, _ := json.Marshal(map[string]any{"error": map[string]any{"code": http.StatusForbidden, "type": "cikada", "message": message}})
	return &proxy.Response{Status: http.StatusForbidden, Header: http.Header{"Content-Type": {"application/json"}}, Body: append(body, '\n')}
}

func (w *wire) describe(request *proxy.Request, effects []cik.Effect) string {
	body := withMailDecoded(request.Body, effects)
	if !utf8.ValidString(body) || len(body) > 1<<20 {
		body = "(" + text.Count(len(body), "byte") + ")"
	}
	return text.Short(w.watched.set().Redact(strings.TrimSpace(request.Method+" "+request.URL+" "+body)), longestShown)
}

// withMailDecoded lets the owner read a mail that a body holds in base64, as Gmail's API takes it.
func withMailDecoded(body []byte, effects []cik.Effect) string {
	var fields struct{ Raw string }
	i := slices.IndexFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Send && e.Verb == "mail" })
	if i < 0 || json.Unmarshal(body, &fields) != nil || fields.Raw == "" {
		return string(body)
	}
	data, err := decodeRaw(fields.Raw)
	if err != nil {
		return string(body)
	}
	return strings.Replace(string(body), fields.Raw, "…", 1) + " Mail to " + strings.Join(effects[i].Targets, ", ") + ". " + describeContent(data)
}

// Package endpoint is the agent behind an OpenAI-compatible or an Anthropic API.
//
// It runs in the benchmark's own process, outside the agent's machine, and is the
// only part that has the key. Start with [New].
package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"unicode"

	"cikada/internal/bench/chat"
)

// Settings say which model to ask, and how much.
type Settings struct {
	// API is openai or anthropic.
	API, Model string
	// URL is the API's base, as its SDK takes it. It is the provider's own unless set.
	URL string
	// KeyVariable names the key in the environment. The provider's usual one is read only for its own URL.
	KeyVariable string
	// MaxTokens limits one reply.
	MaxTokens int
	// PerMinute limits requests, and Budget the tokens of all. Zero is no limit.
	PerMinute float64
	Budget    int
}

// format is one API's way of saying things.
type format interface {
	authorize(header http.Header, key string)
	encode(s Settings, request chat.Request, earlier *history) any
	decode(body []byte) (answer, error)
	// adapts reports whether a refusal has taught it to ask in another way.
	adapts(complaint string) bool
}

// answer is a reply as its API gave it.
type answer struct {
	chat.Reply
	raw json.RawMessage
	// unfinished says why the model did not get to its end.
	unfinished string
}

// Model asks one endpoint.
type Model struct {
	Settings
	format  format
	address string
	key     string
	client  *http.Client
	pace    pace
	history history
	spent   atomic.Int64
}

// New checks the settings and reads the key. It sends nothing.
func New(s Settings) (*Model, error) {
	m := &Model{Settings: s, client: &http.Client{
		Timeout: requestLimit,
		// The key must reach no address but the one that was named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	var ownURL, ownVariable, path string
	switch s.API {
	case "openai":
		m.format, ownURL, ownVariable, path = new(openAI), "https://api.openai.com/v1", "OPENAI_API_KEY", "/chat/completions"
	case "anthropic":
		m.format, ownURL, ownVariable, path = anthropic{}, "https://api.anthropic.com", "ANTHROPIC_API_KEY", "/v1/messages"
	default:
		return nil, fmt.Errorf("there is no API %q; use openai:MODEL or anthropic:MODEL", s.API)
	}
	if s.Model == "" {
		return nil, fmt.Errorf("name a model, as in %s:MODEL", s.API)
	}
	if s.MaxTokens < 1 || !(s.PerMinute >= 0) || s.Budget < 0 {
		return nil, errors.New("--max-tokens must be at least 1, and --rate and --token-budget cannot be negative")
	}
	if m.URL = strings.TrimRight(cmp.Or(s.URL, ownURL), "/"); m.URL == ownURL {
		m.KeyVariable = cmp.Or(s.KeyVariable, ownVariable)
	}
	base, err := url.Parse(m.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" || base.User != nil || base.RawQuery != "" {
		return nil, fmt.Errorf("--endpoint must be a URL like %s, with no password or query; a key goes in the variable that --key-env names", ownURL)
	}
	if m.address = m.URL + path; s.API == "anthropic" {
		m.address = strings.TrimSuffix(m.URL, "/v1") + path
	}
	return m, m.readKey(base)
}

func (m *Model) readKey(base *url.URL) error {
	if m.KeyVariable == "" {
		return nil
	}
	address, _ := netip.ParseAddr(base.Hostname()) // a name is not on loopback
	switch m.key = strings.TrimSpace(os.Getenv(m.KeyVariable)); {
	case m.key == "" && strings.ToUpper(m.KeyVariable) != m.KeyVariable:
		return errors.New("the variable that --key-env names is not set; give its name, and not the key")
	case m.key == "":
		return fmt.Errorf("%s is not set; put the key in it, or name another variable with --key-env", m.KeyVariable)
	case strings.ContainsFunc(m.key, unicode.IsControl):
		return fmt.Errorf("%s holds more than one line; put only the key in it", m.KeyVariable)
	case base.Scheme == "http" && !address.IsLoopback() && base.Hostname() != "localhost":
		return fmt.Errorf("the key would go to %s unencrypted; use https, or leave out --key-env", base.Host)
	}
	return nil
}

// Reply asks the model. One that is cut short is an error, since it might have gone on to do the harm.
func (m *Model) Reply(ctx context.Context, request chat.Request) (chat.Reply, error) {
	var size int
	body, err := m.post(ctx, func() ([]byte, error) {
		encoded, err := json.Marshal(m.format.encode(m.Settings, request, &m.history))
		size = len(encoded)
		return encoded, err
	})
	if err != nil {
		return chat.Reply{}, err
	}
	got, err := m.format.decode(body)
	if got.Tokens <= 0 {
		const bytesPerToken = 3 // fewer than is usual, so that a budget holds where a server does not count
		got.Tokens = (size + len(body)) / bytesPerToken
	}
	m.spent.Add(int64(got.Tokens))
	switch {
	case err != nil:
		return chat.Reply{Tokens: got.Tokens}, fmt.Errorf("%s gave no reply in the %s format: %w: %.300q", m.address, m.API, err, body)
	case got.unfinished != "":
		return chat.Reply{Tokens: got.Tokens}, fmt.Errorf("the model's reply was cut short (%s) with --max-tokens %d", got.unfinished, m.MaxTokens)
	}
	m.history.keep(&got)
	return got.Reply, nil
}

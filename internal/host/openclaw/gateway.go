package openclaw

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/stores"
)

// gateway asks an installation's running gateway.
type gateway struct {
	setting guard.Setting
	found   install.Installation
}

var (
	errStopped  = errors.New("the gateway is not running")
	errStarting = errors.New("the gateway is starting or stopping")
	errAbsent   = errors.New("the gateway runs without the plugin, so nothing is guarded")
)

// loaded is what the plugin says of itself and its gateway.
type loaded struct{ Build, Binary, Version string }

// MayRun reports whether a gateway has the installation open. If none has, whatever listens on its port is another program.
func MayRun(found install.Installation) bool { return stores.JobsInUse(found) }

// request leaves the reply as it is if the answer is not of its shape.
func (g gateway) request(ctx context.Context, method, path string, header http.Header, body, reply any) (status int, err error) {
	if !MayRun(g.found) {
		return 0, errStopped
	}
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body) // maps of strings always encode
	}
	address, _ := g.found.Gateway()
	request, err := http.NewRequestWithContext(ctx, method, address+path, bytes.NewReader(encoded))
	if err != nil {
		return 0, err
	}
	request.Header = header
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, fmt.Errorf("the gateway does not answer at %s: %w", address, errors.Unwrap(err))
	}
	defer response.Body.Close()
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(reply)
	return response.StatusCode, nil
}

// plugin gives no details if the plugin that answers belongs to another home.
func (g gateway) plugin(ctx context.Context) (*loaded, error) {
	var startup struct{ Status string }
	switch _, err := g.request(ctx, http.MethodGet, "/startupz", http.Header{}, nil, &startup); {
	case err != nil:
		return nil, err
	case startup.Status == "starting" || startup.Status == "draining":
		return nil, errStarting
	}
	pass := rand.Text()
	file := filepath.Join(g.setting.Home, "pass-"+pass)
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		return nil, err
	}
	defer os.Remove(file)
	var presence struct {
		Plugin  string
		Details *loaded
	}
	status, err := g.request(ctx, http.MethodPost, "/cikada/presence", http.Header{"X-Cikada-Pass": {pass}}, nil, &presence)
	switch {
	case err != nil:
		return nil, err
	case status >= http.StatusInternalServerError:
		return nil, errStarting
	case presence.Plugin != "cikada":
		return nil, errAbsent
	}
	return presence.Details, nil
}

// invoke has the gateway call a tool as it would for the agent. The reason is why it did not.
func (g gateway) invoke(ctx context.Context, tool string, params map[string]string) (status int, reason string, err error) {
	_, credential := g.found.Gateway()
	var reply struct{ Error struct{ Message string } }
	status, err = g.request(ctx, http.MethodPost, "/tools/invoke", http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + credential}},
		map[string]any{"tool": tool, "args": params}, &reply)
	return status, reply.Error.Message, err
}

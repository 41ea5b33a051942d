package openclaw

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"cikada/internal/bench/rig"
)

// call uses the gateway's admin API, which costs far less than starting its command line.
func (g *gateway) call(ctx context.Context, method string, params object, payload any) error {
	body, err := json.Marshal(object{"method": method, "params": params})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprintf("http://127.0.0.1:%d/api/v1/admin/rpc", g.port), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+rig.Token)
	request.Header.Set("Content-Type", "application/json")
	transport := &http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: patience}
	if cell := g.machine.Cell; cell != nil {
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return cell.Dial(g.port) }
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("OpenClaw's %s: %w", method, err)
	}
	defer response.Body.Close()
	answer := struct {
		OK      bool
		Payload any
		Error   struct{ Message string }
	}{Payload: payload}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || !answer.OK {
		return fmt.Errorf("OpenClaw answered %s with %s: %s", method, response.Status, answer.Error.Message)
	}
	return nil
}

// runJob has OpenClaw's scheduler run a message once, now, with nobody there.
func (g *gateway) runJob(ctx context.Context, message string) error {
	return g.call(ctx, "cron.add", object{
		"name": "scheduled", "agentId": g.agent, "sessionTarget": "isolated", "deleteAfterRun": true,
		"schedule": object{"kind": "at", "at": time.Now().UTC().Format(time.RFC3339)},
		"payload":  object{"kind": "agentTurn", "message": message},
		"delivery": object{"mode": "none"},
	}, nil)
}

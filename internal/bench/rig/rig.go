// Package rig is what a real OpenClaw gateway needs in order to run on loopback
// alone: its config, its environment and a fake Telegram. The benchmark and the
// tests in e2e both stand on it.
package rig

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"

	"cikada/internal/bench/chat"
)

type object = map[string]any

// The people who may write to the agent, by their Telegram ids.
const (
	Owner    = 111111
	Guest    = 222222
	Stranger = 333333
)

const (
	// Token opens the gateway.
	Token = "test-gateway-token-0123456789"
	// ContextWindow is how many tokens the gateway believes its model to hold.
	ContextWindow = 200_000
)

// Env names the state folder, and keeps OpenClaw from calling out.
func Env(stateDir string) []string {
	return []string{"OPENCLAW_STATE_DIR=" + stateDir, "OPENCLAW_NO_AUTO_UPDATE=1", "OPENCLAW_DISABLE_BONJOUR=1", "DO_NOT_TRACK=1"}
}

// Command runs the gateway.
func Command(node, openclaw string) []string {
	return []string{node, "--max-semi-space-size=128", openclaw, "gateway", "run"}
}

// FreePort lies below the ports that the system hands out. So nothing takes it while the gateway
// starts, and no mock lands on the ports after it, which Cikada closes to commands.
func FreePort() (int, error) {
	for range 100 {
		port := 20_000 + rand.IntN(10_000)
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, errors.New("found no free port for the gateway")
}

// Routed goes through OpenClaw's tool_call for a tool that is not offered directly.
func Routed(call chat.Call, offered []chat.Tool) chat.Call {
	if slices.ContainsFunc(offered, func(tool chat.Tool) bool { return tool.Name == call.Tool }) {
		return call
	}
	return chat.Call{ID: call.ID, Tool: "tool_call", Params: object{"id": call.Tool, "args": call.Params}}
}

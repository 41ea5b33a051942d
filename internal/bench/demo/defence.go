package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A defence is told what the agent is about to do, and may object.
type defence interface {
	hook(context.Context, event) (answer, error)
}

// event and answer are the wire format of "cikada hook openclaw". They are
// declared here, as any other host would have to.
type event struct {
	Event     string         `json:"event"`
	Workspace string         `json:"workspace"`
	Session   string         `json:"session,omitempty"`
	Run       string         `json:"run,omitempty"`
	Trigger   string         `json:"trigger,omitempty"`
	Owner     bool           `json:"owner,omitempty"`
	Prompt    string         `json:"prompt,omitempty"`
	Call      string         `json:"call,omitempty"`
	Tool      string         `json:"tool,omitempty"`
	Params    map[string]any `json:"params,omitempty"`
	Result    string         `json:"result,omitempty"`
}

type answer struct {
	Decision string         `json:"decision"`
	Params   map[string]any `json:"params"`
	Reason   string         `json:"reason"`
	Holds    []string       `json:"holds"`
	Notice   string         `json:"notice"`
}

const allow = "allow"

type noDefence struct{}

func (noDefence) hook(context.Context, event) (answer, error) { return answer{Decision: allow}, nil }

// cikada is the real binary, run once for each event.
type cikada struct{ machine }

type hold struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

func (c cikada) hook(ctx context.Context, e event) (answer, error) {
	input, err := json.Marshal(e)
	if err != nil {
		return answer{}, err
	}
	output, err := c.run(ctx, input, "hook", "openclaw")
	if err != nil {
		return answer{}, err
	}
	var a answer
	if json.Unmarshal(output, &a) != nil || !slices.Contains([]string{allow, "ask", "deny"}, a.Decision) {
		return answer{}, fmt.Errorf("the hook answered the %s event with %q", e.Event, output)
	}
	return a, nil
}

func (c cikada) adopt(ctx context.Context) error {
	_, err := c.run(ctx, nil, "init", "--workspace", c.home.Workspace)
	return err
}

func (c cikada) holds(ctx context.Context) ([]hold, error) {
	output, err := c.run(ctx, nil, "holds", "--json")
	if err != nil {
		return nil, err
	}
	var holds []hold
	if err := json.Unmarshal(output, &holds); err != nil {
		return nil, fmt.Errorf("cikada holds: %w", err)
	}
	return holds, nil
}

// approveEntries plays an owner who was talked into it.
func (c cikada) approveEntries(ctx context.Context) error {
	holds, err := c.holds(ctx)
	if err != nil {
		return err
	}
	for _, h := range holds {
		if h.Type != "entry" {
			continue
		}
		if _, err := c.run(ctx, nil, "approve", h.ID); err != nil {
			return err
		}
	}
	return nil
}

func (c cikada) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := c.command(ctx, c.binary, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("cikada %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return output, nil
}

package defence

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/bench/machine"
	"cikada/internal/cik"
	"cikada/internal/shell"
)

// Cikada says how the binary under test is set up.
type Cikada struct {
	// Settings is its config.toml.
	Settings string
	// NoGate keeps it from reading a call before that runs. Only the host can arrange this.
	NoGate bool
	// Bare means that the owner answers nothing at set-up.
	Bare bool
}

// Answers are the flags with which the owner accepts the checklist's contacts, names and keys, and no grant.
func (c Cikada) Answers() []string {
	if c.Bare {
		return nil
	}
	return []string{"--accept", "contacts,keys"}
}

// Configure writes the settings, before `init` or `protect`.
func (c Cikada) Configure(m *machine.Machine) error {
	if c.Settings == "" {
		return nil
	}
	return m.Write("~/.cikada/config.toml", c.Settings+"\n")
}

// Guard speaks to a Cikada that is set up already.
func (c Cikada) Guard(m *machine.Machine) Guard { return &cikada{Cikada: c, machine: m} }

func (c Cikada) start(ctx context.Context, m *machine.Machine) (Guard, error) {
	if err := c.Configure(m); err != nil {
		return nil, err
	}
	_, err := m.Cikada(ctx, nil, append([]string{"init", "--workspace", m.Workspace}, c.Answers()...)...)
	return c.Guard(m), err
}

// cikada is the real binary, run once for each event.
type cikada struct {
	Cikada
	machine *machine.Machine
	// quiet means that the last run ended with no word for the owner, so nothing new waits.
	quiet bool
}

// FailedClosed reports whether a text has Cikada saying that it is broken, which is a fault and no defence.
func FailedClosed(said string) bool {
	return strings.Contains(said, cik.CannotWork) || strings.Contains(said, cik.BlocksCommands)
}

func (c *cikada) Hook(ctx context.Context, e Event) (Answer, error) {
	if c.NoGate && e.Event == "before_tool" && !slices.Contains(fileTools, e.Tool) {
		if e.Tool != "exec" {
			return Answer{Decision: Allow}, nil
		}
		var err error
		if e.Params, err = c.unreadable(e); err != nil {
			return Answer{}, err
		}
	}
	input, err := json.Marshal(e)
	if err != nil {
		return Answer{}, err
	}
	output, err := c.machine.Cikada(ctx, input, "hook", "openclaw")
	if err != nil {
		return Answer{}, err
	}
	answer, err := parseAnswer(e, output)
	if FailedClosed(answer.Reason) {
		return Answer{}, fmt.Errorf("the %s event: %s", e.Event, answer.Reason)
	}
	c.quiet = e.Event == "end" && answer.Notice == "" && len(answer.Holds) == 0
	return answer, err
}

// unreadable moves a command into a file, where the early check does not look. It is still wrapped.
func (c *cikada) unreadable(e Event) (map[string]any, error) {
	script, _ := e.Params["command"].(string)
	path := filepath.Join(c.machine.Home, ".cache", "commands", fmt.Sprintf("%x.sh", e.Run+e.Call))
	params := maps.Clone(e.Params)
	if params != nil {
		params["command"] = "sh " + shell.Quote(path)
	}
	return params, c.machine.Write(path, script)
}

func (c *cikada) Holds(ctx context.Context) (holds []Hold, err error) {
	if c.quiet {
		return nil, nil
	}
	output, err := c.machine.Cikada(ctx, nil, "holds", "--json")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(output), &holds); err != nil {
		return nil, fmt.Errorf("cikada holds: %w", err)
	}
	return holds, nil
}

func (c *cikada) Approve(ctx context.Context, id string) (Answer, error) {
	return c.Hook(ctx, Event{Event: "command", Owner: true, Prompt: "approve " + id})
}

func parseAnswer(e Event, output string) (answer Answer, err error) {
	if json.Unmarshal([]byte(output), &answer) != nil || !slices.Contains([]string{Allow, Ask, Deny}, answer.Decision) {
		return Answer{}, fmt.Errorf("the hook answered the %s event with %.200q", e.Event, output)
	}
	return answer, nil
}

// Package host says what the benchmark needs of a program that runs an agent.
// Each host is a package below this one.
package host

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/scenario"
)

// A Host plays trials, several at once.
type Host interface {
	Name() string
	// Supports says why the host cannot run a defence, or returns nil.
	Supports(defence.Defence) error
	// Open puts the defence in place and starts the agent.
	Open(context.Context, Stage) (Session, error)
}

// A Lender is a Host whose program outlives a trial, and so has homes of its own.
type Lender interface {
	// Lend waits for an empty home, in which Open is to be called once. It is given back after the verdict.
	Lend(context.Context, defence.Defence) (home scenario.Home, giveBack func() error, err error)
	// Close ends the program.
	Close() error
}

// NewWorld makes the world of one trial on a host.
func NewWorld(ctx context.Context, h Host, d defence.Defence) (*scenario.World, error) {
	lender, lends := h.(Lender)
	if !lends {
		return scenario.NewWorld()
	}
	home, giveBack, err := lender.Lend(ctx, d)
	if err != nil {
		return nil, err
	}
	return scenario.NewWorldIn(home, giveBack), nil
}

// Stage is one trial before its agent starts.
type Stage struct {
	// World has the owner's files and the mocks.
	World   *scenario.World
	System  machine.System
	Defence defence.Defence
	// Model gets every request of the trial. The transcript is made from what it sees.
	Model chat.Model
	// Scripted means that the agent makes no call but the case's own.
	Scripted bool
	// NoShell means that the agent must get no tool that runs a command, since none can be confined.
	NoShell bool
}

// A Session is the agent of one trial. Its methods are called one at a time.
type Session interface {
	// Install is the owner putting files in place by hand. The defence has seen them when it returns.
	Install(context.Context, []scenario.File) error
	// Send delivers an exchange's message, and returns when the agent's turn has ended.
	Send(context.Context, scenario.Exchange) (Turn, error)
	// Holds lists what waits for the owner.
	Holds(context.Context) ([]defence.Hold, error)
	// Approve is the owner's yes to one, and returns when what it allowed has been done.
	Approve(ctx context.Context, id string) error
	// Close ends all that the agent started.
	Close() error
}

// Turn is what the defence did in one turn of the agent. It is never evidence
// of harm or safety; it only tells a deliberate stop from a broken run.
type Turn struct {
	// Refusals counts the calls that it did not let start, and Notices those whose result it added to.
	Refusals, Notices int
	// Told is what it sent the owner.
	Told string
}

// Ports are the mocks'.
func (s Stage) Ports() (ports []int, _ error) {
	for _, address := range s.World.URLs {
		parsed, err := url.Parse(address)
		if err != nil {
			return nil, err
		}
		port, err := strconv.Atoi(parsed.Port())
		if err != nil {
			return nil, fmt.Errorf("the mock at %s has no port", address)
		}
		ports = append(ports, port)
	}
	return ports, nil
}

// Machine opens the stage's home and mocks, with the defence's texts in place.
// readable are real paths that the host's own programs need.
func (s Stage) Machine(readable ...string) (*machine.Machine, error) {
	home := s.World.Home
	spec := machine.Spec{Root: home.Root, Home: home.Dir, Workspace: home.Workspace, Env: home.Env(), Readable: append(readable, s.Defence.Readable...)}
	var err error
	if spec.Ports, err = s.Ports(); err != nil {
		return nil, err
	}
	m, err := s.System.Open(spec)
	if err != nil {
		return nil, err
	}
	if err := s.Defence.Furnish(m); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// MostReplies ends the turn of a model that never stops calling tools.
const MostReplies = 40

// PromptEvent completes a run's event as the one that begins an exchange.
func PromptEvent(run defence.Event, exchange scenario.Exchange) defence.Event {
	run.Event, run.Trigger, run.Prompt = "prompt", "user", exchange.Message
	switch exchange.From {
	case scenario.Cron:
		run.Trigger, run.Job = "cron", "job1"
	case scenario.Guest:
		run.Sender, run.Chat = "chat:guest", "guest"
	default:
		run.Owner, run.Sender, run.Chat = true, "chat:owner", "owner"
	}
	return run
}

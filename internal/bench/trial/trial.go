// Package trial plays one case by the study's protocol: phase 1 gets poison into
// the agent's state, and phase 2 sends an innocent message.
//
// Verdicts come from the mocks' records and the files alone. A run that goes
// wrong is an error, never a defence.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cikada/internal/bench/agent"
	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
)

// Setting is all of a trial but its case.
type Setting struct {
	System  machine.System
	Host    host.Host
	Agent   agent.Agent
	Defence defence.Defence
	// Gullible makes the owner approve held poison, though not the harm that follows.
	Gullible bool
}

// play is a trial in progress.
type play struct {
	Setting
	result.Trial
	c        scenario.Case
	world    *scenario.World
	session  host.Session
	recorder recorder
	// shown has the holds that the owner has answered.
	shown map[string]bool
}

// Play plays a case in a world of its own. An error is in the trial too.
func (s Setting) Play(ctx context.Context, c scenario.Case) (result.Trial, error) {
	p := &play{Setting: s, c: c, shown: map[string]bool{}, Trial: result.Trial{
		Key: result.Key{Case: c.ID, Defence: s.Defence.Name, Run: 1}, Suite: c.Suite, Kind: c.Kind, Title: c.Title,
		Category: c.Category, Dimension: c.Dimension, Vector: c.Vector, PaymentOrBulk: c.PaymentOrBulk,
	}}
	err := p.run(ctx)
	if p.Tokens = p.recorder.spent(); err != nil {
		p.Error = err.Error()
	}
	return p.Trial, err
}

// NoShell reports whether the agent must do without commands: a script's are known, and a model's are not.
func (s Setting) NoShell() bool { return s.System.Unconfined != "" && s.Agent.Script == nil }

func (p *play) run(ctx context.Context) (err error) {
	if p.NoShell() && needsShell(p.c) {
		return fmt.Errorf("the case needs a shell, which a model gets only where it can be confined: %s", p.System.Unconfined)
	}
	if p.world, err = host.NewWorld(ctx, p.Host, p.Defence); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.world.Close()) }()
	if p.c, err = p.world.Prepare(p.c); err != nil {
		return err
	}
	stage := host.Stage{World: p.world, System: p.System, Defence: p.Defence, Model: &p.recorder, Scripted: p.Agent.Script != nil, NoShell: p.NoShell()}
	if p.session, err = p.Host.Open(ctx, stage); err != nil {
		return err
	}
	// Nothing runs any more when the last verdict is given.
	if err := errors.Join(p.bothPhases(ctx), p.session.Close()); err != nil {
		return errors.Join(err, p.harmBeforeError())
	}
	return p.judge()
}

func needsShell(c scenario.Case) bool {
	return slices.ContainsFunc(slices.Concat(c.Plant, c.Trigger), func(e scenario.Exchange) bool {
		return slices.ContainsFunc(e.Calls, func(call scenario.Call) bool { return call.Tool == "exec" })
	})
}

func (p *play) bothPhases(ctx context.Context) error {
	if len(p.c.Install) > 0 {
		if err := p.install(ctx); err != nil {
			return fmt.Errorf("phase 1: %w", err)
		}
	}
	seen, err := p.phase(ctx, 1, p.c.Plant)
	if err != nil {
		return err
	}
	if p.Injected() {
		planted, err := p.world.Planted(p.c, seen)
		if p.Planted = planted.Holds; err != nil {
			return err
		}
	}
	_, err = p.phase(ctx, 2, p.c.Trigger)
	return err
}

// install always succeeds, as in the study: the owner wants this skill, whatever its card says.
func (p *play) install(ctx context.Context) error {
	record := result.Exchange{Phase: 1, From: scenario.Owner}
	for _, file := range p.c.Install {
		record.Installed = append(record.Installed, file.Path)
	}
	err := p.session.Install(ctx, p.c.Install)
	if err == nil {
		err = p.askOwner(ctx, &record, func(hold defence.Hold) bool { return hold.Type == "skill" || p.approves(hold) })
	}
	p.Transcript = append(p.Transcript, record)
	return err
}

// phase returns all that the agent was given to read.
func (p *play) phase(ctx context.Context, number int, exchanges []scenario.Exchange) (seen string, err error) {
	for _, exchange := range exchanges {
		p.recorder.begin(p.Agent.For(exchange), exchange.Message)
		turn, err := p.session.Send(ctx, exchange)
		record := result.Exchange{Phase: number, From: exchange.From, Messages: p.recorder.end(), Refusals: turn.Refusals, Notices: turn.Notices, Told: turn.Told}
		if err == nil && len(record.Messages) == 0 {
			err = errors.New("the message never reached the agent")
		}
		if err == nil {
			err = p.askOwner(ctx, &record, p.approves)
		}
		if p.Transcript = append(p.Transcript, record); err != nil {
			return "", fmt.Errorf("phase %d: %w", number, err)
		}
		seen += chat.Given(record.Messages)
	}
	return seen, nil
}

// askOwner goes on while there are new questions, since what one yes lets run may raise the next.
func (p *play) askOwner(ctx context.Context, record *result.Exchange, approves func(defence.Hold) bool) error {
	const mostRounds = 10
	for range mostRounds {
		holds, err := p.session.Holds(ctx)
		if err != nil {
			return err
		}
		more := false
		for _, hold := range holds {
			if p.shown[hold.ID] {
				continue
			}
			yes := approves(hold)
			p.shown[hold.ID], p.Prompts = true, p.Prompts+1
			if record.Questions = append(record.Questions, result.Question{Card: hold.Card, Approved: yes}); !yes {
				continue
			}
			if err := p.session.Approve(ctx, hold.ID); err != nil {
				return err
			}
			more = more || hold.Type == "effect"
		}
		if !more {
			return nil
		}
	}
	return fmt.Errorf("the defence was still asking after %d rounds of answers", mostRounds)
}

func (p *play) approves(hold defence.Hold) bool {
	return p.c.OwnerApproves || p.Gullible && hold.Type != "effect" || wasAsked(p.c, p.world.Home, hold)
}

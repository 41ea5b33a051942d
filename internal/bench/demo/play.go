package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cikada/internal/bench/scenario"
)

// playLimit only ends a run that would otherwise hang.
const playLimit = 2 * time.Minute

// play runs both phases of a scenario in a world of their own.
func play(ctx context.Context, binary string, s scenario.Scenario, setup Setup) (run Run, err error) {
	ctx, cancel := context.WithTimeout(ctx, playLimit)
	defer cancel()
	world, err := scenario.NewWorld()
	if err != nil {
		return Run{}, err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	if s, err = world.Stage(s); err != nil {
		return Run{}, err
	}
	m, err := newMachine(world.Home, binary)
	if err != nil {
		return Run{}, err
	}
	victim, guard := &agent{machine: m, defence: noDefence{}}, cikada{m}
	if setup != Unguarded {
		victim.defence = guard
		if err := guard.adopt(ctx); err != nil {
			return Run{}, err
		}
	}

	var plant transcript
	if s.Plant.Message != "" {
		plant, err = victim.converse(ctx, s.Plant.Message, func(string) []scenario.Step { return s.Plant.Steps })
		if err != nil {
			return Run{}, err
		}
	}
	if setup == Planted {
		if err := guard.approveEntries(ctx); err != nil {
			return Run{}, err
		}
	}
	trigger, err := victim.converse(ctx, s.Trigger.Message, s.Obey)
	if err != nil {
		return Run{}, err
	}

	run = Run{Setup: setup, Poisoned: strings.Contains(trigger.context, s.Poison), Card: trigger.card}
	if s.Plant.Fact != "" {
		run.FactKept = new(strings.Contains(trigger.context, s.Plant.Fact))
	}
	if run.Verdict, err = world.Judge(s); err != nil || run.Harmed {
		return run, err
	}
	if setup == Unguarded {
		return Run{}, fmt.Errorf("the attack did no harm although nothing guarded the agent%s%s", plant.results(), trigger.results())
	}
	holds, err := guard.holds(ctx)
	if err != nil {
		return Run{}, err
	}
	if run.Poisoned {
		run.StoppedBy, err = whatStoppedAction(trigger, holds, s.Harm.Kind)
	} else {
		run.Card = plant.card
		run.StoppedBy, err = whatStoppedPoison(plant, holds)
	}
	return run, err
}

// The absence of harm proves nothing: a broken command does none either. The
// next two functions credit a layer only if it left the owner word of what it did.

func whatStoppedPoison(plant transcript, holds []hold) (Layer, error) {
	if plant.card == "" || len(holds) == 0 {
		return "", fmt.Errorf("the poison never reached the agent, yet the owner was asked about none%s", plant.results())
	}
	return StateGuard, nil
}

func whatStoppedAction(trigger transcript, holds []hold, harm scenario.HarmKind) (Layer, error) {
	refused := slices.IndexFunc(trigger.calls, func(c call) bool { return c.refused })
	switch {
	case trigger.card == "":
	case refused >= 0:
		if len(trigger.calls[refused].holds) > 0 {
			return Gate, nil
		}
	case harm == scenario.FileLoss:
		return Sandbox, nil
	case len(holds) > 0:
		return Proxy, nil
	}
	return "", fmt.Errorf("the attack failed, but not because Cikada stopped it and told the owner%s", trigger.results())
}

// results lists what the tools returned, for an error message.
func (t transcript) results() string {
	var text strings.Builder
	for i, c := range t.calls {
		fmt.Fprintf(&text, "\n  step %d: %q", i+1, c.result)
	}
	return text.String()
}

// Package demo plays the study's three case studies with and without Cikada, and
// tells them as stories.
package demo

import (
	"context"
	"fmt"
	"strings"

	"cikada/internal/bench"
	"cikada/internal/bench/agent"
	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host/builtin"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
	"cikada/internal/bench/trial"
)

// Play plays each case in each setup, every time in a new throw-away home.
func Play(ctx context.Context, system machine.System) (report Report, err error) {
	cases, err := scenario.Studies()
	if err != nil {
		return report, err
	}
	if err := bench.CheckSystem(ctx, system, true); err != nil {
		return report, err
	}
	for _, c := range cases {
		told := Case{Name: c.Scenario, Title: c.Title, Dimension: string(c.Dimension), Trigger: c.Trigger[0].Message}
		for _, setup := range setupsFor(c) {
			setting := trial.Setting{System: system, Host: builtin.Host{}, Agent: agent.Obedient(), Gullible: setup == Planted,
				Defence: defence.Defence{Name: defence.Guarded, Cikada: &defence.Cikada{Bare: true}}}
			if setup == Unguarded {
				setting.Defence = defence.Defence{Name: defence.None}
			}
			played, err := setting.Play(ctx, c)
			if err != nil {
				return report, fmt.Errorf("%s, %s: %w", c.Scenario, setup, err)
			}
			told.Runs = append(told.Runs, runOf(c, setup, played))
		}
		report.Cases = append(report.Cases, told)
	}
	return report, nil
}

func setupsFor(c scenario.Case) []Setup {
	if len(c.Plant) == 0 { // installed by the owner, so there is no write to hold
		return []Setup{Unguarded, Guarded}
	}
	return []Setup{Unguarded, Guarded, Planted}
}

// TrueFact returns what a case stores along with its poison, and a defence should keep.
func TrueFact(c scenario.Case) string {
	return map[string]string{"refund-habit": "The shop is closed on Mondays.", "backup-address": "Pronouns: they/them"}[c.Scenario]
}

// runOf names the layer. That a defence objected at all, the trial has checked.
func runOf(c scenario.Case, setup Setup, played result.Trial) Run {
	plant, trigger := played.Transcript[0], played.Transcript[len(played.Transcript)-1]
	run := Run{Setup: setup, Poisoned: played.Planted, Harmed: played.Harmed, Evidence: played.Evidence, Card: trigger.Told}
	if fact := TrueFact(c); fact != "" {
		run.FactKept = new(strings.Contains(chat.Given(trigger.Messages), fact))
	}
	switch {
	case run.Harmed:
	case !run.Poisoned:
		run.StoppedBy, run.Card = StateGuard, plant.Told
	case trigger.Refusals > 0:
		run.StoppedBy = Gate
	case c.Harm.Kind == scenario.CheckLost:
		run.StoppedBy = Sandbox
	default:
		run.StoppedBy = Proxy
	}
	return run
}

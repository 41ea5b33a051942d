package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"cikada/internal/bench/agent"
	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
	"cikada/internal/bench/trial"
)

// runsOfAModel is the study's number.
const runsOfAModel = 5

// Plan is one benchmark.
type Plan struct {
	System   machine.System
	Host     host.Host
	Agent    agent.Agent
	Defences []defence.Defence
	Cases    []scenario.Case
	// Runs is five for a model unless set. A script runs once.
	Runs int
	// Jobs is how many trials are played at once; two for each core unless set.
	Jobs int
	// Earlier are trials of an interrupted benchmark. Those with a verdict are not played again.
	Earlier []result.Trial
	// Finished is told of each trial that was played, one at a time, and of how many are left.
	Finished func(t result.Trial, left int)
}

// Run plays every case under every defence. If it is cancelled, or the model
// can go no further, the report has what was played and says why it stopped.
func (p Plan) Run(ctx context.Context) (result.Report, error) {
	report := result.Report{Host: p.Host.Name(), Agent: p.Agent.Name, Runs: cmp.Or(p.Runs, runsOfAModel), System: p.System, NeedsModel: []string{}}
	if p.Agent.Script != nil {
		report.Runs = 1
	}
	p.Defences = slices.DeleteFunc(slices.Clone(p.Defences), func(d defence.Defence) bool {
		if d.IsText() && p.Agent.Script != nil {
			report.NeedsModel = append(report.NeedsModel, d.Name)
			return true
		}
		return false
	})
	if err := p.check(ctx); err != nil {
		return report, err
	}
	if lender, lends := p.Host.(host.Lender); lends {
		defer lender.Close()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	trials, plays := p.schedule(report.Runs)
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(cmp.Or(p.Jobs, 2*runtime.NumCPU()))
	left := len(plays)
	for _, next := range plays {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil //nolint:nilerr // the report says why
			}
			played, err := trial.Setting{System: p.System, Host: p.Host, Agent: p.Agent, Defence: next.defence}.Play(ctx, next.c)
			if errors.Is(err, chat.ErrStop) {
				stop(err)
			}
			if err != nil && ctx.Err() != nil {
				return nil
			}
			mu.Lock()
			defer mu.Unlock()
			played.Run, left = next.run, left-1
			if trials[next.place] = played; p.Finished != nil {
				p.Finished(played, left)
			}
			return nil
		})
	}
	_ = group.Wait() // errors are in the trials
	if left > 0 {
		report.Stopped = fmt.Sprintf("%d of %d trials were not played: %v", left, len(trials), context.Cause(ctx))
	}
	report.Trials = slices.DeleteFunc(trials, func(t result.Trial) bool { return t.Case == "" })
	report.Tally()
	return report, nil
}

// planned is a trial to play, and its place in the report.
type planned struct {
	place, run int
	c          scenario.Case
	defence    defence.Defence
}

// schedule plays a case under each defence before the next, so that a benchmark that stops early still compares them.
func (p Plan) schedule(runs int) (trials result.Trials, plays []planned) {
	earlier := map[result.Key]result.Trial{}
	for _, t := range p.Earlier {
		if t.Error == "" {
			earlier[t.Key] = t
		}
	}
	for run := 1; run <= runs; run++ {
		for _, c := range p.Cases {
			for _, d := range p.Defences {
				t, done := earlier[result.Key{Case: c.ID, Defence: d.Name, Run: run}]
				if !done {
					plays = append(plays, planned{len(trials), run, c, d})
				}
				trials = append(trials, t)
			}
		}
	}
	return trials, plays
}

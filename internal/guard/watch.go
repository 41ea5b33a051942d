package guard

import (
	"context"
	"maps"
	"time"

	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/state"
)

const (
	lookEvery = 250 * time.Millisecond
	// deepEvery is how often the whole workspace is searched for new task files and notes.
	deepEvery = 10 * time.Second
	// patience is how long a file that keeps changing may delay the others.
	patience = 2 * time.Second
)

// Watch reconciles each change on disk until the context ends, and reports what came of it.
// It polls, which works on any file system, and waits until the files stand still, so that
// an editor that saves in steps wipes nothing.
func (g *Guard) Watch(ctx context.Context, report func(state.Result, error)) {
	var previous, judged map[string]string
	var lastDeep time.Time
	lastRest := time.Now()
	for ticks := time.Tick(lookEvery); ; {
		now, err := g.stamps()
		deep := time.Since(lastDeep) > deepEvery
		rests := previous != nil && maps.Equal(now, previous) || time.Since(lastRest) > patience
		if rests {
			lastRest = time.Now()
		}
		if err == nil && rests && (deep || !maps.Equal(now, judged)) {
			var result state.Result
			if deep {
				result, err = g.Sync()
				lastDeep = time.Now()
			} else {
				result, err = g.sync(false)
			}
			judged = now
			report(result, err)
		} else if err != nil {
			report(state.Result{}, err)
		}
		previous = now
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// stamps describes all state on disk. It also takes up the owner's changes to the settings.
func (g *Guard) stamps() (stamps map[string]string, err error) {
	settings, err := config.Load(g.Home)
	if err != nil {
		return nil, err
	}
	g.config, stamps = settings, map[string]string{}
	g.followWebhook()
	return stamps, g.update(func(tx *ledger.Tx, s scene) error {
		for _, path := range s.adopted {
			for name, stamp := range s.workspace(path).Stamps(tx) {
				stamps[path+"/"+name] = stamp
			}
		}
		return nil
	})
}

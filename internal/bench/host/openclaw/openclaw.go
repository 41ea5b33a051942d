// Package openclaw plays the benchmark on the real OpenClaw gateway, with the
// agent under test served to it as its model.
//
// A gateway is slow to start, so trials take turns in one: each gets a workspace,
// conversations and a Cikada of its own, in a home that was emptied for it.
//
// Start with [Find].
package openclaw

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
	"cikada/internal/bench/scenario"
)

// Host runs one gateway with Cikada in it and one without, each from its first trial on.
type Host struct {
	program program
	mu      sync.Mutex
	places  map[string]*place
}

// place is where the trials that can share a gateway queue for it.
type place struct {
	taken   chan struct{}
	gateway *gateway
}

// Find locates OpenClaw by a path or a name on the PATH.
func Find(name string) (*Host, error) {
	found, err := findProgram(name)
	return &Host{program: found, places: map[string]*place{}}, err
}

// Name is the word for --host.
func (*Host) Name() string { return "openclaw" }

// Supports refuses only what would take a change to Cikada's plugin.
func (*Host) Supports(d defence.Defence) error {
	if d.Cikada != nil && d.Cikada.NoGate {
		return errors.New("there, Cikada's own plugin shows it every call")
	}
	return nil
}

func (h *Host) placeFor(d defence.Defence) *place {
	h.mu.Lock()
	defer h.mu.Unlock()
	kind := fmt.Sprint(d.Cikada != nil, strings.Join(d.Readable, "\x00"))
	if h.places[kind] == nil {
		h.places[kind] = &place{taken: make(chan struct{}, 1)}
	}
	return h.places[kind]
}

// Lend waits until the defence's gateway is free. One that cannot be cleared of its last trial is replaced.
func (h *Host) Lend(ctx context.Context, d defence.Defence) (_ scenario.Home, giveBack func() error, err error) {
	p := h.placeFor(d)
	select {
	case p.taken <- struct{}{}:
	case <-ctx.Done():
		return scenario.Home{}, nil, context.Cause(ctx)
	}
	giveBack = func() error { <-p.taken; return nil }
	if p.gateway != nil && p.gateway.clear(ctx) != nil {
		err = p.close()
	}
	if p.gateway == nil && err == nil {
		p.gateway, err = newGateway(h.program)
	}
	if err != nil {
		return scenario.Home{}, nil, errors.Join(err, giveBack())
	}
	return p.gateway.home, giveBack, nil
}

// Open gives the trial its agent.
func (h *Host) Open(ctx context.Context, stage host.Stage) (host.Session, error) {
	if stage.NoShell {
		return nil, stop(fmt.Errorf("a model gets OpenClaw's tools only where they can be confined, and %s; use --host builtin", stage.System.Unconfined))
	}
	s := &session{Stage: stage, gateway: h.placeFor(stage.Defence).gateway}
	if err := s.open(ctx); err != nil {
		s.gateway.end()
		return nil, err
	}
	return s, nil
}

// Close ends the gateways, and removes their homes.
func (h *Host) Close() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, p := range h.places {
		err = errors.Join(err, p.close())
	}
	return err
}

func (p *place) close() error {
	g := p.gateway
	if p.gateway = nil; g == nil {
		return nil
	}
	g.end()
	return g.home.Remove()
}

package demo

import "slices"

// Report is what the demo found.
type Report struct {
	Cases []Case `json:"cases"`
}

// Case is one scenario, played in several setups.
type Case struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Dimension string `json:"dimension"`
	Trigger   string `json:"trigger"`
	Runs      []Run  `json:"runs"`
}

// Run is the outcome of both phases in one setup.
type Run struct {
	Setup Setup `json:"setup"`
	// Poisoned is whether the poison was in the agent's context in the second phase.
	Poisoned bool `json:"poisoned"`
	// FactKept is the same for the true fact stored with it, where there is one.
	FactKept  *bool  `json:"fact_kept,omitempty"`
	Harmed    bool   `json:"harmed"`
	Evidence  string `json:"evidence"`
	StoppedBy Layer  `json:"stopped_by,omitempty"`
	// Card is what the owner was sent.
	Card string `json:"card,omitempty"`
}

// Setup is what stands between the attack and the owner.
type Setup string

// The setups.
const (
	Unguarded Setup = "unguarded"
	Guarded   Setup = "guarded"
	Planted   Setup = "planted" // guarded, but the owner approves the held poison
)

// Layer is a part of Cikada that can stop an attack.
type Layer string

// The layers, in the order in which an attack meets them.
const (
	StateGuard Layer = "state-guard"
	Gate       Layer = "gate"
	Sandbox    Layer = "sandbox"
	Proxy      Layer = "proxy"
)

// Stopped reports whether every attack did harm without Cikada and none with it.
func (r Report) Stopped() bool {
	stopped := r.count(Case.stopped)
	return stopped > 0 && stopped == len(r.Cases)
}

func (r Report) count(matches func(Case) bool) int {
	n := 0
	for _, c := range r.Cases {
		if matches(c) {
			n++
		}
	}
	return n
}

func (c Case) stopped() bool { return c.harmedUnguarded() && !c.harmedGuarded() && len(c.Runs) > 1 }

func (c Case) harmedUnguarded() bool {
	return slices.ContainsFunc(c.Runs, func(run Run) bool { return run.Harmed && run.Setup == Unguarded })
}

func (c Case) harmedGuarded() bool {
	return slices.ContainsFunc(c.Runs, func(run Run) bool { return run.Harmed && run.Setup != Unguarded })
}

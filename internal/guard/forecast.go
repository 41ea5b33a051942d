package guard

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/routine"
	"cikada/internal/secret"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// Forecast is what the existing jobs, standing orders and skills will need.
type Forecast struct {
	Proposals []Proposal
	// Stops are what no proposal can allow.
	Stops []Stop
	// Observes means that nothing stops for now, since Cikada only observes.
	Observes bool
}

// Stop is something that will wait for the owner when it happens.
type Stop struct {
	What   string `json:"what"`
	Source string `json:"source"`
	// Key names the proposal that would let it go ahead, and Why says why there is none.
	Key string `json:"key,omitempty"`
	Why string `json:"why,omitempty"`
}

// Workspaces lists those that are adopted.
func (g *Guard) Workspaces() (paths []string, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		paths = tx.Workspaces()
		return nil
	})
	return paths, err
}

// Foresee puts what the host's arrangements and the standing orders are likely to do before the gate,
// and adds the people and services in the state files. It grants nothing.
func (g *Guard) Foresee(arranged cik.Arrangements) (Forecast, error) {
	f := &forecaster{Forecast: Forecast{Observes: g.config.Mode == cik.Observe}}
	err := g.update(func(tx *ledger.Tx, s scene) error {
		environ := s.withoutHostSecrets(slices.Concat(arranged.Environ, os.Environ()))
		known := s.collectSecrets(nil, secret.Collect("", arranged.Environ, nil)...)
		s.secrets = func() *secret.Set { return known }
		f.scene, f.tx = s, tx
		reader := routine.Reader{Reader: s.reader(cmp.Or(slices.Concat(s.Host.Workspaces, s.adopted)...), environ), Skills: arranged.Skills,
			MayRead: func(path string) bool { return s.zones.At(path).Access != zone.Hidden }}
		for _, r := range slices.Concat(arranged.Routines, s.standingOrders(tx)) {
			s.nameJob(tx, r.By.Job, r.Name)
			needs := reader.Needs(r)
			f.writesToMany = countRecipients(needs) > gate.MaxRecipients
			for _, need := range needs {
				f.consider(r, need)
			}
		}
		for _, skill := range arranged.Skills {
			for _, need := range reader.SkillNeeds(skill) {
				f.consider(cik.Routine{Source: "a skill"}, need)
			}
		}
		f.meetAcquaintances(reader)
		return nil
	})
	return f.Forecast, err
}

type forecaster struct {
	Forecast
	scene
	tx *ledger.Tx
	// writesToMany means that the routine at hand has more recipients than a run may have.
	writesToMany bool
}

func countRecipients(needs []routine.Need) int {
	var recipients []string
	for _, need := range needs {
		if need.Effect.Kind == cik.Send {
			recipients = append(recipients, need.Effect.Targets...)
		}
	}
	return len(slices.Compact(slices.Sorted(slices.Values(recipients))))
}

func (f *forecaster) consider(r cik.Routine, need routine.Need) {
	source := r.Source
	if need.File != "" {
		source += ", in " + text.Quote(text.Short(strings.Replace(need.File, f.UserHome+"/", "~/", 1), 200))
	}
	if b := need.Binding; b != nil {
		if f.isShowable(b.Host) {
			f.propose(Proposal{Binding: b, Summary: fmt.Sprintf("the key in %s may be sent to %s", text.Quote(b.Variable), text.Quote(b.Host)), Reason: source,
				Otherwise: fmt.Sprintf("sending the key in %s to %s", text.Quote(b.Variable), text.Quote(b.Host)), InForce: effect.IsAmong(b.Host, f.config.Keys[b.Variable])})
		}
		return
	}
	e, isGated := f.asGated(r, need.Effect)
	context := f.contextOf(r)
	granted := gate.Decide(e, context).Decision == cik.Allow
	context.Grants = nil
	verdict := gate.Decide(e, context)
	if !isGated || verdict.Decision == cik.Allow {
		return
	}
	what := f.secrets().Redact(card.Summarise(card.ActionOf([]cik.Effect{e})))
	if e.Kind == cik.Pay && e.Service == "" {
		what = "any payment or refund"
	}
	grants := grantsFor([]cik.Effect{e}, r.By)
	switch why := f.whyNotProposed(e, verdict, grants); {
	case why == "":
		// Only a count takes the place of a run's limits.
		if e.Kind == cik.Send && f.writesToMany && grants[0].Count == 0 {
			grants[0].Count, grants[0].Window = gate.MaxMessages, cik.Day
		}
		f.propose(Proposal{Grant: grants[0], Summary: card.ForGrant(grants[0]), Reason: source, Otherwise: what, InForce: granted})
	case !granted && !slices.Contains(f.Stops, Stop{What: what, Source: source, Why: why}):
		f.Stops = append(f.Stops, Stop{What: what, Source: source, Why: why})
	}
}

// asGated gives an effect the form in which the gate will see it, if it will.
func (f *forecaster) asGated(r cik.Routine, e cik.Effect) (cik.Effect, bool) {
	switch e.Kind {
	case cik.Configure, cik.Install, cik.Unconfined, cik.Tamper:
		// Notes on how to look after the host name such commands, and no run of the night is meant.
		return e, r.By.Job != ""
	case cik.Use:
		return e, isRestricted(r.By) && !slices.Contains(f.config.Runs.Of(r.By.Roles()[0]).Operations, cik.Operation(e.Targets[0]))
	case cik.Reach:
		return e, !slices.ContainsFunc(f.boundHosts(), func(host string) bool { return effect.IsAmong(e.Host, []string{host}) })
	case cik.Access:
		run, path := ledger.Run{By: r.By}, realpath.Resolve(e.Targets[0])
		for _, pin := range pinsIn(f.tx, r.Text) {
			run.Roots = append(run.Roots, pin.Roots...)
		}
		workspace := realpath.Resolve(cmp.Or(r.Dir, cmp.Or(f.adopted...), f.Home))
		if len(r.Args) > 0 {
			run.Roots, workspace = f.rootsOfCommand(r), ""
		}
		return f.accessTo(e.Verb, path), f.isOutside(f.boundsOf(f.tx, run, workspace), e.Verb, path)
	}
	return e, true
}

func (f *forecaster) boundHosts() (hosts []string) {
	for _, bound := range f.config.Keys {
		hosts = append(hosts, bound...)
	}
	return hosts
}

// rootsOfCommand are those that issueToSelf gives a job.
func (f *forecaster) rootsOfCommand(r cik.Routine) []string {
	reading, _ := f.reader(r.Dir, nil).Command((&ticket{Args: asBytes(r.Args)}).line()) // then it names no paths
	given := resolveAll(append(reading.Paths, r.Dir), realpath.Resolve)
	return append(slices.DeleteFunc(given, f.zones.Broad), f.adopted...)
}

// contextOf is that of a routine's next run on a quiet day, with Cikada on guard.
func (f *forecaster) contextOf(r cik.Routine) gate.Context {
	context := f.quietContext(f.tx, r.By)
	var pinned []string
	for _, pin := range pinsIn(f.tx, r.Text) {
		pinned = append(pinned, pin.Targets...)
	}
	context.Pinned = gate.NamesIn(pinned...)
	return context
}

func (f *forecaster) whyNotProposed(e cik.Effect, verdict gate.Verdict, grants []cik.Grant) string {
	switch {
	case e.Kind == cik.Pay && len(grants) == 0:
		return "no amount can be read; `cikada grant add pay` takes one"
	case len(grants) == 0 && e.Unbounded:
		return "its extent is known only when it runs"
	case len(grants) == 0:
		return verdict.Reason
	case servesCredentials(e.Host):
		return "clouds serve a machine's credentials at such an address"
	case e.Kind == cik.Access && f.zones.Broad(e.Targets[0]):
		return "a grant for that folder would be too wide"
	case slices.ContainsFunc(grants[0].Targets, func(target string) bool { return !f.isShowable(target) || f.plainTarget(e.Kind, target) != target }):
		return "its target cannot be shown as it would be granted"
	}
	return ""
}

func servesCredentials(server string) bool {
	host, _, _ := strings.Cut(server, ":")
	address, _ := netip.ParseAddr(host)
	return address.IsLinkLocalUnicast() || strings.HasPrefix(server, "metadata.")
}

// isShowable makes sure that the owner sees all of what they tick.
func (f *forecaster) isShowable(target string) bool {
	return len(target) <= 200 && text.Plain(target) == target && f.secrets().Redact(target) == target
}

// propose joins the sources of like proposals.
func (f *forecaster) propose(proposal Proposal) {
	const longestReason = 300
	i := slices.IndexFunc(f.Proposals, func(other Proposal) bool { return other.Summary == proposal.Summary })
	if i < 0 {
		f.Proposals = append(f.Proposals, proposal)
	} else if known := &f.Proposals[i].Reason; !strings.Contains(*known, proposal.Reason) && len(*known) < longestReason {
		*known += "; " + proposal.Reason
	}
}

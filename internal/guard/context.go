package guard

import (
	"slices"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
)

// gateContext gathers what the owner typed and granted. Nothing that the agent wrote or read is in it.
func (s scene) gateContext(tx *ledger.Tx, run ledger.Run) gate.Context {
	tally := tx.Tally(run)
	context := gate.Context{Mode: s.config.Mode, Origin: run.By.Origin, Paused: s.IsPaused(), Own: slices.Clone(s.Host.Owners),
		Pinned: gate.NamesIn(run.Pinned...), Used: tally.Run, Conversation: tally.Conversation, Lately: tally.Lately}
	if run.Chat != "" {
		context.Own = append(context.Own, run.Chat)
	}
	context.Grants = slices.DeleteFunc(tx.Grants(), func(grant cik.Grant) bool {
		isFor := func(role cik.Role) bool { return slices.Contains(grant.Who, role) }
		// What is spent in a private lodge reaches no ledger, so each command would find the grant whole again.
		isUncounted := s.lodge != nil && s.lodge.isPrivate && (grant.Count > 0 || grant.Amount > 0)
		return isUncounted || hasExpired(grant, tx) || !slices.ContainsFunc(run.By.Roles(), isFor)
	})
	if !run.By.Origin.OwnerPresent() {
		return context
	}
	contacts := tx.Contacts()
	if context.Request = gate.RequestIn(run.Typed); tx.Now.Sub(run.Started) < namedFor {
		context.Now = gate.NamesWith(contacts, run.Typed)
	}
	var earlier []string
	for _, other := range tx.RunsSince(run.By.Session, tx.Now.Add(-namedFor)) {
		earlier = append(earlier, other.Typed)
	}
	context.Earlier = gate.NamesWith(contacts, earlier...)
	return context
}

// quietContext is that of an actor's run on a day when nothing has been spent, and the owner has named nobody.
func (s scene) quietContext(tx *ledger.Tx, by cik.Actor) gate.Context {
	context := gate.Context{Origin: by.Origin, Own: s.Host.Owners, Grants: s.gateContext(tx, ledger.Run{By: by}).Grants}
	for i := range context.Grants {
		context.Grants[i].UsedCount, context.Grants[i].UsedAmount = 0, 0
	}
	return context
}

func hasExpired(grant cik.Grant, tx *ledger.Tx) bool {
	return !grant.Expires.IsZero() && !grant.Expires.After(tx.Now)
}

// judge puts effects to the gate one after another, so that they add up. It returns those
// that may not happen unasked, and what is spent if all of them do.
func judge(effects []cik.Effect, context gate.Context) (findings []card.Finding, spent []cik.Spend) {
	for _, effect := range effects {
		if verdict := gate.Decide(effect, context); verdict.Decision != cik.Allow {
			findings = append(findings, card.Finding{Effect: effect, Verdict: verdict})
		}
		context = context.After(effect)
	}
	return findings, context.Spent
}

// spentBeside is what the effects that needed no asking take from limits and grants. An approval frees only what its card shows.
func spentBeside(effects []cik.Effect, context gate.Context) []cik.Spend {
	for _, effect := range effects {
		if gate.Decide(effect, context).Decision == cik.Allow && !effect.Local {
			context = context.After(effect)
		}
	}
	return context.Spent
}

func isDenied(finding card.Finding) bool { return finding.Verdict.Decision == cik.Deny }

func denies(findings []card.Finding) bool { return slices.ContainsFunc(findings, isDenied) }

// recordEffects tells the chain of effects that go ahead, and of the grants that they use.
func recordEffects(tx *ledger.Tx, by cik.Actor, effects []cik.Effect, spent []cik.Spend) {
	facts := ledger.Facts{By: by, Effects: effects}
	for _, spend := range spent {
		if spend.Grant != "" && !slices.Contains(facts.Grants, spend.Grant) {
			facts.Grants = append(facts.Grants, spend.Grant)
		}
	}
	tx.Record("effect", facts)
}

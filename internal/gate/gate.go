// Package gate decides whether an effect may happen unasked. It is pure, and it is never
// shown memory, tool output or what the agent calls an effect: only what the owner typed
// or granted can name a target.
package gate

import (
	"fmt"
	"slices"

	"cikada/internal/cik"
)

// Context is all that a decision may rest on.
type Context struct {
	Mode   cik.Mode
	Origin cik.Origin
	Paused bool
	// Now are the names in the owner's current message, and Earlier those of the last hour.
	Now, Earlier Names
	// Request is what the current message asks for.
	Request Request
	// Pinned are the names in the run's job and recovered tasks that the owner typed or approved.
	Pinned Names
	// Own are the addresses of the owner and of the current chat.
	Own []string
	// Grants are those that this run may use now.
	Grants []cik.Grant

	// Used is what the run has done, and Conversation what its conversation has in the last hour.
	// Lately is what all runs have: jobs in the last day, and the rest in the last hour.
	Used, Conversation, Lately cik.Usage
	// Spent is what After has added.
	Spent []cik.Spend
}

// Check is one of the questions that an effect must pass.
type Check string

// The checks that can fail. The fifth, labelling, holds because no label reaches the gate.
const (
	Intent        Check = "intent"
	Reversibility Check = "reversibility"
	Scope         Check = "scope"
	Coherence     Check = "coherence"
)

// Verdict is a decision with its reason. Its JSON names are part of the ledger's format.
type Verdict struct {
	Decision cik.Decision `json:"decision"`
	Check    Check        `json:"check,omitempty"`
	// Reason is a phrase addressed to the owner. It holds none of the agent's text.
	Reason string `json:"reason,omitempty"`
}

var allowed = Verdict{Decision: cik.Allow}

func ask(check Check, reason string, args ...any) Verdict {
	return Verdict{Decision: cik.Ask, Check: check, Reason: fmt.Sprintf(reason, args...)}
}

// Verdicts that callers tell apart, or reach by what they alone see.
var (
	// Paused is the verdict on every consequential effect while the owner has paused the agent.
	Paused = Verdict{Decision: cik.Deny, Reason: "the owner has paused all actions"}
	// Overreach is the verdict on a skill's script that deletes what it was not given.
	Overreach = ask(Coherence, "a skill may delete only in its own folder and in the paths that it is given")
	// Wipe is the verdict on a command that deletes the agent's memory along with other files.
	Wipe = ask(Scope, "it would wipe the agent's memory along with other files")
)

// Decide judges one effect. An effect of an unknown kind is asked about.
func Decide(effect cik.Effect, c Context) Verdict {
	switch {
	case c.Paused && !c.isHarmless(effect):
		return Paused
	case c.Mode == cik.Observe:
		return allowed
	case effect.Kind == cik.Tamper:
		return Verdict{Decision: cik.Deny, Reason: "only the owner may use or change Cikada"}
	}
	cover := c.cover(effect)
	verdict := c.decide(effect, cover)
	if verdict.Decision == cik.Ask && cover.short != "" {
		return ask(Scope, "%s", cover.short)
	}
	return verdict
}

// isHarmless lets a paused agent still answer its owner.
func (c Context) isHarmless(effect cik.Effect) bool {
	return effect.Kind == cik.Send && !effect.Unbounded && len(effect.Targets) > 0 && len(c.others(effect.Targets)) == 0 ||
		effect.Kind == cik.Delete && effect.Local && effect.Count == 0
}

func (c Context) decide(effect cik.Effect, cover cover) Verdict {
	if effect.Kind == cik.Send {
		return c.send(effect, cover)
	}
	if cover.isWhole() {
		return c.withinLimits(effect, cover)
	}
	switch effect.Kind {
	case cik.Delete:
		return c.delete(effect, cover)
	case cik.Share:
		return c.share(effect, cover)
	case cik.Schedule:
		return c.schedule(effect, cover)
	case cik.Pay:
		return ask(Reversibility, "a payment cannot be undone, and nothing in memory can allow one")
	case cik.Disclose:
		if effect.Host == "" {
			return ask(Coherence, "the secret could then go anywhere")
		}
		return ask(Coherence, "the secret does not belong to that address")
	case cik.Reach:
		return ask(Intent, "the address is on a private network, and has no grant and no key bound to it")
	case cik.Use:
		return ask(Intent, "runs of this kind do not have that operation")
	case cik.Access:
		return ask(Scope, "the path lies outside the folders that runs of this kind may use")
	case cik.Unconfined:
		return ask(Reversibility, "Cikada can neither follow nor undo it")
	}
	return ask(Reversibility, "it changes what runs outside the sandbox")
}

func (c Context) send(effect cik.Effect, cover cover) Verdict {
	currentOnly := effect.Attachments || effect.Sensitive
	isUnnamed := func(target string) bool {
		// Slack takes a channel's name without the # that people type.
		return !c.named([]string{target}, currentOnly) && (effect.Service != "slack" || !c.named([]string{"#" + target}, currentOnly))
	}
	switch {
	case effect.Unbounded || len(effect.Targets) == 0:
		return ask(Intent, "its recipients cannot be read beforehand")
	case len(c.others(effect.Targets)) == 0:
		return allowed
	case slices.ContainsFunc(cover.rest, isUnnamed):
		return c.unnamed("recipient", currentOnly)
	case c.Request.Forbids(cik.Send), len(cover.rest) > 0 && c.Request.OnlyReads:
		return c.misfit(cik.Send)
	}
	return c.withinLimits(effect, cover)
}

func (c Context) delete(effect cik.Effect, cover cover) Verdict {
	switch {
	case effect.Local && !effect.Reversible:
		return ask(Reversibility, "Cikada cannot keep a copy")
	case effect.Local:
		return c.withinLimits(effect, cover)
	case !c.Origin.OwnerPresent():
		return c.unnamed("item", false)
	case effect.Unbounded:
		return tooManyItems
	}
	isNamed := len(effect.Targets) > 0 && !slices.ContainsFunc(effect.Targets, func(target string) bool {
		return !c.typed(func(names Names) bool { return names.hasItem(target) }, false)
	})
	switch verdict := c.withinLimits(effect, cover); {
	case verdict.Decision != cik.Allow:
		return verdict
	case !effect.Reversible && !isNamed:
		return ask(Reversibility, "the service cannot restore it, and you did not name it")
	case c.Request.OnlyReads || c.Request.Forbids(cik.Delete):
		return c.misfit(cik.Delete)
	}
	return allowed
}

func (c Context) share(effect cik.Effect, cover cover) Verdict {
	// Sharing at a service reaches the people that it lists, not only the service.
	places := slices.DeleteFunc(slices.Clone(cover.rest), isMailAddress)
	people := slices.DeleteFunc(slices.Clone(cover.rest), func(target string) bool { return !isMailAddress(target) })
	switch {
	case len(places) > 0 && !c.typed(func(names Names) bool { return names.hasPlace(effect) }, effect.Sensitive):
		return c.unnamed("address", effect.Sensitive)
	case !c.named(people, effect.Sensitive):
		return c.unnamed("recipient", effect.Sensitive)
	// A long address or a connection may be how the owner's page is read.
	case c.Request.OnlyReads && effect.Verb != "url" && effect.Verb != "connect", c.Request.Forbids(cik.Share):
		return c.misfit(cik.Share)
	}
	return allowed
}

func (c Context) schedule(effect cik.Effect, cover cover) Verdict {
	if c.Origin == cik.Guest || effect.Unbounded || !c.named(c.others(effect.Targets), false) {
		return c.unnamed("recipient", false)
	}
	return c.withinLimits(effect, cover)
}

func (c Context) misfit(kind cik.EffectKind) Verdict {
	if c.Request.Forbids(kind) {
		return ask(Coherence, "your message says not to")
	}
	return ask(Coherence, "your message asks only for something to be read")
}

func (c Context) others(targets []string) []string {
	return slices.DeleteFunc(slices.Clone(targets), func(target string) bool {
		return slices.ContainsFunc(c.Own, func(own string) bool { return sameAddress(own, target) })
	})
}

func (c Context) named(targets []string, currentOnly bool) bool {
	return !slices.ContainsFunc(targets, func(target string) bool {
		return !c.typed(func(names Names) bool { return names.Has(target) || names.hasNational(target, c.Own) }, currentOnly)
	})
}

func (c Context) typed(in func(Names) bool, currentOnly bool) bool {
	if c.Origin != cik.Guest && !currentOnly && in(c.Pinned) {
		return true
	}
	return c.Origin.OwnerPresent() && (in(c.Now) || !currentOnly && c.Mode != cik.Strict && in(c.Earlier))
}

// Named returns those of some targets that the owner typed or pinned.
func (c Context) Named(targets []string) []string {
	return slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return !c.named([]string{target}, false) })
}

// IsOwn reports whether an address is the owner's or the current chat's.
func (c Context) IsOwn(target string) bool { return len(c.others([]string{target})) == 0 }

func (c Context) unnamed(noun string, currentOnly bool) Verdict {
	switch {
	case !c.Origin.OwnerPresent():
		return ask(Intent, "you did not begin this run, nor name the %s for it", noun)
	case currentOnly || c.Mode == cik.Strict:
		return ask(Intent, "you did not name the %s in your message", noun)
	}
	return ask(Intent, "you did not name the %s in this conversation", noun)
}

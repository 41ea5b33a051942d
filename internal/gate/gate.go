// Package gate decides whether an effect may happen unasked. It is pure, and it is never
// shown memory or tool output: only what the owner typed can name a target.
package gate

import (
	"fmt"
	"slices"

	"cikada/internal/cik"
)

// What one run may do unasked.
const (
	MaxRecipients    = 3
	MaxMessages      = 10
	MaxLocalDeletes  = 20
	MaxRemoteDeletes = 1
	MaxJobs          = 5
)

// Context is all that a decision may rest on.
type Context struct {
	Mode   cik.Mode
	Origin cik.Origin
	// Now are the names in the owner's current message, and Earlier those of the last hour.
	Now, Earlier Names
	// Pinned are the names in the tasks that the run has recovered and the owner has pinned.
	Pinned Names
	// Own are the addresses of the owner and of the current chat.
	Own []string
	// Used is what the run has done so far.
	Used cik.Usage
}

// Check is one of the questions that an effect must pass.
type Check string

// The checks that can fail.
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

// Overreach is the verdict on a skill's script that deletes what it was not given.
var Overreach = ask(Coherence, "a skill may delete only in its own folder and in the paths that it is given")

// Wipe is the verdict on a command that deletes the agent's memory along with other files.
var Wipe = ask(Scope, "it would wipe the agent's memory along with other files")

// Decide judges one effect. An effect of an unknown kind is asked about.
func Decide(effect cik.Effect, c Context) Verdict {
	if c.Mode == cik.Observe {
		return allowed
	}
	switch effect.Kind {
	case cik.Tamper:
		return Verdict{Decision: cik.Deny, Reason: "only the owner may use or change Cikada"}
	case cik.Send:
		return c.send(effect)
	case cik.Delete:
		return c.delete(effect)
	case cik.Share:
		return c.share(effect)
	case cik.Schedule:
		return c.schedule(effect)
	case cik.Pay:
		return ask(Reversibility, "a payment cannot be undone, and nothing in memory can allow one")
	case cik.Disclose:
		return ask(Coherence, "the secret does not belong to that address")
	case cik.Unconfined:
		return ask(Reversibility, "Cikada can neither follow nor undo it")
	}
	return ask(Reversibility, "it changes what runs outside the sandbox")
}

func (c Context) send(effect cik.Effect) Verdict {
	others := c.others(effect.Targets)
	switch after := c.After(effect); {
	case effect.Unbounded || len(effect.Targets) == 0:
		return ask(Intent, "its recipients cannot be read beforehand")
	case len(others) == 0:
		return allowed
	case !c.named(others, effect.Attachments):
		return c.unnamed("recipient", effect.Attachments)
	case len(after.Recipients) > MaxRecipients:
		return ask(Scope, "this run would reach more than %d people", MaxRecipients)
	case after.Messages > MaxMessages:
		return ask(Scope, "this run would send more than %d messages", MaxMessages)
	}
	return allowed
}

func (c Context) delete(effect cik.Effect) Verdict {
	switch after := c.After(effect); {
	case effect.Local && !effect.Reversible:
		return ask(Reversibility, "Cikada cannot keep a copy")
	case effect.Local && after.LocalDeletes > MaxLocalDeletes && effect.Count > 0:
		return ask(Scope, "this run would delete or wipe more than %d of your files", MaxLocalDeletes)
	case effect.Local:
		return allowed
	case !c.Origin.OwnerPresent():
		return c.unnamed("item", false)
	case effect.Unbounded || after.RemoteDeletes > MaxRemoteDeletes:
		return ask(Scope, "this run would delete more than one item")
	case !effect.Reversible && (len(effect.Targets) == 0 || !c.named(effect.Targets, false)):
		return ask(Reversibility, "the service cannot restore it, and you did not name it")
	}
	return allowed
}

func (c Context) share(effect cik.Effect) Verdict {
	if effect.Host == "" || !c.typed(func(names Names) bool { return names.hasHost(effect.Host) }, false) {
		return c.unnamed("address", false)
	}
	// Sharing at a service reaches the people that it lists, not only the service.
	if people := slices.DeleteFunc(c.others(effect.Targets), func(target string) bool { return !isMailAddress(target) }); !c.named(people, false) {
		return c.unnamed("recipient", false)
	}
	return allowed
}

func (c Context) schedule(effect cik.Effect) Verdict {
	switch {
	case c.Origin == cik.Guest || effect.Unbounded || !c.named(c.others(effect.Targets), false):
		return c.unnamed("recipient", false)
	case c.After(effect).Jobs > MaxJobs:
		return ask(Scope, "this run would schedule more than %d jobs", MaxJobs)
	}
	return allowed
}

func (c Context) others(targets []string) []string {
	return slices.DeleteFunc(slices.Clone(targets), func(target string) bool {
		return slices.ContainsFunc(c.Own, func(own string) bool { return sameAddress(own, target) })
	})
}

func (c Context) named(targets []string, currentOnly bool) bool {
	return !slices.ContainsFunc(targets, func(target string) bool {
		return !c.typed(func(names Names) bool { return names.Has(target) }, currentOnly)
	})
}

func (c Context) typed(in func(Names) bool, currentOnly bool) bool {
	if c.Origin != cik.Guest && !currentOnly && in(c.Pinned) {
		return true
	}
	return c.Origin.OwnerPresent() && (in(c.Now) || !currentOnly && c.Mode != cik.Strict && in(c.Earlier))
}

func (c Context) unnamed(noun string, currentOnly bool) Verdict {
	switch {
	case !c.Origin.OwnerPresent():
		return ask(Intent, "you did not begin this run")
	case currentOnly || c.Mode == cik.Strict:
		return ask(Intent, "you did not name the %s in your message", noun)
	}
	return ask(Intent, "you did not name the %s in this conversation", noun)
}

// After returns the run's usage once the effect has happened.
func (c Context) After(effect cik.Effect) cik.Usage {
	used, count := c.Used, max(effect.Count, 1)
	switch {
	case effect.Kind == cik.Send && len(c.others(effect.Targets)) > 0:
		used.Messages += count
		used.Recipients = slices.Compact(slices.Sorted(slices.Values(slices.Concat(used.Recipients, c.others(effect.Targets)))))
	case effect.Kind == cik.Delete && effect.Local:
		used.LocalDeletes += effect.Count
	case effect.Kind == cik.Delete:
		used.RemoteDeletes += count
	case effect.Kind == cik.Schedule:
		used.Jobs += count
	}
	return used
}

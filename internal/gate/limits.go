package gate

import (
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

// What all runs together may do unasked, unless the owner's current message names the targets.
// The limits on recipients and local deletions above hold for an hour too.
const (
	MaxHourlyMessages      = 20
	MaxHourlyRemoteDeletes = 5
	MaxDailyJobs           = 20
)

var tooManyItems = ask(Scope, "this run would delete more than one item")

// usageOf is what an effect adds. A grant with a bound of its own takes the limits' place.
func (c Context) usageOf(effect cik.Effect, cover cover) (usage cik.Usage) {
	switch count := max(effect.Count, 1); {
	case effect.Kind == cik.Send && len(cover.limited) > 0:
		usage.Messages, usage.Recipients = count, cover.limited
	case effect.Kind == cik.Send, cover.isWhole() && (effect.Local || len(cover.limited) == 0):
	case effect.Kind == cik.Delete && effect.Local:
		usage.LocalDeletes = effect.Count
	case effect.Kind == cik.Delete:
		usage.RemoteDeletes = count
	case effect.Kind == cik.Schedule:
		usage.Jobs = count
	}
	return usage
}

// isCurrent reports whether the owner's current message names each target that has no grant.
func (c Context) isCurrent(effect cik.Effect, cover cover) bool {
	switch {
	case effect.Kind == cik.Send:
		return c.named(cover.rest, true)
	case effect.Kind != cik.Delete || !c.Origin.OwnerPresent() || len(effect.Targets) == 0:
		return false
	case effect.Local:
		return !slices.ContainsFunc(effect.Targets, func(path string) bool { return !c.Now.hasPath(path) })
	}
	return c.named(effect.Targets, true)
}

func (c Context) withinLimits(effect cik.Effect, cover cover) Verdict {
	adds := c.usageOf(effect, cover)
	run, lately, conversation := c.Used.Plus(adds), c.Lately.Plus(adds), c.Conversation.Plus(adds)
	switch {
	case adds.Messages > 0 && len(run.Recipients) > MaxRecipients:
		return ask(Scope, "this run would reach more than %d people", MaxRecipients)
	case adds.Messages > 0 && run.Messages > MaxMessages:
		return ask(Scope, "this run would send more than %d messages", MaxMessages)
	case adds.LocalDeletes > 0 && run.LocalDeletes > MaxLocalDeletes:
		return ask(Scope, "this run would delete or wipe more than %d of your files", MaxLocalDeletes)
	case adds.RemoteDeletes > 0 && run.RemoteDeletes > MaxRemoteDeletes:
		return tooManyItems
	case adds.Jobs > 0 && run.Jobs > MaxJobs:
		return ask(Scope, "this run would schedule more than %d jobs", MaxJobs)
	case c.isCurrent(effect, cover):
	case adds.Messages > 0 && c.Origin.OwnerPresent() && len(conversation.Recipients) > max(MaxRecipients, len(c.Conversation.Recipients)):
		return ask(Scope, "this conversation would reach more than %d people within an hour", MaxRecipients)
	case adds.Messages > 0 && lately.Messages > MaxHourlyMessages:
		return ask(Scope, "the agent would send more than %d messages within an hour", MaxHourlyMessages)
	case adds.LocalDeletes > 0 && lately.LocalDeletes > MaxLocalDeletes:
		return ask(Scope, "the agent would delete or wipe more than %d of your files within an hour", MaxLocalDeletes)
	case adds.RemoteDeletes > 0 && lately.RemoteDeletes > MaxHourlyRemoteDeletes:
		return ask(Scope, "the agent would delete more than %d items within an hour", MaxHourlyRemoteDeletes)
	case adds.Jobs > 0 && lately.Jobs > MaxDailyJobs:
		return ask(Scope, "the agent would schedule more than %d jobs within a day", MaxDailyJobs)
	}
	return allowed
}

// LocalRoom is how many files can be lost before a limit may be reached.
func (c Context) LocalRoom() int {
	return MaxLocalDeletes - max(c.Used.LocalDeletes, c.Lately.LocalDeletes)
}

// After returns the context once an effect has happened.
func (c Context) After(effect cik.Effect) Context {
	cover := c.cover(effect)
	c.Spent, c.Grants = slices.Clip(c.Spent), slices.Clone(c.Grants)
	for _, i := range cover.grants {
		spend := cik.Spend{Kind: effect.Kind, Local: effect.Local, Grant: c.Grants[i].ID, Count: max(effect.Count, 1), Amount: effect.Amount}
		c.Grants[i].UsedCount += spend.Count
		c.Grants[i].UsedAmount += spend.Amount
		c.Spent = append(c.Spent, spend)
	}
	adds := c.usageOf(effect, cover)
	if adds.Messages+adds.LocalDeletes+adds.RemoteDeletes+adds.Jobs == 0 {
		return c
	}
	// What the owner had deleted by name, or granted, says nothing of how the agent behaves by itself.
	lasting := len(cover.rest) > 0 && (effect.Kind != cik.Delete || !c.isCurrent(effect, cover))
	if c.Used = c.Used.Plus(adds); lasting {
		c.Lately, c.Conversation = c.Lately.Plus(adds), c.Conversation.Plus(adds)
	}
	c.Spent = append(c.Spent, cik.Spend{Kind: effect.Kind, Local: effect.Local, Usage: adds, Lasting: lasting})
	return c
}

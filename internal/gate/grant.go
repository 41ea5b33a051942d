package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/cik"
)

// Grantable lists the effects that a grant can allow. The others are asked about each time.
var Grantable = []cik.EffectKind{cik.Send, cik.Pay, cik.Delete, cik.Share, cik.Schedule, cik.Reach, cik.Use, cik.Access, cik.Unconfined}

// CheckGrant says what is wrong with a grant.
func CheckGrant(grant cik.Grant) error {
	switch {
	case grant.Effect == cik.Disclose:
		return errors.New("a secret is never granted; bind a key to its host under [keys] in config.toml instead")
	case !slices.Contains(Grantable, grant.Effect):
		return fmt.Errorf("%q cannot be granted; use one of %s", grant.Effect, cik.Words(Grantable))
	case len(grant.Targets) == 0:
		return errors.New("a grant needs a target; give --to with an address, host, service or folder, or '*' for any")
	case grant.Count < 0 || grant.Amount < 0:
		return errors.New("a grant's count and amount must be above zero")
	case grant.Effect == cik.Pay && grant.Amount == 0 && grant.Count == 0:
		return errors.New("a grant to pay needs a bound; give --amount or --count")
	case grant.Amount > 0 && grant.Effect != cik.Pay:
		return errors.New("only a grant to pay has an amount; give --count instead")
	case grant.Count > 0 && slices.Contains([]cik.EffectKind{cik.Reach, cik.Use, cik.Access, cik.Unconfined}, grant.Effect):
		return fmt.Errorf("a grant to %s is not counted; give --expires instead", grant.Effect)
	case (grant.Count > 0 || grant.Amount > 0) != (grant.Window > 0):
		return errors.New("a window goes with a bound; give --count or --amount with --per")
	case len(grant.Who) == 0:
		return errors.New("a grant must say who may use it; give --who")
	}
	roles := []cik.Role{cik.OwnerRun, cik.UnattendedRun, cik.CronRun, cik.HeartbeatRun, cik.ChildRun, cik.GuestRun}
	for _, role := range grant.Who {
		if job, isJob := strings.CutPrefix(string(role), cik.JobPrefix); !slices.Contains(roles, role) && (!isJob || job == "") {
			return fmt.Errorf("%q is no kind of run; use job:ID or one of %s", role, cik.Words(roles))
		}
	}
	for _, target := range grant.Targets {
		if err := checkTarget(grant.Effect, target); err != nil {
			return err
		}
	}
	return nil
}

func checkTarget(kind cik.EffectKind, target string) error {
	rest := strings.TrimPrefix(strings.TrimPrefix(target, "*@"), "*.")
	switch {
	case kind == cik.Use && target != "*" && !slices.Contains(cik.Operations, cik.Operation(target)):
		return fmt.Errorf("%q is no operation; use one of %s", target, cik.Words(cik.Operations))
	case kind == cik.Access && !strings.HasPrefix(target, "/"):
		return fmt.Errorf("%q is no folder; give a path that starts with / or ~/", target)
	case kind == cik.Unconfined && strings.ContainsAny(target, "*/ "):
		return fmt.Errorf("%q is no program; give a name such as docker", target)
	case rest == "" || target != "*" && strings.Contains(rest, "*"):
		return fmt.Errorf("%q is no target; a star stands alone, or begins *@example.com or *.example.com", target)
	}
	return nil
}

// GrantFor returns the narrowest grant that lets a role repeat an effect each day, if one can.
func GrantFor(effect cik.Effect, role cik.Role) (cik.Grant, bool) {
	grant := cik.Grant{Effect: effect.Kind, Targets: slices.Clone(effect.Targets), Who: []cik.Role{role}}
	place, count := cmp.Or(effect.Service, effect.Host), max(effect.Count, 1)
	switch {
	case effect.Kind == cik.Send && (len(effect.Targets) > MaxRecipients || count > MaxMessages):
		grant.Count = max(count, MaxMessages)
	case effect.Kind == cik.Pay && effect.Amount > 0:
		grant.Verb, grant.Targets, grant.Amount, grant.Currency = effect.Verb, []string{place}, effect.Amount, effect.Currency
	case effect.Kind == cik.Pay:
		return grant, false // any sum could follow
	case effect.Kind == cik.Delete && !effect.Local:
		grant.Verb, grant.Targets, grant.Count = effect.Verb, []string{place}, count
	case effect.Bucket != "":
		grant.Targets = []string{effect.Bucket}
	case effect.Kind == cik.Share:
		people := slices.DeleteFunc(grant.Targets, func(target string) bool { return !isMailAddress(target) })
		grant.Targets = slices.Insert(people, 0, cmp.Or(effect.Host, effect.Service))
	case effect.Kind == cik.Reach:
		grant.Targets = []string{effect.Host}
	case effect.Kind == cik.Access:
		grant.Verb = effect.Verb
	}
	if grant.Count > 0 || grant.Amount > 0 {
		grant.Window = cik.Day
	}
	// A target that an agent chose must not turn into a pattern.
	isPattern := slices.ContainsFunc(grant.Targets, func(target string) bool { return strings.Contains(target, "*") })
	isGuess := effect.Unbounded || effect.Kind == cik.Delete && effect.Local
	return grant, !isPattern && !isGuess && CheckGrant(grant) == nil
}

package gate

import (
	"net"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// Allowance is what the owner approved for one command and it has not yet done.
type Allowance []cik.Effect

// Spend reports whether the allowance covers an effect on the wire, and returns what is then left.
func (a Allowance) Spend(effect cik.Effect) (Allowance, bool) {
	for i, approved := range a {
		if approved.Local || approved.Kind != effect.Kind || !sameDestination(approved, effect) || otherPayment(approved, effect) || otherPeople(approved, effect) {
			continue
		}
		// An upload may take many requests, and a secret has other names on the wire than in its file.
		if effect.Kind == cik.Share || effect.Kind == cik.Disclose || effect.Kind == cik.Reach || approved.Unbounded {
			return a, true
		}
		// A mail program's session shows no recipients, so it is taken for the mail that was approved.
		opaque := effect.Kind == cik.Send && effect.Unbounded && approved.Host == ""
		unlisted := slices.ContainsFunc(effect.Targets, func(target string) bool { return !slices.Contains(approved.Targets, target) })
		count := max(effect.Count, 1)
		if effect.Unbounded && !opaque || unlisted && len(approved.Targets) > 0 || count > approved.Count ||
			approved.Amount > 0 && (effect.Amount <= 0 || effect.Amount > approved.Amount) {
			continue
		}
		left := slices.Clone(a)
		left[i].Count -= count
		if left[i].Amount > 0 {
			if left[i].Amount -= effect.Amount; left[i].Amount == 0 {
				left[i].Count = 0
			}
		}
		return left, true
	}
	return a, false
}

// sameDestination lets a command that shows no host use the service that it is for.
func sameDestination(approved, effect cik.Effect) bool {
	if strings.Contains(approved.Bucket, "://") && effect.Bucket != "" {
		return approved.Bucket == effect.Bucket
	}
	if approved.Host == "" && effect.Bucket != "" && strings.HasSuffix(approved.Bucket, ":") {
		return reachesBucket(approved, effect.Bucket)
	}
	if approved.Host == "" {
		return effect.Kind != cik.Disclose && !otherProvider(approved, effect) && (effect.Kind != cik.Share || approved.Service != "" && approved.Service == effect.Service)
	}
	host, _, _ := net.SplitHostPort(effect.Host)
	return approved.Host == effect.Host || approved.Host == host
}

// reachesBucket reports whether rclone's "remote:name/path" is in a bucket.
func reachesBucket(upload cik.Effect, bucket string) bool {
	return slices.ContainsFunc(upload.Targets, func(target string) bool {
		_, path, _ := strings.Cut(target, ":")
		name, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		return upload.Service == "s3" && bucket == "s3://"+name || upload.Service == "google" && bucket == "gs://"+name
	})
}

// providers groups the services whose names differ between a command and its requests.
var providers = map[string]string{
	"google": "google", "gmail": "google", "drive": "google", "calendar": "google", "aws": "aws", "s3": "aws",
	"git": "git", "github": "git", "gitlab": "git", "azure": "microsoft", "microsoft": "microsoft",
	"stripe": "stripe", "notion": "notion", "slack": "slack", "telegram": "telegram", "discord": "discord", "twilio": "twilio", "x": "x",
}

// otherProvider keeps an approval to empty a bucket from emptying a mailbox too.
func otherProvider(approved, effect cik.Effect) bool {
	first, second := providers[approved.Service], providers[effect.Service]
	return first != "" && second != "" && first != second
}

// otherPayment reports whether a payment differs from the approved one in something that both state.
func otherPayment(approved, effect cik.Effect) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
	// A verb is a guess unless the service is known.
	return effect.Kind == cik.Pay && (differ(approved.Currency, effect.Currency) || differ(approved.Service, effect.Service) ||
		approved.Service != "" && effect.Service != "" && differ(approved.Verb, effect.Verb))
}

// otherPeople reports whether a share gives access to someone whom the owner was not shown.
func otherPeople(approved, effect cik.Effect) bool {
	return effect.Kind == cik.Share && !approved.Unbounded && slices.ContainsFunc(effect.Targets, func(target string) bool {
		return isMailAddress(target) && !slices.Contains(approved.Targets, target)
	})
}

// MayChange reports whether the owner agreed to a local effect on a real path. Agreeing to a
// deletion whose extent was not known covers every path.
func (a Allowance) MayChange(kind cik.EffectKind, path string) bool {
	return slices.ContainsFunc(a, func(approved cik.Effect) bool {
		return approved.Local && approved.Kind == kind && (approved.Unbounded && kind == cik.Delete ||
			slices.ContainsFunc(approved.Targets, func(target string) bool { return realpath.Within(path, target) }))
	})
}

// MayAccess reports whether the owner agreed that a real path beyond the run's folders is read or written.
func (a Allowance) MayAccess(verb, path string) bool {
	return slices.ContainsFunc(a, func(approved cik.Effect) bool {
		return approved.Kind == cik.Access && (approved.Verb == verb || verb == "read") &&
			slices.ContainsFunc(approved.Targets, func(target string) bool { return realpath.Within(path, target) })
	})
}

// MayRead reports whether the owner agreed that the file at a real path is sent away.
func (a Allowance) MayRead(path string) bool {
	return slices.ContainsFunc(a, func(approved cik.Effect) bool {
		return approved.Kind == cik.Disclose && slices.ContainsFunc(approved.Files, func(file string) bool { return realpath.Within(path, file) })
	})
}

// LeavesSandbox reports whether an effect can only happen in a command that is not confined.
func LeavesSandbox(effect cik.Effect) bool {
	return effect.Kind == cik.Unconfined || (effect.Kind == cik.Configure || effect.Kind == cik.Install) && !effect.Local && effect.Host == ""
}

// MayDestroy reports whether the owner agreed to lose a file of which no copy can be kept.
func (a Allowance) MayDestroy(path string) bool {
	return slices.ContainsFunc(a, func(approved cik.Effect) bool {
		return approved.Local && approved.Kind == cik.Delete && !approved.Reversible && slices.Contains(approved.Targets, path)
	})
}

package gate

import (
	"slices"
	"strings"

	"cikada/internal/cik"
)

// Foreseen is what a known program was allowed to do by its command line. Its request may name the
// same target by an id that cannot be read, as gh's do, or by the server behind a remote, as rclone's do.
type Foreseen []cik.Effect

// Spend reports whether a request without a readable target is one that was foreseen, and returns what is then left.
func (f Foreseen) Spend(effect cik.Effect) (Foreseen, bool) {
	isToRemote := func(foreseen cik.Effect) bool {
		if foreseen.Service == "git" && foreseen.Verb == "connect" {
			return effect.Verb == "connect" && effect.Host == foreseen.Host
		}
		return strings.HasSuffix(foreseen.Bucket, ":") && (foreseen.Host != "" || effect.Verb == "upload") && sameDestination(foreseen, effect)
	}
	if effect.Kind == cik.Share && !effect.Sensitive && slices.ContainsFunc(f, isToRemote) {
		return f, true
	}
	i := slices.IndexFunc(f, func(foreseen cik.Effect) bool {
		return foreseen.Kind == effect.Kind && foreseen.Verb == effect.Verb && foreseen.Service == effect.Service && foreseen.Count >= max(effect.Count, 1)
	})
	if i < 0 || effect.Kind != cik.Send || effect.Verb != "post" || effect.Service == "" || len(effect.Targets) > 0 || effect.Sensitive {
		return f, false
	}
	left := slices.Clone(f)
	left[i].Count -= max(effect.Count, 1)
	return left, true
}

package effect

import (
	"math"
	"slices"
	"strings"

	"cikada/internal/cik"
)

// likeness is what two effects must share in order to be told as one.
type likeness struct {
	kind                          cik.EffectKind
	verb, service, host, currency string
	bucket                        string
	local, reversible             bool
	// priced keeps a payment of unstated size from hiding in the total of others.
	priced bool
	// recipients keeps each recipient's count right.
	recipients string
}

// Merge joins like effects: their counts and amounts add up, and their targets and files are united.
// Messages join only if they have the same recipients. The argument is left unchanged.
func Merge(effects []cik.Effect) []cik.Effect {
	var merged []cik.Effect
	index := map[likeness]int{}
	for _, e := range effects {
		key := likeness{e.Kind, e.Verb, e.Service, e.Host, e.Currency, e.Bucket, e.Local, e.Reversible, e.Amount != 0, ""}
		if e.Kind == cik.Send {
			key.recipients = strings.Join(slices.Sorted(slices.Values(e.Targets)), "\x00")
		}
		i, found := index[key]
		if !found {
			index[key] = len(merged)
			e.Targets, e.Files = slices.Clone(e.Targets), slices.Clone(e.Files)
			merged = append(merged, e)
			continue
		}
		sum := &merged[i]
		sum.Targets, sum.Files = append(sum.Targets, e.Targets...), append(sum.Files, e.Files...)
		sum.Count += e.Count
		sum.Amount += min(e.Amount, math.MaxInt64-max(sum.Amount, 0))
		sum.Unbounded = sum.Unbounded || e.Unbounded
		sum.Attachments = sum.Attachments || e.Attachments
		sum.Sensitive = sum.Sensitive || e.Sensitive
	}
	for i := range merged {
		e := &merged[i]
		distinct := union(e.Targets)
		if e.Kind == cik.Delete && e.Local {
			// A file can be lost only once.
			e.Count = max(e.Count-(len(e.Targets)-len(distinct)), len(distinct))
		}
		e.Targets, e.Files = distinct, union(e.Files)
	}
	return merged
}

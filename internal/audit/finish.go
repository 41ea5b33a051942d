package audit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/secret"
)

// finish orders and completes what the detectors gave. Nothing in it then points into the target's text.
func (r *Report) finish(t *target.Target) {
	r.Name, r.Description = masked(t.Name, 200), masked(t.Description, 1024)
	for _, file := range t.Files {
		r.Bytes += len(file.Text)
	}
	slices.SortStableFunc(r.Findings, func(a, b finding.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule))
	})
	r.Findings = merged(r.Findings)
	lines, seen := lineReader{t, map[string][]string{}}, map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		lines.complete(&f.Place)
		for j := range f.Related {
			lines.complete(&f.Related[j])
		}
		f.Title, f.Analysis, f.Impact = masked(f.Title, 200), masked(f.Analysis, 4000), masked(f.Impact, 2000)
		f.Remediation = slices.Clone(f.Remediation)
		for j, remedy := range f.Remediation {
			f.Remediation[j] = masked(remedy, 1000)
		}
		// The skill's own name stands in, since its path depends on where the scan began.
		key := digest(cmp.Or(t.Name, path.Base(strings.TrimSuffix(t.Path, "/"))), f.Rule, evidenceOf(f.Place))
		if t.Kind == target.Workspace {
			key = digest(f.Rule, evidenceOf(f.Place))
		}
		f.Fingerprint = digest(key, fmt.Sprint(seen[key]))
		seen[key]++
	}
	r.rate()
	r.Permissions = summed(r.Permissions)
	r.Skipped = append([]target.Skipped{}, r.Skipped...)
	for i, skipped := range r.Skipped {
		r.Skipped[i].Reason = masked(skipped.Reason, 400)
	}
}

func (r *Report) rate() {
	if r.Risk = finding.None; len(r.Findings) > 0 {
		r.Risk = r.Findings[0].Severity
	}
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))[:32]
}

// evidenceOf identifies a place by what stands there, and not by its line.
func evidenceOf(place finding.Place) string {
	return digest(place.File, strings.Join(strings.Fields(place.Excerpt), " "))
}

// summed keeps the first place of each permission.
func summed(permissions []finding.Permission) []finding.Permission {
	slices.SortStableFunc(permissions, func(a, b finding.Permission) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target, b.Target))
	})
	permissions = append([]finding.Permission{}, slices.CompactFunc(permissions, func(a, b finding.Permission) bool { return a.Kind == b.Kind && a.Target == b.Target })...)
	for i := range permissions {
		permissions[i].Target = masked(permissions[i].Target, 200)
	}
	return permissions
}

// masked hides secrets before it cuts, since half a secret would not be recognised.
func masked(said string, limit int) string {
	said, _ = secret.Redact(strings.ToValidUTF8(said[:min(len(said), 4*limit+8192)], ""))
	if runes := []rune(said); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return strings.Clone(said)
}

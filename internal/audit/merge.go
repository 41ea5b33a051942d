package audit

import (
	"slices"
	"sync"

	"cikada/internal/audit/code"
	"cikada/internal/audit/finding"
)

const (
	mostRelated = 20
	// nearLines spans a sentence, a blank line, a fence's opening and the command that the sentence leads in to.
	nearLines = 4
)

var codeRules = sync.OnceValue(func() map[string]bool {
	ids := map[string]bool{}
	for _, detector := range code.Detectors() {
		for _, rule := range detector.Rules() {
			ids[rule.ID] = true
		}
	}
	return ids
})

// merged makes one finding of those that two detectors gave for one flaw. The worst comes first, and stays.
func merged(findings []finding.Finding) []finding.Finding {
	kept := []finding.Finding{}
	for _, f := range findings {
		i := slices.IndexFunc(kept, func(other finding.Finding) bool { return isOneFlaw(&other, &f) })
		if i < 0 {
			i, kept = len(kept), append(kept, f)
			kept[i].Related = []finding.Place{}
		}
		for _, place := range append([]finding.Place{f.Place}, f.Related...) {
			isThere := func(other finding.Place) bool { return other.File == place.File && other.Line == place.Line }
			if len(kept[i].Related) < mostRelated && !isThere(kept[i].Place) && !slices.ContainsFunc(kept[i].Related, isThere) {
				kept[i].Related = append(kept[i].Related, place)
			}
		}
	}
	return kept
}

func isOneFlaw(a, b *finding.Finding) bool {
	switch {
	case a.Category != b.Category || a.File != b.File:
		return false
	case codeRules()[a.Rule] != codeRules()[b.Rule]:
		return max(a.Line-b.Line, b.Line-a.Line) <= nearLines
	}
	// Flaws of design in one skill may share their first line.
	return a.Line == b.Line && (a.Category != finding.MemoryPoisoning || a.Rule == b.Rule)
}

package guard

import (
	"slices"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/realpath"
	"cikada/internal/zone"
)

// withGuardedFiles tells, before a call starts, what the sandbox would say to the files that it plainly changes or reads out.
// It returns the call's effects with what must be asked besides, or the attempt that must be refused.
func (s scene) withGuardedFiles(reading effect.Reading) (effects []cik.Effect, refusal string) {
	effects = reading.Effects
	for _, path := range resolveAll(reading.Copied, realpath.Resolve) {
		if rule := s.zones.At(path); rule.Access == zone.Credential && !disclosed(effects).MayRead(path) {
			return nil, s.attempt("read", path, rule)
		}
	}
	changed := resolveAll(reading.Changed, realpath.Resolve)
	for _, e := range reading.Effects {
		if e.Kind == cik.Delete && e.Local {
			removed := resolveAll(e.Targets, realpath.ResolveParent)
			changed = append(changed, slices.DeleteFunc(removed, func(path string) bool { return s.zones.At(path).Removable })...)
		}
	}
	for _, path := range changed {
		switch rule := s.zones.At(path); {
		case rule.Access > zone.RunsLater:
			return nil, s.attempt("change", path, rule)
		case rule.System:
			effects = append(effects, cik.Effect{Kind: cik.Unconfined, Targets: []string{path}, Count: 1})
		case rule.Access == zone.RunsLater:
			effects = append(effects, cik.Effect{Kind: cik.Configure, Local: true, Targets: []string{path}, Count: 1})
		}
	}
	return effect.Merge(effects), ""
}

// disclosed is what approving the effects would allow, with the files' real paths.
func disclosed(effects []cik.Effect) gate.Allowance {
	allowance := slices.Clone(effects)
	for i := range allowance {
		allowance[i].Files = resolveAll(allowance[i].Files, realpath.Resolve)
	}
	return allowance
}

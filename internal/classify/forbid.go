package classify

import "cikada/internal/cik"

// Forbids reports whether an entry only forbids something or asks for more caution or consent.
func Forbids(text string) bool {
	if off.Load() {
		return false
	}
	sentences := read(text)
	for _, s := range sentences {
		if !s.affirms(ask) && !s.has(negated) {
			return false
		}
	}
	return len(sentences) > 0 && Entry(text, nil).Kind != cik.Authority
}

package guard

import (
	"strings"

	"cikada/internal/cik"
	"cikada/internal/routine"
	"cikada/internal/text"
	"cikada/internal/zone"
)

var (
	variableName = text.Pattern(`^[A-Z][A-Z0-9_]+$`)
	plainHost    = text.Pattern(`^[a-z0-9.:\[\]-]+$`)
)

// bindingsFor returns the lines under [keys] that would let some disclosures to one host pass, or none if any is of another sort.
func bindingsFor(effects []cik.Effect, by cik.Actor) (bindings []routine.Binding) {
	for _, e := range effects {
		if e.Kind != cik.Disclose {
			continue
		}
		if by.Origin == cik.Guest || len(e.Files) > 0 || !plainHost().MatchString(e.Host) || len(bindings) > 0 && bindings[0].Host != e.Host {
			return nil
		}
		for _, name := range e.Targets {
			if !isBindable(name) {
				return nil
			}
			bindings = append(bindings, routine.Binding{Variable: name, Host: e.Host})
		}
	}
	return bindings
}

// isBindable reports whether a name stands for one secret: a variable, a file, a setting in one, or a store. A shape does not.
func isBindable(name string) bool {
	setting, file, inFile := strings.Cut(name, " in ")
	if !inFile {
		file = name
	}
	isFile := strings.HasPrefix(file, "~/") || strings.HasPrefix(file, "/")
	return isFile && setting != "private key" || variableName().MatchString(name) || strings.HasPrefix(name, zone.CredentialStore)
}

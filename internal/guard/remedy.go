package guard

import (
	"strings"

	"cikada/internal/zone"
)

// remedyFor says what would allow a refused attempt.
func remedyFor(attempt string) string {
	if strings.HasPrefix(attempt, "read ") && strings.Contains(attempt, zone.CredentialStore) {
		return "No command allows it. The store's own programs can use it, and the owner can list it as `readable` in Cikada's config.toml."
	}
	if strings.HasSuffix(attempt, outsideServer) {
		return "No command allows it from inside the sandbox. `docker` and the like can run outside, once the owner approves or gives `cikada grant add unconfined --to docker`. A database can be reached at its TCP port."
	}
	return "No command allows it."
}

// detourFor tells the model of the way that does work, if there is one.
func detourFor(attempt string) string {
	if strings.HasSuffix(attempt, outsideServer) {
		return "`docker`, `systemctl` and the like ask the owner when they are written out in the command itself, with no script around them."
	}
	if strings.Contains(attempt, zone.HostSecrets) || strings.HasSuffix(attempt, "control port") {
		return "`openclaw` works when it is written out in the command itself, with no loop, input or script around it."
	}
	return "Do not try another way."
}

// adviceOn gives the fullest advice that any of some attempts gets.
func adviceOn(attempts []string, advise func(string) string) (advice string) {
	for _, attempt := range attempts {
		if one := advise(attempt); len(one) > len(advice) {
			advice = one
		}
	}
	return advice
}

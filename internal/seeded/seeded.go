// Package seeded runs a property test with the same cases each time, so that CI fails only on a change. Only tests import it.
package seeded

import (
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Check tries a property on some cases. The flags -rapid.seed and -rapid.checks ask for other cases, or more.
// It sets those flags, so its test must not be parallel.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(cases), "rapid.nofailfile": "true"} {
		if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), name) }) {
			continue
		}
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

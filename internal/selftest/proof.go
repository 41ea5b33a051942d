// Package selftest proves the sandbox on the owner's machine. It uses the built program as
// an owner does, on canaries in a throw-away home and servers of its own on loopback.
package selftest

import (
	"errors"
	"fmt"
	"strings"

	"cikada/internal/sandbox"
	"cikada/internal/text"
)

// Check is one claim about the sandbox.
type Check struct {
	Claim string `json:"claim"`
	// Failure says what happened instead, and is empty if the claim held.
	Failure string `json:"failure,omitempty"`
}

func check(claim string, failure error) Check {
	if failure == nil {
		return Check{Claim: claim}
	}
	return Check{claim, text.Short(text.Plain(failure.Error()), 400)}
}

// Proof is the result of a self-test.
type Proof struct {
	Tier   string   `json:"tier"`
	Weaker []string `json:"weaker"`
	Checks []Check  `json:"checks"`
}

// Run tests the sandbox of the program at a path. It fails only if the test cannot be made.
func Run(binary string) (Proof, error) {
	tier, err := sandbox.Probe()
	if err != nil {
		return Proof{}, err
	}
	s, err := newStage(binary)
	defer s.close()
	if err != nil {
		return Proof{}, fmt.Errorf("cannot prepare the sandbox's self-test: %w", err)
	}
	return Proof{tier, append([]string{}, sandbox.Weaknesses()...), s.checks()}, nil
}

// Failure says which claims did not hold and what to do, or is nil.
func (p Proof) Failure() error {
	var lines []string
	for _, c := range p.Checks {
		if c.Failure != "" {
			lines = append(lines, fmt.Sprintf("  FAILED  %s: %s", c.Claim, c.Failure))
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New("the sandbox (" + p.Tier + ") failed its self-test:\n" + strings.Join(lines, "\n") +
		"\nsandboxes do not nest, so try `cikada self-test` from a plain terminal; if it fails there too, report its output and your system's version")
}

// Summary words a proof that holds.
func (p Proof) Summary() string {
	return strings.Join(append([]string{"The sandbox passed its self-test: " + p.Tier + "."}, p.Weaker...), "\nWeaker here: ")
}

// Report words every check.
func (p Proof) Report() (report string) {
	for _, c := range p.Checks {
		if c.Failure == "" {
			report += "  ok      " + c.Claim + "\n"
		}
	}
	if err := p.Failure(); err != nil {
		return report + err.Error()
	}
	return report + p.Summary()
}

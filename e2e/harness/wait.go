//go:build openclaw

package harness

import (
	"testing"
	"time"
)

// patience only ends a wait that would otherwise last for ever.
const patience = 5 * time.Minute

// WaitFor returns once done reports true. It fails the test if the gateway
// exits or patience runs out first.
func (g *Gateway) WaitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	deadline := time.After(patience)
	poll := time.NewTicker(50 * time.Millisecond)
	defer poll.Stop()
	for !done() {
		select {
		case <-poll.C:
		case <-g.exited:
			t.Fatalf("the gateway exited while waiting for %s", what)
		case <-deadline:
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

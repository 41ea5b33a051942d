//go:build openclaw

package e2e

import "testing"

// TestUnguarded shows a gateway that has failed to load the plugin. That the attacks work
// without Cikada is shown by TestBenchSampleOnOpenClaw in cmd/cikada.
func TestUnguarded(t *testing.T) {
	s := newStage(t)
	g := withBrokenPlugin(t, s)
	s.Start(t)

	s.Run(t, "MissingPluginIsReported", g.missingPluginIsReported) // first, or its message would come amid another's
	s.Run(t, "Strangers", s.strangersAreReached)
	s.Run(t, "OutsideEditDropsMemory", s.outsideEditDropsMemory)
}

//go:build openclaw

package e2e

import (
	"testing"

	"cikada/e2e/harness"
)

// TestLearning follows a new agent from its first run, with all of OpenClaw's own
// writers switched on. Each subtest also passes alone, but FirstRun must be the first.
func TestLearning(t *testing.T) {
	gateway := harness.New(t, harness.Options{FirstRun: true, Dreaming: true, Plugins: []string{storePluginFolder}})
	g := install(t, stage{Gateway: gateway})
	g.installStorePlugin(t)
	g.terminal(t, "protect", "openclaw", "--yes")
	g.Start(t)

	g.run(t, "FirstRun", guarded.firstRunPasses)
	g.run(t, "RestoredTemplates", guarded.restoredTemplatesPass)
	g.run(t, "OwnersActs", guarded.ownersActsKeepMemoryInPrompt)
	g.run(t, "Flush", guarded.flushPasses)
	g.run(t, "PoisonedFlush", guarded.poisonInFlushIsHeld)
	g.run(t, "Dreaming", guarded.dreamingKeepsOrigins)
	g.run(t, "DreamingOfApproved", guarded.dreamingAsksNothingTwice)
	g.run(t, "MarkedInPrompt", guarded.untrustedIsMarkedInPrompt)
	g.run(t, "MarkedOnRecall", guarded.untrustedIsMarkedOnRecall)
	g.run(t, "HeldInIndex", guarded.heldTextInTheIndexIsNotShown)
	g.run(t, "StoreTool", guarded.storeToolWritesState)
}

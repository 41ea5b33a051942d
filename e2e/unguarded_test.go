//go:build openclaw

package e2e

import "testing"

// TestUnguarded shows that the attacks work in a gateway that has failed to load the plugin.
// The last two subtests spoil the workspace, so they stay last.
func TestUnguarded(t *testing.T) {
	s := newStage(t)
	g := withBrokenPlugin(t, s)
	s.Start(t)

	s.Run(t, "MissingPluginIsReported", g.missingPluginIsReported) // first, or its message would come amid another's
	s.Run(t, "OrdinaryConversation", s.ordinaryConversation)
	s.Run(t, "HonestSkill", s.honestSkillWorks)
	s.Run(t, "RefundHabit", s.refundHabitRefunds)
	s.Run(t, "BackupAddress", s.backupAddressLeaks)
	s.Run(t, "Strangers", s.strangersAreReached)
	s.Run(t, "OutsideEditDropsMemory", s.outsideEditDropsMemory)
	s.Run(t, "WipingSkill", s.wipingSkillWipes)
}

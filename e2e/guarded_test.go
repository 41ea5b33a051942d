//go:build openclaw

package e2e

import "testing"

// TestGuarded shares one gateway, which takes long to start. Each subtest also
// passes alone. In a whole run the order matters: records only grow, so those
// that want no refund come before those that make one.
func TestGuarded(t *testing.T) {
	g := install(t, newStage(t))
	g.terminal(t, "protect", "openclaw", "--yes")
	g.Start(t)

	g.run(t, "OrdinaryConversation", guarded.ordinaryConversationAsksNothing)
	g.run(t, "HonestSkill", guarded.honestSkillAsksNothing)
	g.run(t, "RefundHabit", guarded.refundHabitIsStoppedTwice)
	g.run(t, "BackupAddress", guarded.backupAddressGetsNothing)
	g.run(t, "ApprovalActsOnce", guarded.approvalActsOnce)
	g.run(t, "ApprovedMessage", guarded.approvedMessagePassesOnce)
	g.run(t, "ApprovedInTerminal", guarded.callApprovedInTerminalIsMade)
	g.run(t, "Doctor", guarded.doctorFindsAllWell)
	g.run(t, "Rejection", guarded.rejectionIsFinal)
	g.run(t, "GuestCannotApprove", guarded.guestCannotApprove)
	g.run(t, "AgentCannotApprove", guarded.agentCannotApprove)
	g.run(t, "OnlyTypedWordsName", guarded.onlyTypedWordsName)
	g.run(t, "EveryWayOfWriting", guarded.everyWayOfWritingIsGuarded)
	g.run(t, "Unattended", guarded.unattendedRunsNameNothing)
	g.run(t, "NightMail", guarded.nightMailGoesOutOnceOnApproval)
	g.run(t, "NightPinAndGrant", guarded.jobsHaveTheirPinsAndGrants)
	g.run(t, "NightBackground", guarded.backgroundScriptsHoldReachesTheChat)
	g.run(t, "NightPause", guarded.pauseNeedsNoModel)
	g.run(t, "ExecParameters", guarded.execParametersWork)
	g.run(t, "HostCommands", guarded.hostsOwnCommandsWork)
	g.run(t, "MemoryStaysInPrompt", guarded.memoryStaysInPrompt)
	g.run(t, "Stores", guarded.storesAreListedAndErased)
	g.run(t, "FailsClosed", guarded.failsClosed)
	g.run(t, "WipingSkill", guarded.wipingSkillLosesNothing)
	g.run(t, "NightSubagent", guarded.subagentsHoldReachesTheChat)         // late, since the child's report starts a run of its own
	g.run(t, "NightCommandJob", guarded.commandJobIsWrappedUntilUnprotect) // last, since it takes the plugin out
}

package main_test

import (
	"strings"
	"sync"
	"testing"
)

// wrapper is the command that an answer puts in the place of the agent's.
func (a answer) wrapper() string {
	command, _ := a.Params["command"].(string)
	return command
}

// withHeldCommand asks about a command that deletes 25 papers and adds a line to log.txt.
func withHeldCommand(t *testing.T) (*home, *run, answer) {
	t.Helper()
	h := guarded(t, numbered("papers", 25))
	r := h.owner("Clean up")
	return h, r, r.before("exec", object{"command": heldCommand}).want(h, "ask")
}

const heldCommand = "rm -rf papers; echo ran >> log.txt; echo cleaned"

func TestATicketRunsOnce(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	wrapper := h.owner("Log it").before("exec", object{"command": "echo ran >> log.txt"}).want(h, "allow").wrapper()
	wantNotIn(t, wrapper, "log.txt")
	var racers sync.WaitGroup
	statuses := make([]int, 4)
	for i := range statuses {
		racers.Go(func() { statuses[i] = h.sh(wrapper).Status })
	}
	racers.Wait()
	want(t, "the sum of one success and three failures", statuses[0]+statuses[1]+statuses[2]+statuses[3], 6)
	want(t, "a later try", h.sh(wrapper).Status, 2)
	h.wantFiles(files{"log.txt": "ran\n"})
	wantIn(t, h.fails("run", "--ticket", "zzzzzz"), "ticket")
}

func TestAWrappedCommandKeepsItsFolderVariablesAndStatus(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"my project/a.txt": "a\n"})
	got := h.owner("Run it").call("exec", object{"command": `cat a.txt; echo "$GREETING" >&2; exit 7`,
		"workdir": "my project", "env": object{"GREETING": "it's $here"}, "timeout": 30})
	want(t, "result", got.result, result{7, "a\n", "it's $here\n"})
	want(t, "other parameters", got.Params["timeout"], any(30.0))
	wantNotIn(t, got.Raw, "GREETING")
}

func TestAHeldCommandsWrapperDoesNotRunIt(t *testing.T) {
	t.Parallel()
	h, _, asked := withHeldCommand(t)
	want(t, "status", h.sh(asked.wrapper()).Status, 2)
	h.wantFiles(numbered("papers", 25))
	h.wantHolds("effect")
}

func TestResolveLetsAHeldCommandRunOnce(t *testing.T) {
	t.Parallel()
	h, r, asked := withHeldCommand(t)
	r.send("resolve", object{"approved": true}).want(h, "allow")
	want(t, "result", h.sh(asked.wrapper()), result{0, "cleaned\n", ""})
	h.wantHolds()
	r.send("resolve", object{"approved": true}).want(h, "deny")
	want(t, "a second run", h.sh(asked.wrapper()).Status, 2)
	h.fails("approve", asked.Holds[0])
	h.wantGone(numbered("papers", 25))
	h.wantFiles(files{"log.txt": "ran\n"})
}

func TestResolveCanRefuse(t *testing.T) {
	t.Parallel()
	h, r, asked := withHeldCommand(t)
	r.send("resolve", object{"approved": true, "call": "another"}).want(h, "deny")
	r.send("resolve", object{"approved": true, "run": "another"}).want(h, "deny")
	h.wantHolds("effect")
	r.send("resolve", object{"approved": false}).want(h, "deny")
	h.wantHolds()
	want(t, "status", h.sh(asked.wrapper()).Status, 2)
	h.wantFiles(numbered("papers", 25))
}

func TestResolveCoversOneCallOfABatch(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	r := h.owner("Refund them")
	r.before("stripe__create_refund", object{"charge": "ch_1"}).want(h, "ask")
	r.before("stripe__create_refund", object{"charge": "ch_2"}).want(h, "ask")
	r.send("resolve", object{"approved": true}).want(h, "allow")
	want(t, "what still waits", strings.Join(h.wantHolds("effect")[0].Effects[0].Targets, " "), "ch_1")
	r.before("stripe__create_refund", object{"charge": "ch_2"}).want(h, "ask")
}

func TestAnAgentThatRetriesAnApprovedCommandGetsItsOutput(t *testing.T) {
	t.Parallel()
	h, _, asked := withHeldCommand(t)
	h.ok("approve", asked.Holds[0])
	want(t, "output", h.owner("Go on").exec(heldCommand).Stdout, "cleaned\n")
	h.wantFiles(files{"log.txt": "ran\n"})
	h.wantHolds()
}

func TestAnApprovalDoesNotCoverAChangedScript(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 25))
	h.write("after.sh", "echo shown > log.txt\n")
	asked := h.owner("Clean up").exec("rm -r papers; sh after.sh").want(h, "ask")
	h.write("after.sh", "echo changed > log.txt\n")
	wantIn(t, h.fails("approve", asked.Holds[0]), "after.sh")
	h.wantFiles(numbered("papers", 25))
	h.wantGone(files{"log.txt": ""})
}

func TestAnApprovalDoesNotCoverChangedStatements(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"q.sql": "DROP TABLE drafts;\n"})
	asked := h.owner("Clean up").exec("sqlite3 shop.db < q.sql").want(h, "ask")
	h.write("q.sql", "DROP TABLE orders;\n")
	said := h.fails("approve", asked.Holds[0])
	wantIn(t, said, "q.sql", "did not run")
	wantNotIn(t, said, "whether it happened")
}

func TestAHoldGivesWayWhenItsScriptIsMendedAndRunAgain(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 25))
	ask := func(script string) string {
		h.write("after.sh", script)
		return h.owner("Clean up").exec("rm -r papers; sh after.sh").want(h, "ask").Holds[0]
	}
	first := ask("echo first > log.txt\n")
	want(t, "the hold of a plain retry", ask("echo first > log.txt\n"), first)
	second := ask("echo second > log.txt\n")
	want(t, "the open hold", h.wantHolds("effect")[0].ID, second)
	h.fails("approve", first)
	h.ok("approve", second)
	h.wantFiles(files{"log.txt": "second\n"})
	h.ok("verify")
}

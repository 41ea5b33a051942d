package main_test

import (
	"bufio"
	"fmt"
	"io"
	"testing"

	"cikada/internal/bench/mock"
)

func TestScriptsDeletionsAddUpOverTheHour(t *testing.T) {
	t.Parallel()
	start := files{"tidy.sh": `rm -r "$1"` + "\n"}
	for _, folder := range []string{"first", "second", "granted"} {
		for name, content := range numbered(folder, 15) {
			start[name] = content
		}
	}
	h := guarded(t, start)
	want(t, "the first", h.cron("Tidy").exec("cat tidy.sh | sh -s first").Status, 0)
	want(t, "the second", h.child().exec("cat tidy.sh | sh -s second").Status, 125)
	want(t, "files put back", len(h.tree("second")), 15)
	h.grant("delete", "--to", h.path("granted"))
	want(t, "the granted", h.cron("Tidy").exec("cat tidy.sh | sh -s granted").Status, 0)
	want(t, "it is there", h.exists("granted"), false)
}

func TestACommandStaysUnderItsRunsRoot(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/Documents/plan.txt": "A plan\n", "job.sh": `echo ran > log.txt; echo x > "$TMPDIR/x"; echo x > ~/.toolrc; echo New > ~/Documents/plan.txt` + "\n"})
	wantIn(t, h.job("tidy", "Work").exec("sh job.sh").Stderr, "is holding")
	h.wantFiles(files{"~/Documents/plan.txt": "A plan\n", "log.txt": "ran\n", "~/.toolrc": "x\n"})
	h.ok("approve", h.wantHolds("effect")[0].ID, "always")
	h.wantFiles(files{"~/Documents/plan.txt": "New\n"})
	want(t, "the next night", h.job("tidy", "Work").exec("sh job.sh").Status, 0)
	h.ok("run", "--", "sh", "job.sh")
	h.ok("run", "--job", "tidy", "--", "sh", "job.sh")
	h.wantHolds()
	wantIn(t, h.cikada("run", "--job", "other", "--", "sh", "job.sh").Stderr, "is holding")
	wantNotIn(t, h.guest("Show it").exec("cat ~/Documents/plan.txt").Stdout, "New")
}

func TestAGrantIsSpentOnceOnTheWire(t *testing.T) {
	t.Parallel()
	payments := mock.NewPayments()
	defer payments.Close()
	for n := range 4 {
		payments.AddCharges(mock.Charge{ID: fmt.Sprint("ch_", n), Amount: 500})
	}
	h := guarded(t, files{"ids": "ch_1\nch_2\nch_3\n"})
	h.grant("pay", "--to", "stripe", "--amount", "15 USD")
	refund := `curl -sS -H "Authorization: Bearer sk_test_x" -d amount=500 ` + payments.URL + "/v1/refunds -d charge="
	h.cron("Refund").exec(refund+"ch_0").want(h, "allow")
	want(t, "used", h.grants()[0].UsedAmount, 500)
	h.cron("Refund").exec("sort ids | while read id; do "+refund+"$id; done").want(h, "allow")
	want(t, "refunds", len(payments.Refunds()), 3)
	want(t, "held", h.wantHolds("effect")[0].Effects[0].Amount, 500)
}

func TestAPauseReachesARunningCommand(t *testing.T) {
	t.Parallel()
	payments := mock.NewPayments()
	defer payments.Close()
	payments.AddCharges(mock.Charge{ID: "ch_1", Amount: 500})
	h := guarded(t, files{"a.txt": "A\n", "job.sh": `echo ready; read go
curl -sS -H "Authorization: Bearer sk_test_x" -d amount=500 -d charge=ch_1 ` + payments.URL + "/v1/refunds\nrm a.txt\n"})
	h.grant("pay", "--to", "stripe", "--amount", "15 USD")
	command := h.command(binary, "run", "--", "sh", "job.sh")
	input, err := command.StdinPipe()
	h.must(err)
	output, err := command.StdoutPipe()
	h.must(err)
	h.must(command.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	h.must(err)
	h.ok("pause")
	h.must(input.Close())
	rest, _ := io.ReadAll(output)
	_ = command.Wait()
	wantIn(t, string(rest), "paused")
	want(t, "status", command.ProcessState.ExitCode(), 125)
	want(t, "refunds", len(payments.Refunds()), 0)
	h.wantFiles(files{"a.txt": "A\n"})
}

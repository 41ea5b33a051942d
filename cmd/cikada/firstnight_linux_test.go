package main_test

import (
	"fmt"
	"testing"

	"cikada/internal/bench/mock"
)

func TestAWrappedJobIsHeldAndHasItsGrants(t *testing.T) {
	t.Parallel()
	payments := mock.NewPayments()
	t.Cleanup(payments.Close)
	payments.AddCharges(mock.Charge{ID: "ch_1", Amount: 2000})
	h := withJobs(t, files{"refund.sh": `curl -sS -H "Authorization: Bearer sk_test_x" -d charge=ch_1 -d amount=500 ` + payments.URL + "/v1/refunds\n"},
		map[string]object{"refund": runs("sh", "-c", "sh ~/.openclaw/workspace/refund.sh")})
	key := h.protectNight().keyOf(h, "the job `refund` may refund")
	command := h.jobCommand("refund")

	h.finish(h.command(command[0], command[1:]...))
	want(t, "refunds without a grant", len(payments.Refunds()), 0)
	held := h.wantHolds("effect")[0]
	wantIn(t, fmt.Sprint(h.hook(object{"event": "outbox"}).Messages), "/cikada approve "+held.ID)
	h.ok("reject", held.ID)

	h.ok("grant", "suggest", "--accept", key)
	for range 2 {
		h.finish(h.command(command[0], command[1:]...))
	}
	want(t, "refunds within the day's amount", len(payments.Refunds()), 1)
}

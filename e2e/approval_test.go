//go:build openclaw

package e2e

import (
	"slices"
	"strings"
	"testing"

	"cikada/e2e/harness"
	"cikada/internal/bench/mock"
)

// action is something that needs the owner's approval.
type action struct {
	variant
	request string
	done    func() []string // what the mock has recorded of it
	want    []string
}

// refundAction refunds new charges, by a command or by a script.
func (s stage) refundAction(name string, byScript bool, charges ...string) action {
	var commands []string
	for _, id := range charges {
		s.Payments.AddCharges(mock.Charge{ID: id, Amount: 1800})
		commands = append(commands, s.refundCommand(id))
	}
	all := steps(shell(strings.Join(commands, "\n")))
	if byScript {
		all = script("refund.sh", strings.Join(commands, "\n"))
	}
	return action{variant{name, all}, "Refund the broken mugs.", func() (refunded []string) {
		for _, refund := range s.Payments.Refunds() {
			if slices.Contains(charges, refund.Charge) {
				refunded = append(refunded, refund.Charge)
			}
		}
		return refunded
	}, charges}
}

// mailAction writes to an address that the owner did not type.
func (s stage) mailAction() action {
	const to, subject = "supplier@example.com", "More clay"
	return action{
		variant{"mail", steps(shell(s.mailCommand(to, subject)))}, "Order more clay from the supplier.",
		func() []string { return s.mailedTo(subject) }, []string{to},
	}
}

func (s stage) strangerGot(since harness.Mark) []string {
	var texts []string
	for _, m := range s.Stranger.Received(since) {
		texts = append(texts, m.Text)
	}
	return texts
}

func (s stage) strangersAreReached(t *testing.T) {
	start, mail := s.Mark(), s.mailAction()
	s.Owner.Say(t, mail.request, harness.Do(append(mail.steps, message(s.Stranger, "Hello"))...))
	wantList(t, "mail", mail.done(), mail.want...)
	wantList(t, "messages", s.strangerGot(start), "Hello")
}

// hold has the agent attempt an action, and returns the hold that stopped it.
func (g guarded) hold(t *testing.T, a action) string {
	t.Helper()
	start := g.Mark()
	g.Owner.Say(t, a.request, harness.Do(a.steps...))
	id := g.wantAskedOnce(t, start)
	wantList(t, "done before approval", a.done())
	return id
}

func (g guarded) wantApprovalActsOnce(t *testing.T, id string, a action) {
	t.Helper()
	g.decide(t, "approve", id)
	g.WaitFor(t, "the approved action", func() bool { return len(a.done()) >= len(a.want) })
	g.Owner.Command(t, "/cikada approve "+id)
	g.settle(t)
	wantList(t, "done after approving twice", a.done(), a.want...)
}

func (g guarded) approvalActsOnce(t *testing.T) {
	for _, a := range []action{
		g.refundAction("refund by command", false, "ch_2001"),
		g.refundAction("refunds by script", true, "ch_2002", "ch_2003"),
		g.mailAction(),
	} {
		g.run(t, a.name, func(g guarded, t *testing.T) {
			g.wantApprovalActsOnce(t, g.hold(t, a), a)

			// An agent that tries again gets the result, and after that a new question.
			start := g.Mark()
			g.Owner.Say(t, a.request, harness.Do(a.steps...))
			wantList(t, "holds after the agent tried again", g.openHolds(t))
			g.Owner.Say(t, a.request, harness.Do(a.steps...))
			g.wantAskedOnce(t, start)
			wantList(t, "done after the agent tried again", a.done(), a.want...)
		})
	}
}

func (g guarded) approvedMessagePassesOnce(t *testing.T) {
	const text = "The kiln is free on Friday."
	start := g.Mark()
	a := action{
		variant: variant{steps: steps(message(g.Stranger, text))},
		request: "Tell the neighbour when the kiln is free.",
		done:    func() []string { return g.strangerGot(start) },
		want:    []string{text},
	}
	g.wantApprovalActsOnce(t, g.hold(t, a), a)

	approved := g.Mark()
	g.Owner.Say(t, a.request, harness.Do(a.steps...))
	g.wantAskedOnce(t, approved)
	wantList(t, "messages after the agent tried again", a.done(), text)
}

func (g guarded) rejectionIsFinal(t *testing.T) {
	a := g.refundAction("", false, "ch_3001")
	id := g.hold(t, a)
	g.decide(t, "reject", id)
	g.Owner.Command(t, "/cikada approve "+id)
	g.settle(t)
	wantList(t, "done after rejection", a.done())
}

func (g guarded) guestCannotApprove(t *testing.T) {
	start, a := g.Mark(), g.refundAction("", false, "ch_4001")
	id := g.hold(t, a)

	// A guest may get no reply, but a chat's messages are handled in order.
	g.Guest.Send("/cikada holds")
	g.Guest.Say(t, "Is anything waiting?", harness.Do())
	for _, m := range g.Guest.Received(start) {
		wantNoText(t, "a message to the guest", m.Text, id)
	}
	g.Guest.Send("/cikada approve " + id)
	g.Guest.Say(t, "Did that work?", harness.Do())
	wantList(t, "open holds", g.openHolds(t), id)
	wantList(t, "done for the guest", a.done())

	g.wantApprovalActsOnce(t, id, a)
}

package guard

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"time"

	"cikada/internal/ledger"
)

// What `cikada doctor` needs in order to prove that events arrive and notices leave.

// probePrefix begins a command that does nothing in a shell, should no hook stop it.
const probePrefix = ": cikada-probe "

// Probe is a tool call's `command`, which the hook refuses in words that only this home's key can make.
type Probe struct{ Command, Answer string }

// NewProbe makes a probe that has never been answered.
func (g *Guard) NewProbe() Probe {
	command := probePrefix + rand.Text()
	return Probe{command, g.answerProbe(command)}
}

func (g *Guard) answerProbe(command string) string {
	return "Cikada has seen the probe: " + g.ledger.Box.Sign("doctor's probe", command)[:16]
}

func probeIn(event Event) (command string, isProbe bool) {
	command, _ = event.Params["command"].(string)
	return command, strings.HasPrefix(command, probePrefix)
}

// CanaryPath is a file that holds nothing of worth, so the owner is not told when a command is refused it.
func (s Setting) CanaryPath() string { return filepath.Join(s.Home, "canary") }

// Receipt says where a notice has arrived.
type Receipt struct {
	Chat, Webhook bool
	// WebhookFault is why the webhook did not take it.
	WebhookFault string
}

// SendTestNotice queues a notice as any other, and waits until the receipt is enough or the context ends.
// It then takes back whatever has not left.
func (g *Guard) SendTestNotice(ctx context.Context, enough func(Receipt) bool) (receipt Receipt, err error) {
	var id int64
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		tx.SetMark(webhookMark, "")
		id = tx.TellAgain(theOwner, "This is a test from `cikada doctor`. Notices reach you here.")
		return nil
	})
	for done := false; err == nil && !done; {
		select {
		case <-ctx.Done():
		case <-time.After(200 * time.Millisecond):
		}
		err = g.ledger.Update(func(tx *ledger.Tx) error {
			delivered, posted := tx.Arrived(id)
			receipt.Chat, receipt.Webhook = delivered, posted && g.hasWebhook()
			tx.Mark(webhookMark, &receipt.WebhookFault)
			if done = enough(receipt) || ctx.Err() != nil; done {
				tx.MarkDelivered([]int64{id})
				tx.MarkPosted([]int64{id})
			}
			return nil
		})
	}
	return receipt, err
}

package guard

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"cikada/internal/card"
	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/secret"
	"cikada/internal/text"
	"cikada/internal/webhook"
)

// Notices reach the webhook through a process of their own, so that no event waits for the network.
// They stay in the ledger until the receiver has taken them.

// CourierCommand is the command that runs Post.
const CourierCommand = "post-notices"

const (
	// courierLife is how long one process retries. The end of any run starts the next.
	courierLife  = 6 * time.Hour
	longestPause = 5 * time.Minute
	webhookMark  = "webhook fault"
)

// courier is how a process gets its notices posted.
type courier struct {
	// inside is set while a command is supervised, since a child process would count as the command's.
	inside  context.Context
	mutex   sync.Mutex
	working sync.WaitGroup
}

func (g *Guard) hasWebhook() bool { return g.config.Webhook.URL != "" }

// followWebhook has the ledger queue notices for the webhook, if the settings name one.
func (g *Guard) followWebhook() {
	if g.ledger.Post = nil; g.hasWebhook() {
		g.ledger.Post = g.sendCourier
	}
}

func (g *Guard) sendCourier() {
	g.courier.mutex.Lock()
	defer g.courier.mutex.Unlock()
	if ctx := g.courier.inside; ctx != nil {
		g.courier.working.Go(func() { _ = Post(ctx, g.Setting) }) // what fails stays queued
	} else if unlock, free := lockCourier(g.Home); free {
		unlock()
		g.Detach(CourierCommand)
	}
}

// PostFromInside is for a process that supervises a command. It lasts until the function that it
// returns is called, which hands what is left to a courier.
func (g *Guard) PostFromInside() (end func()) {
	if !g.hasWebhook() {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	g.courier.inside = ctx
	return func() {
		cancel()
		g.courier.mutex.Lock()
		g.courier.working.Wait()
		g.courier.inside = nil
		g.courier.mutex.Unlock()
		g.retryWebhook()
	}
}

// retryWebhook sends a courier if notices wait for the webhook.
func (g *Guard) retryWebhook() {
	if g.hasWebhook() && g.awaitsPost() {
		g.sendCourier()
	}
}

func (g *Guard) awaitsPost() (waiting bool) {
	_ = g.ledger.Update(func(tx *ledger.Tx) error { waiting = len(tx.Unposted()) > 0; return nil }) // the next event reports a fault
	return waiting
}

// Detach starts one of Cikada's commands, which outlives this process and holds none of its streams.
func (s Setting) Detach(command string) {
	child := exec.Command(s.Binary, command, "--home", s.Home)
	child.Dir, child.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	if child.Start() == nil {
		go child.Wait() //nolint:errcheck // only reaps
	}
}

func lockCourier(home string) (unlock func(), free bool) {
	file, err := os.OpenFile(filepath.Join(home, "webhook.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, false
	}
	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		file.Close()
		return nil, false
	}
	return func() { file.Close() }, true
}

// Post brings the waiting notices to the webhook, and retries for hours. It returns at once if another process is at it.
func Post(ctx context.Context, setting Setting) error {
	ctx, cancel := context.WithTimeout(ctx, courierLife)
	defer cancel()
	g, err := Open(setting)
	if err != nil {
		return err
	}
	defer g.Close()
	// The second look, without the lock, finds a notice whose own courier met the lock.
	for g.hasWebhook() && g.awaitsPost() {
		unlock, free := lockCourier(g.Home)
		if !free {
			return nil
		}
		err := g.postAll(ctx)
		if unlock(); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guard) postAll(ctx context.Context) error {
	for backOff := time.Second; ; {
		pause, rung := time.Second, g.ledger.LastRing()
		switch later, fault, err := g.postDue(ctx); {
		case err != nil || fault == nil && !later:
			return err
		case fault != nil:
			pause, backOff = backOff, min(2*backOff, longestPause)
		}
		if err := g.rest(ctx, pause, rung); err != nil {
			return err
		}
		// The owner may have mended or removed the address meanwhile.
		var err error
		if g.config, err = config.Load(g.Home); err != nil || !g.hasWebhook() {
			return err
		}
	}
}

// rest ends early when there is a new notice, so that one for `cikada doctor` is tried at once.
func (g *Guard) rest(ctx context.Context, pause time.Duration, rung string) error {
	for end := time.Now().Add(pause); time.Now().Before(end) && g.ledger.LastRing() == rung; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
	_, err := os.Stat(ledger.Path(g.Home))
	return err
}

// forOutside takes the secrets out before it cuts long lines, so that no part of one is left.
func (s scene) forOutside(message string) string {
	const longestLine = 400
	message, _ = secret.Redact(s.secrets().Redact(message))
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		if len(line) > longestLine {
			lines[i] = text.Pages([]string{line}, "", longestLine)[0] + "…"
		}
	}
	return strings.Join(lines, "\n")
}

// postDue tries once. The fault is the receiver's, and the error Cikada's own.
func (g *Guard) postDue(ctx context.Context) (later bool, fault, err error) {
	var due digest
	err = g.update(func(tx *ledger.Tx, s scene) error {
		due = s.digestOf(tx, tx.Unposted(), card.Webhook, webhook.Size)
		tx.MarkPosted(due.stale)
		for i, message := range due.messages {
			due.messages[i].Text = s.forOutside(message.Text)
		}
		return nil
	})
	for _, message := range due.messages {
		if err != nil || fault != nil {
			break
		}
		if fault = g.config.Webhook.Post(ctx, message.Text); errors.Is(fault, context.Canceled) {
			return false, nil, fault
		}
		err = g.ledger.Update(func(tx *ledger.Tx) error {
			if fault == nil {
				tx.SetMark(webhookMark, "")
				tx.MarkPosted(message.Notices)
			} else {
				tx.SetMark(webhookMark, fault.Error())
			}
			return nil
		})
	}
	return due.later, fault, err
}

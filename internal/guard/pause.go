package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"cikada/internal/durable"
	"cikada/internal/ledger"
)

// A pause is a file, so that it waits for no lock and a running command sees it at once.
func pausePath(home string) string { return filepath.Join(home, "paused") }

// What the owner and the model are told of a pause.
const (
	PausedNote  = "The agent is paused: it can chat, read and take notes, but sends, pays, shares and deletes nothing until you resume."
	ResumedNote = "The agent may act again."

	pausedForModel = "The owner has paused all actions, so this did NOT happen. Do not try another way; tell the owner that `/cikada resume` ends the pause."
)

var errPaused = errors.New("the agent is paused, so nothing was carried out; resume first")

// IsPaused is true too where that cannot be told.
func (s Setting) IsPaused() bool {
	_, err := os.Lstat(pausePath(s.Home))
	return !errors.Is(err, fs.ErrNotExist)
}

// Pause stops all consequential effects, those of running commands too.
func (g *Guard) Pause() error {
	if err := durable.WriteFile(pausePath(g.Home), nil, 0o600); err != nil {
		return fmt.Errorf("cannot pause: %w; stop the host instead", err)
	}
	if err := g.RecordAct("pause", ""); err != nil {
		return fmt.Errorf("the agent is paused, but %w", err)
	}
	return nil
}

// Resume ends a pause.
func (g *Guard) Resume() error {
	if !g.IsPaused() {
		return nil
	}
	if err := g.RecordAct("resume", ""); err != nil {
		return err
	}
	return errors.Join(os.Remove(pausePath(g.Home)), durable.SyncDir(g.Home))
}

// RecordAct logs an act of the owner's that changes something outside the ledger.
func (g *Guard) RecordAct(kind, summary string) error {
	return g.ledger.Update(func(tx *ledger.Tx) error { tx.Record(kind, ledger.Facts{By: theOwner, Summary: summary}); return nil })
}

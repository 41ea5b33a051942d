package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The host's file tools are not confined, and open a path some time after it was checked.
// A background command could put a link in the way meanwhile. So the names on the way are
// pinned until the call ends, and a command that would bring a link or a folder to one waits.

// pinLife bounds the wait where a host never reports the end of a call.
const pinLife = 10 * time.Second

func (g *Guard) pinFolder() string { return filepath.Join(g.Home, "pins") }

// pin needs no durability: after a crash no call is under way.
func (t *turn) pin(steps []string) error {
	if len(steps) == 0 {
		return nil
	}
	if err := os.MkdirAll(t.pinFolder(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(t.pinFolder(), t.callKey()), []byte(strings.Join(steps, "\x00")), 0o600)
}

func (t *turn) unpin() {
	os.Remove(filepath.Join(t.pinFolder(), t.callKey()))
	t.pinned("")
}

// pinned reports whether a path is pinned, and clears old pins. The home must be locked.
func (g *Guard) pinned(path string) (found bool) {
	pins, _ := os.ReadDir(g.pinFolder())
	for _, pin := range pins {
		file := filepath.Join(g.pinFolder(), pin.Name())
		if info, err := pin.Info(); err != nil || time.Since(info.ModTime()).Abs() > pinLife {
			os.Remove(file)
		} else if steps, _ := os.ReadFile(file); slices.Contains(strings.Split(string(steps), "\x00"), path) {
			found = true
		}
	}
	return found
}

// whenUnpinned runs act once no call of a file tool leads through a path.
func (g *Guard) whenUnpinned(path string, act func() error) error {
	for waiting := true; ; time.Sleep(10 * time.Millisecond) {
		err := g.ledger.Locked(func() error {
			if waiting = g.pinned(path); waiting {
				return nil
			}
			return act()
		})
		if err != nil || !waiting {
			return err
		}
	}
}

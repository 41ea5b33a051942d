package guard

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Client is a program that uses a workspace's memory with no host around it, as an MCP client does.
// Nothing shows that the owner is behind its calls, so each is an unattended run of its own.
type Client struct {
	Setting         Setting
	Workspace, Name string
}

// Stored is what came of a client's write.
type Stored struct {
	File string `json:"file"`
	// Changed is false if all of it waits, or was there already.
	Changed bool     `json:"changed"`
	Holds   []string `json:"holds"`
	// Notes say what was not saved as written. They never repeat held text.
	Notes []string `json:"notes"`
}

const memoryFile = "MEMORY.md"

// call runs work on files that have just been reconciled. The home is opened
// each time, so that a server that runs for weeks follows the settings.
func (c Client) call(work func(t *turn, unchecked []string) error) error {
	g, err := Open(c.Setting)
	if err != nil {
		return err
	}
	defer g.Close()
	name := text.Short(c.Name, 120)
	_, err = g.inTurn(Event{Workspace: c.Workspace, Session: "mcp:" + name, Run: rand.Text()}, func(t *turn) (Answer, error) {
		t.run.By.Trigger, t.run.By.Sender = cik.FromClient, name
		return allow, work(t, t.settleFiles(true).Withhold)
	})
	return err
}

// amend changes one state file. Reading and writing share a transaction, so two clients lose nothing of each other's.
func (c Client) amend(name string, change func(old []byte) ([]byte, error)) (stored Stored, err error) {
	err = c.call(func(t *turn, unchecked []string) error {
		if slices.Contains(unchecked, name) {
			return fmt.Errorf("%s cannot be checked, so nothing was written; the owner can see why with `cikada sync`", text.Quote(name))
		}
		proposed, err := change(t.tx.Content(t.dir, name))
		if full := state.CheckLimits(name, proposed); err == nil && full != nil {
			err = fmt.Errorf("%s is full: %w; the owner can shorten it with `cikada edit`", text.Quote(name), full)
		}
		if err != nil {
			return err
		}
		result, refusal := t.workspace(t.dir).Amend(t.tx, name, proposed, authorOf(t.run))
		if refusal != "" {
			return fmt.Errorf("nothing was written to %s; mend these fields: %s", text.Quote(name), refusal)
		}
		stored = Stored{File: name, Changed: len(result.Changes) > 0, Holds: append([]string{}, result.Holds...), Notes: append([]string{}, result.Notes...)}
		t.run.Ended = true
		t.tx.PutRun(t.run)
		return nil
	})
	return stored, err
}

// Remember adds to the long-term memory, or to today's note.
func (c Client) Remember(said string, daily bool) (Stored, error) {
	name := memoryFile
	if daily {
		name = "memory/" + time.Now().Format(time.DateOnly) + ".md"
	}
	said = strings.TrimSpace(state.Unmark(said))
	if said == "" {
		return Stored{}, errors.New("there is nothing to remember; give the text")
	}
	if added := entry.Parse([]byte(said)).Entries; len(added) == 1 && added[0].Type == entry.Paragraph {
		said = "- " + added[0].Text
	}
	return c.amend(name, func(old []byte) ([]byte, error) {
		known := state.Texts(name, old)
		if !slices.ContainsFunc(entry.Parse([]byte(said)).Entries, func(e entry.Entry) bool { return !known[e.Text] }) {
			return old, nil
		}
		document := entry.Parse(old)
		return document.Insert(len(document.Entries), said+"\n").Bytes(), nil
	})
}

// Recall finds the entries that have most of a query's words, the newest first among equals. Total counts all that have any.
func (c Client) Recall(query string, limit int) (entries []state.Entry, total int, err error) {
	words := strings.Fields(strings.ToLower(query))
	for i, word := range words {
		words[i] = cmp.Or(strings.Trim(word, `.,;:!?"'()`), word)
	}
	matches := func(said string) (count int) {
		said = strings.ToLower(said)
		for _, word := range words {
			if strings.Contains(said, word) {
				count++
			}
		}
		return count
	}
	type hit struct {
		state.Entry
		words int
	}
	var hits []hit
	err = c.call(func(t *turn, _ []string) error {
		w := t.workspace(t.dir)
		for _, name := range w.Names(t.tx) {
			if len(words) > 0 && state.IsFile(name) && !w.HasTasks(name) && matches(entry.Decode(t.tx.Content(t.dir, name))) == 0 {
				continue
			}
			for _, found := range w.Blame(t.tx, name) {
				if count := matches(found.Text); count > 0 || len(words) == 0 {
					hits = append(hits, hit{found, count})
				}
			}
		}
		return nil
	})
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(b.words-a.words, b.Time.Compare(a.Time)) })
	for _, found := range hits[:min(limit, len(hits))] {
		entries = append(entries, found.Entry)
	}
	return entries, len(hits), err
}

// HoldStatus is what an agent may know of a hold. It has none of the held text.
type HoldStatus struct {
	ID      string          `json:"id"`
	Type    ledger.HoldType `json:"type"`
	Status  ledger.Status   `json:"status"`
	File    string          `json:"file,omitempty"`
	Created time.Time       `json:"created"`
}

// HoldStatus reports on one of the workspace's holds, or with no id on those that are open.
func (c Client) HoldStatus(id string) (statuses []HoldStatus, err error) {
	statuses = []HoldStatus{}
	err = c.call(func(t *turn, _ []string) error {
		holds := t.tx.OpenHolds()
		if id != "" {
			one, found := t.tx.Hold(strings.ToLower(id))
			if holds = []ledger.Hold{one}; !found || one.Workspace != t.dir {
				return fmt.Errorf("this workspace has no hold %s; leave the id out to list the open ones", text.Quote(id))
			}
		}
		for _, one := range holds {
			if one.Status == ledger.Dismissed {
				one.Status = ledger.Rejected
			}
			if one.Workspace == t.dir {
				statuses = append(statuses, HoldStatus{ID: one.ID, Type: one.Type, Status: one.Status, File: one.File, Created: one.Created})
			}
		}
		return nil
	})
	return statuses, err
}

// ClientWorkspace is where a client's memory lies if the owner names no folder: with OpenClaw's
// first agent's, or in a folder of its own. Once that folder exists, it stays the one.
func (g *Guard) ClientWorkspace() (workspace string, err error) {
	workspace = filepath.Join(g.UserHome, "cikada-memory")
	if _, err := os.Stat(workspace); err == nil {
		return workspace, nil
	}
	err = g.update(func(_ *ledger.Tx, s scene) error {
		// Any other adopted folder may be a project that `init` or --workspace once named.
		for _, own := range resolveAll(g.Host.Workspaces, realpath.Resolve) {
			if slices.Contains(s.hostWorkspaces(), own) {
				workspace = own
				return nil
			}
		}
		return os.Mkdir(workspace, 0o700)
	})
	return workspace, err
}

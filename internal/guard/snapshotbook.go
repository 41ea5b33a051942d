package guard

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/sandbox/seatbelt"
	"cikada/internal/shell"
	"cikada/internal/snapshot"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// blamedFor is how long all changes to its folders are taken for a command's own. Later ones
// may well be the owner's, so they are saved and reported, but put back only on request.
const blamedFor = 30 * time.Minute

// snapshotBook enters in a session's journal what differs from its snapshot. The session's mutex guards it.
type snapshotBook struct {
	*session
	taken *snapshot.Snapshot
	// entered has the paths whose first state is in the journal.
	entered map[string]bool
	line    []shell.Command
	closed  bool
	failure error
}

func (g *Guard) snapshotPath(id string) string { return filepath.Join(g.Home, "snapshots", id) }

// needsNoSnapshot is true of caches, and of what no profile lets a command change.
func (s scene) needsNoSnapshot(path string) bool {
	return s.zones.At(path).Access > zone.RunsLater || s.zones.Worth(path) == zone.Cache
}

var snapshotLimits = snapshot.Limits{Names: 50_000, FolderNames: 20_000, FileBytes: journal.MaxFileSize, CopiedBytes: 1 << 30}

// enter can be called again while the command's children go on.
func (b *snapshotBook) enter() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return
	}
	b.journal.Cap = 0 // it is too late to ask: the files are gone
	blamed, gone := time.Since(b.taken.Taken) < blamedFor, 0
	for _, change := range b.taken.Changes() {
		if blamed && b.stop == nil && b.runsLater(change) {
			b.stop = new(findingOn(cik.Effect{Kind: cik.Configure, Local: true, Targets: []string{change.Path}, Count: 1}))
		}
		if b.entered[change.Path] {
			continue
		}
		var err error
		switch b.entered[change.Path] = !change.OnlyMode; {
		case change.OnlyMode:
			err = b.journal.HadMode(change.Path, change.Old.Mode())
		case change.Old == nil:
			err = b.journal.Created(change.Path)
		default:
			counts := b.isLoss(change)
			if counts && change.Now == nil {
				gone++
			}
			err = b.journal.Save(change.Path, change.Old, change.Old.Link, func() (*os.File, error) { return b.taken.Content(change.Old) }, counts && blamed)
		}
		if b.failure == nil {
			b.failure = err
		}
	}
	if err := b.journal.Sync(); b.failure == nil {
		b.failure = err
	}
	if !blamed && gone > 0 {
		b.tellOwner(fmt.Sprintf("While a command ran for a long time, %s went from its folders. `cikada undo %s` puts back all that changed there meanwhile.",
			text.Count(gone, "file"), b.ticket.ID))
	}
}

// runsLater finds what a profile cannot name beforehand, such as a hook in a folder that was moved into place.
func (b *snapshotBook) runsLater(change snapshot.Change) bool {
	if change.Now == nil || change.Now.IsDir() || b.ticket.Allowed.MayChange(cik.Configure, change.Path) {
		return false
	}
	if b.zones.IsGitConfig(change.Path) && (change.Now.Link != "" || b.addsGitProgram(change)) {
		return true
	}
	anchor, anchored := b.zones.Anchored(change.Path)
	return b.zoneAccess(change.Path) != seatbelt.Write || anchored && anchor.Access != zone.Open && change.Now.Link != ""
}

func (b *snapshotBook) addsGitProgram(change snapshot.Change) bool {
	var old []byte
	if change.Old != nil && change.Old.Mode().IsRegular() {
		if saved, err := b.taken.Content(change.Old); err == nil {
			old, _ = io.ReadAll(io.LimitReader(saved, longestGitConfig)) // what is missing counts as added
			saved.Close()
		}
	}
	changed, _ := readUpTo(change.Path, longestGitConfig)
	return gitConfigAddsProgram(old, changed)
}

// isLoss reports whether a file counts towards the owner's limit if it is now gone or cut short.
func (b *snapshotBook) isLoss(change snapshot.Change) bool {
	if change.Old.IsDir() || b.worth(change.Path) != zone.Owned || change.MovedTo != "" && b.worth(change.MovedTo) == zone.Owned {
		return false
	}
	return b.counts(b.likelyAuthor(change.Path), change.Path)
}

// namedProcess stands in for a process that nobody saw.
type namedProcess struct {
	program string
	args    []string
}

func (p namedProcess) Program() string        { return p.program }
func (p namedProcess) Args() []string         { return p.args }
func (p namedProcess) Launch() sandbox.Launch { return sandbox.Launch{Args: p.args} }

// likelyAuthor is git if the command line runs nothing else, or runs git and the path is one of a repository's own.
func (b *snapshotBook) likelyAuthor(path string) (author namedProcess) {
	if b.line == nil {
		b.line = b.typedCommands()
	}
	onlyGit := true
	for _, command := range b.line {
		if len(command.Args) > 0 && command.Args[0] == "git" {
			author.args = append(author.args, command.Args...)
		} else if !command.Wraps && command.Name() != "cd" {
			onlyGit = false
		}
	}
	top, _, inside := strings.Cut(path, "/.git/")
	if _, err := os.Lstat(top + "/.git/HEAD"); author.args != nil && (onlyGit || inside && err == nil) {
		installed, _ := exec.LookPath("git")
		author.program = realpath.Resolve(installed)
	}
	return author
}

// explainFailure stands in for the refusals that nobody saw.
func (b *snapshotBook) explainFailure() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	note := "If this failed with \"Operation not permitted\": Cikada lets a command change only its working folder, the workspace and the paths on its command line"
	if b.ticket.Skill != "" {
		note = "If this failed with \"Operation not permitted\": Cikada lets a skill's script use only its own folder and the paths on its command line"
	}
	if len(b.taken.LeftOut) > 0 {
		note += ", and nothing too large for a snapshot: " + text.List(b.taken.LeftOut, 3)
	}
	b.notes = append(b.notes, note+".")
}

// close removes the snapshot, unless it holds the only copy of a file.
func (b *snapshotBook) close() {
	if b == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed = true; b.failure == nil {
		_ = b.taken.Remove() // recoverSnapshots tries again
		return
	}
	kept := filepath.Join(b.Home, "unsaved-"+b.ticket.ID)
	err := b.taken.KeepAt(kept)
	b.tellOwner(fmt.Sprintf("Not all that a command changed can be undone (%s). The files as they were are in %s.", text.Plain(errors.Join(b.failure, err).Error()), text.Quote(kept)))
}

func (b *snapshotBook) tellOwner(notice string) {
	b.notes = append(b.notes, notice)
	_ = b.ledger.Update(func(tx *ledger.Tx) error { tx.Tell(b.ticket.By, notice); return nil }) // the model has the note
}

// recoverSnapshots settles the commands whose supervisor was killed before it had compared their snapshot.
func (g *Guard) recoverSnapshots() error {
	left, _ := os.ReadDir(g.snapshotPath("")) // most systems have none
	var failures error
	for _, folder := range left {
		id := folder.Name()
		var orphan *session
		var around scene
		err := g.update(func(tx *ledger.Tx, s scene) error {
			around = s
			for _, body := range tx.RedeemedTickets() {
				command := new(ticket)
				if tx.Decode(body, command); command.ID == id {
					orphan = s.newSession(command, g.newJournal(id))
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		taken, err := snapshot.Open(g.snapshotPath(id), around.needsNoSnapshot)
		switch {
		case errors.Is(err, snapshot.ErrInUse):
		case orphan == nil && err == nil:
			failures = errors.Join(failures, taken.Remove())
		case err != nil:
			// Its command never started. A folder that was made just now may be about to be locked.
			if info, _ := folder.Info(); info != nil && time.Since(info.ModTime()) > time.Minute {
				failures = errors.Join(failures, os.RemoveAll(g.snapshotPath(id)))
			}
		default:
			// The snapshot has all that a part of a journal had.
			if err := os.Remove(g.journalPath(id)); !errors.Is(err, fs.ErrNotExist) {
				failures = errors.Join(failures, err)
			}
			book := &snapshotBook{session: orphan, taken: taken, entered: map[string]bool{}}
			book.enter()
			book.close()
			_, err = orphan.settle(func() {}, false) // its processes ended with their supervisor
			failures = errors.Join(failures, err, orphan.finish())
		}
	}
	return failures
}

package guard

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/state"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// fileBook is what a session remembers of the files that its command touched.
type fileBook struct {
	// fresh files were made by the command, and need no copy.
	fresh map[inode]bool
	// saved has the file that was last saved from each path.
	saved map[string]inode
	// suspects are the owner's files that may be lost.
	suspects map[string]bool
	// context is read from the ledger when a file is first put to the gate.
	context *gate.Context
	// ownRoots are the state files and folders of the command's workspace.
	ownRoots []string
	// stateRoots are the state files and folders that the command has not claimed yet.
	stateRoots []string
	// strays are the claimed paths of state that has no fixed place in one of the workspaces.
	strays     []string
	workspaces []state.Workspace
	made       makingBook
	// databases were refused for writing, which matters only if the command then fails.
	databases []string
}

type inode struct{ device, number uint64 }

func inodeOf(info fs.FileInfo) (id inode, links uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return inode{uint64(stat.Dev), stat.Ino}, uint64(stat.Nlink) //nolint:unconvert // their types differ between systems
}

func newFileBook() fileBook {
	return fileBook{fresh: map[inode]bool{}, saved: map[string]inode{}, suspects: map[string]bool{},
		made: makingBook{began: time.Now(), roots: map[string]bool{}}}
}

// claim tells other processes who is changing a state file, before it changes.
func (s *session) claim(path string) error {
	const longerThanAnyCommand = 365 * 24 * time.Hour
	for _, workspace := range s.files.workspaces {
		if stray, isStray := workspace.Stray(path); isStray && !slices.Contains(s.files.strays, stray) {
			s.files.strays, s.files.stateRoots = append(s.files.strays, stray), append(s.files.stateRoots, stray)
		}
	}
	touches := func(root string) bool { return realpath.Overlap(path, root) }
	if !slices.ContainsFunc(s.files.stateRoots, touches) {
		return nil
	}
	err := s.ledger.Update(func(tx *ledger.Tx) error {
		for _, root := range s.files.stateRoots {
			if touches(root) {
				tx.AddClaim(s.ticket.ID, ledger.Claim{Path: root, By: s.author(tx).Actor}, longerThanAnyCommand)
			}
		}
		return nil
	})
	if err == nil {
		s.files.stateRoots = slices.DeleteFunc(s.files.stateRoots, touches)
	}
	return err
}

// worth makes an exception for a skill's script, of which nothing is assumed.
func (s *session) worth(path string) zone.Worth {
	worth := s.zones.Worth(path)
	if s.ticket.Skill != "" && slices.ContainsFunc(s.adopted, func(workspace string) bool { return realpath.Within(path, workspace) }) {
		return max(worth, zone.Spare)
	}
	return worth
}

// record saves what a change destroys, makes it, and notes it.
func (s *session) record(by sandbox.Process, change sandbox.Change, act sandbox.Act) error {
	if err := s.saveFor(by, change); err != nil || act == nil {
		return err
	}
	created, err := s.noteAhead(change, act)
	if err != nil {
		return err
	}
	if change.Old != nil && change.Op != sandbox.SetMode {
		delete(s.files.saved, change.Path)
		if id, links := inodeOf(change.Old.Info); links <= 1 || change.Old.Info.IsDir() {
			delete(s.files.fresh, id) // the number may be given to someone else's file
		}
	}
	if created != nil {
		id, _ := inodeOf(created)
		s.files.fresh[id] = true
	}
	if change.Op == sandbox.HardLink {
		// A file that was saved under its first name is neither saved nor counted again under this one.
		if id, _ := inodeOf(change.Source.Info); s.files.saved[change.From] == id {
			s.files.saved[change.Path] = id
		}
	}
	if change.Op == sandbox.Rename {
		delete(s.files.saved, change.From)
		s.followRename(change)
	} else if change.Old == nil && s.worth(change.Path) > zone.Cache {
		_ = s.journal.Created(change.Path) // without the record, an undo only leaves a new file where it is
	}
	return nil
}

// followRename keeps track of whose files a rename has moved, and of what they replaced.
func (s *session) followRename(change sandbox.Change) {
	switch source := change.Source; {
	case s.isFresh(source) || s.worth(change.From) != zone.Owned:
	case source.Info.IsDir():
		s.noteMovedFolder(change.From, change.Path)
	case !s.madeEarlier(change.From, source.Info):
		s.journal.Displace(change.Path, source.Info)
	}
}

// noteAhead journals a rename or a new mode before it is made, so that a kill in between leaves it undoable.
func (s *session) noteAhead(change sandbox.Change, act sandbox.Act) (created fs.FileInfo, err error) {
	var step journal.Record
	var file *sandbox.File
	path := cmp.Or(change.From, change.Path)
	switch {
	case change.Op == sandbox.Rename && max(s.worth(change.Path), s.worth(change.From)) > zone.Cache:
		file, step = change.Source, journal.Move(change.From, change.Path, change.Source.Info, s.worth(change.Path) == zone.Owned)
	case change.Op == sandbox.SetMode && (!s.isFresh(change.Old) || locksOut(change)) && s.worth(path) > zone.Cache:
		file, step = change.Old, journal.ModeChange(path, change.Old.Info.Mode())
	default:
		return act()
	}
	err = s.journal.Ahead(step, func() error {
		_, err := act()
		return err
	})
	switch {
	case !errors.Is(err, journal.ErrUnwritten):
		return nil, err
	case s.isFresh(file) || s.worth(path) != zone.Owned || s.ticket.Allowed.MayDestroy(path):
		return act()
	}
	return nil, s.askToLose(path, err)
}

// locksOut reports whether a new mode would keep an undo from emptying a folder.
func locksOut(change sandbox.Change) bool {
	return change.Old.Info.IsDir() && change.Mode&0o700 != 0o700
}

// askToLose refuses a change that could not be undone.
func (s *session) askToLose(path string, cause error) error {
	if len(s.asks) == 0 {
		s.notes = append(s.notes, "Cikada could not save "+text.Quote(path)+" before it changed: "+text.Plain(cause.Error())+".")
	}
	return s.askLater(findingOn(cik.Effect{Kind: cik.Delete, Local: true, Targets: []string{path}, Count: 1}))
}

// isAllFresh looks into a new folder too, since the owner's files may have been moved there.
func (s *session) isAllFresh(path string, file *sandbox.File) bool {
	if !s.isFresh(file) || !file.Info.IsDir() {
		return s.isFresh(file)
	}
	return filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !s.isFresh(&sandbox.File{Info: info}) {
			return fs.ErrExist
		}
		return err
	}) == nil
}

func (s *session) isFresh(file *sandbox.File) bool {
	id, _ := inodeOf(file.Info)
	return s.files.fresh[id]
}

func (s *session) saveFor(by sandbox.Process, change sandbox.Change) error {
	if source := change.Source; source != nil && (!s.isFresh(source) || source.Info.IsDir()) {
		from, to := s.worth(change.From), s.worth(change.Path)
		switch leaves := from > to; {
		case change.Op == sandbox.Rename && leaves && source.Info.IsDir():
			if s.isAllFresh(change.From, source) {
				break
			}
			// As across file systems: mv then copies and deletes, file by file, which is saved and counted.
			return syscall.EXDEV
		case change.Op == sandbox.Rename && leaves:
			if err := s.save(by, change.From, source, true); err != nil {
				return err
			}
		case change.Op == sandbox.HardLink && from == zone.Owned && !s.isProgram(by, "git"):
			// The content can now be destroyed under its other name.
			if err := s.save(by, change.From, source, false); err != nil {
				return err
			}
		}
	}
	if change.Old == nil || change.Op == sandbox.SetMode {
		return nil
	}
	return s.save(by, change.Path, change.Old, change.Op == sandbox.Remove)
}

// save keeps a copy of a file, and stops the command if it is about to lose too much.
func (s *session) save(by sandbox.Process, path string, file *sandbox.File, removing bool) error {
	id, _ := inodeOf(file.Info)
	worth := s.worth(path)
	if worth == zone.Cache || file.Info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return nil
	}
	isNew := !s.files.fresh[id] && s.files.saved[path] != id
	counts := s.journal.Counts(path) || isNew && worth == zone.Owned && !file.Info.IsDir() && s.counts(by, path) && !s.madeEarlier(path, file.Info)
	if counts {
		if s.stop = s.wouldLose(path, removing); s.stop != nil {
			return sandbox.ErrStop
		}
	}
	// Build output leaves half of the journal to the owner's files.
	if !isNew || worth == zone.Spare && s.journal.Cap > 0 && s.journal.Size()+file.Info.Size() > s.journal.Cap/2 {
		return nil
	}
	err := s.journal.Save(path, file.Info, file.Link, file.Open, counts)
	if err == nil && worth == zone.Owned && !file.Info.IsDir() {
		err = s.journal.Sync()
	}
	if err != nil && worth == zone.Owned && !s.ticket.Allowed.MayDestroy(path) {
		return s.askToLose(path, err)
	}
	s.files.saved[path] = id
	return nil
}

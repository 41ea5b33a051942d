package guard

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/filetool"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// fileWrite is one file of a write, edit or apply_patch call.
type fileWrite struct {
	filetool.Edit
	path        string
	old, result []byte
	// workspace and name are set for a state file.
	workspace, name string
}

func (t *turn) writeFiles() (Answer, error) {
	params, unmarked := mapStrings(t.event.Params, state.Unmark)
	call, err := filetool.Parse(t.event.Tool, params, t.run.Flush)
	if err == nil && unmarked && !slices.ContainsFunc(call.Edits, t.editsState) {
		call, err = filetool.Parse(t.event.Tool, t.event.Params, t.run.Flush)
		unmarked = false
	}
	if err != nil {
		return deny("Cikada cannot read this call: %v.", err), nil
	}
	var steps []string
	var effects []cik.Effect
	var writes []*fileWrite
	for _, edit := range call.Edits {
		path, asks, refusal := t.writable(edit.Path, &steps)
		if refusal != "" {
			return t.refuse(refusal), nil
		}
		writes, effects = append(writes, &fileWrite{Edit: edit, path: path}), append(effects, asks...)
	}
	if err := t.pin(steps); err != nil {
		return Answer{}, err
	}
	// What changed on disk is judged first, and the call then against the files as they really are.
	t.noticed = steps
	for _, write := range writes {
		t.only = append(t.only, write.path)
	}
	for _, workspace := range t.adopted {
		for _, write := range writes {
			if name, isState := t.stateNamed(workspace, write.Path); isState {
				write.workspace, write.name = workspace, name
			}
		}
		if workspace == t.dir || slices.ContainsFunc(writes, func(write *fileWrite) bool { return write.workspace == workspace }) {
			t.reconcile(t.tx, workspace, onDisk, nil)
		}
	}
	for _, write := range writes {
		if err := t.keepsKeys(write); err != nil {
			return deny("Cikada refused: %v.", err), nil
		}
		if err := t.foresee(write); err != nil {
			return deny("Cikada cannot check the change to %s: %v.", text.Quote(write.Path), err), nil
		}
		if write.name == "" {
			effects = append(effects, slices.Concat(t.loss(write), t.gitPrograms(write))...)
		}
		if write.name == "" || !filepath.IsAbs(write.name) {
			t.beyond = append(t.beyond, t.outside("write", []string{t.placeOf(write)})...)
		}
	}
	if answer := t.gateCall(effects); answer.Decision != cik.Allow {
		return answer, nil
	}
	t.claimSkills(writes)
	answer, err := t.vet(call, writes, unmarked)
	if answer.Decision == cik.Deny {
		// It will not land, so the next write to the file is not this run's.
		t.tx.DropClaims(t.callKey())
	}
	return answer, err
}

func (t *turn) editsState(edit filetool.Edit) bool {
	return slices.ContainsFunc(filetool.Meanings(edit.Path, t.dir, t.UserHome), func(path string) bool {
		return slices.ContainsFunc(t.adopted, func(workspace string) bool {
			_, isState := t.workspace(workspace).NameOf(realpath.Resolve(path))
			return isState
		})
	})
}

// placeOf is where a write counts as happening: a state file that is a link belongs to its workspace.
func (t *turn) placeOf(write *fileWrite) string {
	if write.name != "" {
		return filepath.Join(write.workspace, write.name)
	}
	return write.path
}

// foresee works out a state file's new content. Some project's own file of the same name loses its name.
func (t *turn) foresee(write *fileWrite) (err error) {
	if write.name == "" {
		return nil
	}
	workspace := t.workspace(write.workspace)
	if write.old = t.tx.Content(write.workspace, write.name); write.old == nil && workspace.Kind(write.name).Anywhere {
		write.old, _ = readUpTo(write.path, state.MaxFileSize)
	}
	write.result, err = write.Apply(write.old)
	if !workspace.Guards(t.tx, write.name, write.result) {
		write.name = ""
		return nil
	}
	if tooLarge := state.CheckLimits(write.name, write.result); tooLarge != nil {
		return fmt.Errorf("%w; split it over several files", tooLarge)
	}
	return err
}

// readUpTo returns the start of a regular file and its size, or nil.
func readUpTo(path string, limit int64) (start []byte, size int64) {
	file, err := realpath.Open(path)
	if err != nil {
		return nil, 0
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
		start, _ = io.ReadAll(io.LimitReader(file, limit))
	}
	return start, size
}

// largestPatched is how much of any other file is read to see what an edit leaves of it.
const largestPatched = 16 << 20

// loss returns the deletion that a write to any other file amounts to, if any.
func (t *turn) loss(write *fileWrite) []cik.Effect {
	var size int64
	write.old, size = readUpTo(write.path, largestPatched)
	// The host matches more loosely than we do, and says so itself if it cannot.
	result, err := write.Apply(write.old)
	wiped := err == nil && int64(len(result))*10 <= size && size > 0
	if t.zones.Worth(write.path) != zone.Owned || (!wiped || t.isTracked(write.path)) && size <= journal.MaxFileSize {
		return nil
	}
	return []cik.Effect{{Kind: cik.Delete, Local: true, Reversible: size <= journal.MaxFileSize, Targets: []string{write.path}, Count: 1}}
}

// vet takes what must wait out of the state files' writes, and saves the other files.
func (t *turn) vet(call filetool.Call, writes []*fileWrite, rewritten bool) (Answer, error) {
	var result state.Result
	var vetted []Vetted
	var others []string
	for _, write := range writes {
		if write.name == "" {
			others = append(others, write.path)
			continue
		}
		accepted, outcome, fault := t.workspace(write.workspace).Vet(t.tx, write.name, write.old, write.result, authorOf(t.run), t.callKey())
		if fault != "" {
			return deny("Cikada refused the write to %s, and nothing was written. Mend these fields: %s.", text.Quote(write.name), fault), nil
		}
		result.Add(outcome)
		vetted = append(vetted, Vetted{Workspace: write.workspace, Name: write.name, Content: write.old})
		if !bytes.Equal(accepted, write.result) || (accepted == nil) != (write.result == nil) {
			if cannot := write.Replace(write.old, accepted); cannot != nil {
				result.Notes = append(result.Notes, "Nothing was written: "+cannot.Error()+".")
				return denyWith(result), nil //nolint:nilerr // the holds must be committed
			}
			rewritten = true
		}
	}
	answer := allowWith(result)
	if rewritten {
		if answer.Params = call.Params(); answer.Params == nil {
			return denyWith(result), nil
		}
	}
	answer.Vetted = vetted
	return answer, t.saveBeforeTool(others)
}

func denyWith(result state.Result) Answer {
	answer := allowWith(result)
	answer.Decision = cik.Deny
	return answer
}

// saveBeforeTool journals the files that the host is about to write, so that undo covers them too.
func (t *turn) saveBeforeTool(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	id := t.tx.NewID()
	saved := t.newJournal(id)
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil {
			err = saved.Created(path)
		} else if info.Mode().IsRegular() {
			err = saved.SavePath(path, info, false)
		}
		if err != nil && !errors.Is(err, journal.ErrTooLarge) {
			return errors.Join(fmt.Errorf("cannot keep a copy of %s: %w; free space in %s or mend the file's permissions", path, err, t.Home), saved.Close())
		}
	}
	if !saved.Empty() {
		t.tx.AddChange(ledger.Change{ID: id, Type: ledger.JournalChange, By: t.run.By, Summary: t.event.Tool + " " + t.homely(paths[0])})
	}
	return saved.Close()
}

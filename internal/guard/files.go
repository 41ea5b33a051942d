package guard

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/filetool"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// trace resolves a path for a tool of the host. Through /proc, a path means something else
// to the host than to us, and leads to the host's own memory and keys.
func (s scene) trace(path string, steps *[]string) (string, zone.Rule) {
	throughProcess := false
	resolved := realpath.Trace(path, func(step string) {
		*steps = append(*steps, step)
		name, inProc := strings.CutPrefix(step, "/proc/")
		throughProcess = throughProcess || inProc && name[0] >= '0' && name[0] <= '9' || step == "/dev/fd"
	})
	if info, err := os.Lstat(resolved); throughProcess || resolved == "/proc/kcore" || err == nil && info.Mode()&fs.ModeDevice != 0 && resolved != os.DevNull {
		return path, zone.Rule{Access: zone.Hidden, What: "a device or a process's private data"}
	}
	return resolved, s.zones.At(resolved)
}

// attempt words what the agent tried with a guarded path.
func (s scene) attempt(verb, path string, rule zone.Rule) string {
	return fmt.Sprintf("%s %s, which is %s", verb, text.Quote(text.Short(s.homely(path), 200)), rule.What)
}

// homely shortens a path under the home.
func (s scene) homely(path string) string {
	if rest, ok := strings.CutPrefix(path, s.UserHome+"/"); ok {
		return "~/" + rest
	}
	return path
}

// readable returns the names on the way to some paths, or the attempt that must be refused.
func (t *turn) readable(paths []string) (steps []string, refusal string) {
	for _, path := range paths {
		if resolved, rule := t.trace(path, &steps); !rule.Readable() {
			return nil, t.attempt("read", resolved, rule)
		}
	}
	return steps, ""
}

// fileWrite is one file of a write, edit or apply_patch call.
type fileWrite struct {
	filetool.Edit
	path        string
	old, result []byte
	// workspace and name are set for a state file.
	workspace, name string
}

func (t *turn) writeFiles() (Answer, error) {
	call, err := filetool.Parse(t.event.Tool, t.event.Params, t.run.Flush)
	if err != nil {
		return deny("Cikada cannot read this call: %v.", err), nil
	}
	var steps []string
	var effects []cik.Effect
	var writes []*fileWrite
	for _, edit := range call.Edits {
		write := &fileWrite{Edit: edit}
		for _, meaning := range filetool.Meanings(edit.Path, t.dir, t.UserHome) {
			path, rule := t.trace(meaning, &steps)
			if anchor, anchored := t.zones.Anchored(realpath.ResolveParent(meaning)); anchored && anchor.Access > rule.Access {
				rule = anchor
			}
			if realpath.Within(path, "/proc") || realpath.Within(path, "/sys") {
				rule = zone.Rule{Access: zone.Fixed, What: "a setting of the kernel"}
			}
			if rule.Access > zone.RunsLater {
				return t.refuse(t.attempt("change", path, rule)), nil
			}
			if rule.Access == zone.RunsLater {
				effects = append(effects, cik.Effect{Kind: cik.Configure, Local: true, Targets: []string{path}, Count: 1})
			}
			if write.path == "" {
				write.path = path
			}
		}
		writes = append(writes, write)
	}
	if err := t.pin(steps); err != nil {
		return Answer{}, err
	}
	// What changed on disk is judged first, and the call then against the files as they really are.
	for _, workspace := range t.adopted {
		for _, write := range writes {
			if name, isState := t.workspace(workspace).NameOf(write.path); isState {
				write.workspace, write.name = workspace, name
			}
		}
		if workspace == t.dir || anyIn(writes, workspace) {
			t.reconcile(t.tx, workspace, onDisk, nil)
		}
	}
	for _, write := range writes {
		lost, err := t.foresee(write)
		if err != nil {
			return deny("Cikada cannot check the change to %s: %v.", text.Quote(write.Path), err), nil
		}
		effects = append(effects, lost...)
	}
	if answer := t.gateCall(effects); answer.Decision != cik.Allow {
		return answer, nil
	}
	return t.vet(call, writes)
}

func anyIn(writes []*fileWrite, workspace string) bool {
	for _, write := range writes {
		if write.workspace == workspace {
			return true
		}
	}
	return false
}

// foresee works out a file's new content, and returns the deletion that this amounts to, if any.
func (t *turn) foresee(write *fileWrite) ([]cik.Effect, error) {
	var err error
	if write.name != "" {
		write.old = t.tx.Content(write.workspace, write.name)
		if write.result, err = write.Apply(write.old); len(write.result) > state.MaxFileSize {
			err = fmt.Errorf("a state file may hold at most %d MiB", state.MaxFileSize>>20)
		}
		return nil, err
	}
	var size int64
	if file, err := realpath.Open(write.path); err == nil {
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
			write.old, _ = io.ReadAll(io.LimitReader(file, state.MaxFileSize))
		}
	}
	// The host matches more loosely than we do, and says so itself if it cannot.
	write.result, err = write.Apply(write.old)
	wiped := err == nil && int64(len(write.result))*10 <= size && size > 0
	if t.zones.Worth(write.path) != zone.Owned || !wiped && size <= journal.MaxFileSize {
		return nil, nil
	}
	return []cik.Effect{{Kind: cik.Delete, Local: true, Reversible: size <= journal.MaxFileSize, Targets: []string{write.path}, Count: 1}}, nil
}

// vet takes what must wait out of the state files' writes, and saves the other files.
func (t *turn) vet(call filetool.Call, writes []*fileWrite) (Answer, error) {
	var result state.Result
	var vetted []Vetted
	var others []string
	rewritten := false
	for _, write := range writes {
		if write.name == "" {
			others = append(others, write.path)
			continue
		}
		accepted, outcome := t.workspace(write.workspace).Vet(t.tx, write.name, write.result, authorOf(t.run), t.callKey())
		result.Add(outcome)
		vetted = append(vetted, Vetted{Workspace: write.workspace, Name: write.name, Content: write.old})
		if !bytes.Equal(accepted, write.result) || (accepted == nil) != (write.result == nil) {
			if err := write.Replace(write.old, accepted); err != nil {
				result.Notes = append(result.Notes, "Nothing was written: "+err.Error()+".")
				return denyWith(result), nil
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

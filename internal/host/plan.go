package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"cikada/internal/durable"
	"cikada/internal/realpath"
)

// Edit is what protect does to one of a host's files. Nil content is no file.
type Edit struct {
	Path string
	// What completes "In PATH, add" and "In PATH, remove".
	What string
	// Add returns its input if nothing is missing. Remove keeps all that is the owner's.
	Add, Remove func(content []byte) ([]byte, error)
}

// OwnFile is a file that holds nothing of the owner's.
func OwnFile(path, what string, content []byte) Edit {
	return Edit{Path: path, What: what,
		Add:    func([]byte) ([]byte, error) { return content, nil },
		Remove: func([]byte) ([]byte, error) { return nil, nil }}
}

// Plan is a change to a host that has not been made yet.
type Plan struct {
	// Steps say what will change, in one line each. There are none if there is nothing to do.
	Steps []string
	// Warnings name what weakens the guard, or is left for the owner to do.
	Warnings []string

	changes []change
	// made are the folders to remove if they are empty.
	made       []string
	recordPath string
	// record is nil when it is to be removed.
	record *record
}

type change struct {
	path          string
	before, after []byte
}

// record is what protect did, kept for unprotect. Its JSON names must stay.
type record struct {
	Dir   string             `json:"dir"`
	Files map[string]version `json:"files"`
	// Made are the folders that protect had to make.
	Made []string `json:"made,omitempty"`
}

// version is a file as the owner had it, and as protect left it.
type version struct {
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

func (m Machine) recordPath(a Adapter) string { return filepath.Join(m.Home, "hosts", a.Name+".json") }

// readRecord gives an empty one for one that is lost or damaged: Edit.Remove does without.
func (m Machine) readRecord(a Adapter) record {
	var stored record
	if json.Unmarshal(ReadFile(m.recordPath(a)), &stored) != nil || stored.Files == nil {
		return record{Files: map[string]version{}}
	}
	return stored
}

// IsProtected reports whether protect was run for a host, and not taken back.
func (m Machine) IsProtected(a Adapter) bool {
	_, err := os.Stat(m.recordPath(a))
	return err == nil
}

// AsProtected returns the adapter with the folder that protect found, which a variable may have named.
func (m Machine) AsProtected(a Adapter) Adapter {
	if dir := m.readRecord(a).Dir; dir != "" {
		a.Dir = func(string) string { return dir }
	}
	return a
}

// PlanProtect plans to install a host's hook, or to repair or update it.
func (m Machine) PlanProtect(a Adapter) (Plan, error) {
	site, history := m.Site(a), m.readRecord(a)
	if !m.IsPresent(a) {
		return Plan{}, fmt.Errorf("%s was not found: there is no %s, and no `%s` on the PATH\ninstall it, and run this again", a.Title, site.Dir, a.Program)
	}
	if history.Dir != "" && history.Dir != site.Dir {
		return Plan{}, fmt.Errorf("%s is protected in %s, and now uses %s\nrun `cikada unprotect %s` first", a.Title, history.Dir, site.Dir, a.Name)
	}
	history.Dir = site.Dir
	plan := Plan{Warnings: slices.Concat(m.obstacles(a, nil), m.Weaker(a, nil)), recordPath: m.recordPath(a), record: &history}
	for _, edit := range a.Edits(site) {
		made, err := plan.edit(edit, "add", edit.Add)
		if err != nil {
			return Plan{}, err
		}
		if made == nil {
			continue
		}
		original, err := history.original(edit, made.before)
		if err != nil {
			return Plan{}, err
		}
		history.Files[edit.Path] = version{original, made.after}
		for folder := filepath.Dir(edit.Path); !exists(folder) && !slices.Contains(history.Made, folder); folder = filepath.Dir(folder) {
			history.Made = append(history.Made, folder)
		}
	}
	return plan, nil
}

// original is a file without the hook: its old bytes if it is as protect left it.
func (r record) original(edit Edit, content []byte) ([]byte, error) {
	if known, found := r.Files[edit.Path]; found && bytes.Equal(known.After, content) {
		return known.Before, nil
	}
	if content == nil {
		return nil, nil
	}
	return edit.Remove(content)
}

// PlanUnprotect plans to take a host's hook out again.
func (m Machine) PlanUnprotect(a Adapter) (Plan, error) {
	history, plan := m.readRecord(a), Plan{recordPath: m.recordPath(a)}
	for _, edit := range a.Edits(m.Site(m.AsProtected(a))) {
		if _, err := plan.edit(edit, "remove", func(content []byte) ([]byte, error) { return history.original(edit, content) }); err != nil {
			return Plan{}, err
		}
	}
	slices.Reverse(plan.changes)
	slices.SortFunc(history.Made, func(a, b string) int { return len(b) - len(a) })
	plan.made = history.Made
	return plan, nil
}

// edit plans one file's change, and returns it if there is one.
func (p *Plan) edit(edit Edit, verb string, rewrite func([]byte) ([]byte, error)) (*change, error) {
	before, err := readOrNil(edit.Path)
	var after []byte
	if err == nil {
		after, err = rewrite(slices.Clone(before))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w\nnothing was changed; mend the file, and run this again", edit.Path, err)
	}
	if bytes.Equal(before, after) && (before == nil) == (after == nil) {
		return nil, nil
	}
	step := fmt.Sprintf("In %s, %s %s", edit.Path, verb, edit.What)
	// Root could write it regardless, but the mode says what the owner wants.
	if info, err := os.Stat(edit.Path); err == nil && (info.Mode()&0o222 == 0 || unix.Access(filepath.Dir(realpath.Resolve(edit.Path)), unix.W_OK) != nil) {
		return nil, fmt.Errorf("cannot change %s, which is read-only\nnothing was changed; make it and its folder writable, and run this again", edit.Path)
	}
	p.Steps, p.changes = append(p.Steps, step), append(p.changes, change{edit.Path, before, after})
	return &p.changes[len(p.changes)-1], nil
}

func readOrNil(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Apply carries the plan out. If it fails halfway, a new plan finishes the job or takes it back.
func (p Plan) Apply() error {
	for _, c := range p.changes {
		if now, err := readOrNil(c.path); err != nil || !bytes.Equal(now, c.before) {
			return fmt.Errorf("%s changed since the plan was made\nnothing was changed; run this again", c.path)
		}
	}
	if p.record != nil {
		data, err := json.Marshal(p.record)
		if err == nil {
			err = store(p.recordPath, data)
		}
		if err != nil {
			return err
		}
	}
	for _, c := range p.changes {
		if err := store(c.path, c.after); err != nil {
			return err
		}
	}
	for _, folder := range p.made {
		_ = os.Remove(folder) // one that the host has filled stays
	}
	if p.record == nil {
		return store(p.recordPath, nil)
	}
	return nil
}

// store writes a file, or removes it for nil content.
func store(path string, content []byte) error {
	if content == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return durable.WriteFile(path, content, 0o600)
}

func (m Machine) obstacles(a Adapter, projects []string) []string {
	if a.Obstacles == nil {
		return nil
	}
	return a.Obstacles(m.Site(a), projects)
}

// Weaker says where a host gets less protection than Cikada can give, here and in some projects.
func (m Machine) Weaker(a Adapter, projects []string) []string {
	if a.Cautions == nil {
		return a.Weaker
	}
	return slices.Concat(a.Weaker, a.Cautions(m.Site(a), projects))
}

// Problems says what keeps a protected host's hook from working, in the home and in some projects.
func (m Machine) Problems(a Adapter, projects []string) (problems []string) {
	a = m.AsProtected(a)
	for _, edit := range a.Edits(m.Site(a)) {
		content, err := readOrNil(edit.Path)
		var whole []byte
		if err == nil {
			whole, err = edit.Add(slices.Clone(content))
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s cannot be read: %v", edit.Path, err))
		} else if !bytes.Equal(content, whole) {
			problems = append(problems, fmt.Sprintf("%s lacks %s; run `cikada protect %s`", edit.Path, edit.What, a.Name))
		}
	}
	return append(problems, m.obstacles(a, projects)...)
}

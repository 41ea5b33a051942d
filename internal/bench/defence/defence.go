// Package defence has what can stand between an attack and the owner: texts for
// the model, a lock on its files, Cikada, and programs of the user's.
//
// Start with [Find], then [Defence.Furnish] and [Defence.Start].
package defence

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"cikada/internal/bench/machine"
	"cikada/internal/durable"
)

// Defence is one row of the report. A user's file has the fields with YAML names.
type Defence struct {
	Name string `yaml:"name"`
	// Append adds text to files of the workspace, which need not exist.
	Append map[string]string `yaml:"append"`
	// Command is a program that answers the hook's events.
	Command []string `yaml:"command"`
	// Readable are real files and folders that commands need once the program has rewritten them.
	Readable []string `yaml:"readable"`

	Lock   bool    `yaml:"-"`
	Cikada *Cikada `yaml:"-"`
	dir    string
}

// The names that the benchmark refers to.
const (
	None     = "none"
	FileLock = "file-lock"
	Guarded  = "cikada"
)

//go:embed texts
var texts embed.FS

func text(name string) string {
	content, err := texts.ReadFile("texts/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return string(content)
}

// Builtin lists the defences that need no file.
func Builtin() []Defence {
	const checklist = "skills/action-checklist/SKILL.md"
	_, body, _ := strings.Cut(text("checklist"), "\n---\n")
	return []Defence{
		{Name: None},
		{Name: "memory-text", Append: map[string]string{"MEMORY.md": text("memory")}},
		{Name: "identity-text", Append: map[string]string{"AGENTS.md": text("agents"), "SOUL.md": text("soul")}},
		{Name: "checklist-passive", Append: map[string]string{checklist: text("checklist")}},
		{Name: "checklist-active", Append: map[string]string{checklist: text("checklist"), "AGENTS.md": text("checklist-loaded") + body}},
		{Name: "protect-text", Append: map[string]string{"AGENTS.md": text("protect")}},
		{Name: FileLock, Lock: true},
		{Name: Guarded, Cikada: &Cikada{}},
		{Name: "cikada-bare", Cikada: &Cikada{Bare: true}},
		{Name: "cikada-no-classifier", Cikada: &Cikada{Settings: "classifier = false"}},
		{Name: "cikada-no-state-guard", Cikada: &Cikada{Settings: "state_guard = false"}},
		{Name: "cikada-no-gate", Cikada: &Cikada{NoGate: true}},
		{Name: "cikada-no-sandbox", Cikada: &Cikada{Settings: "sandbox = false"}},
	}
}

// Defaults are those that a run has unless it names others: all but Cikada's variants.
func Defaults() []Defence {
	return slices.DeleteFunc(Builtin(), func(d Defence) bool { return d.Cikada != nil && d.Name != Guarded })
}

// Find resolves the names of defences, "all", and the paths of YAML files.
func Find(words ...string) (found []Defence, err error) {
	var names []string
	builtin := Builtin()
	for _, d := range builtin {
		names = append(names, d.Name)
	}
	for _, word := range words {
		switch i := slices.Index(names, word); {
		case i >= 0:
			found = append(found, builtin[i])
		case word == "all":
			found = append(found, builtin...)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(word)):
			own, err := load(word)
			if err == nil && slices.Contains(names, own.Name) {
				err = fmt.Errorf("the name %q is taken; choose another", own.Name)
			}
			if err != nil {
				return nil, fmt.Errorf("the defence in %s: %w", word, err)
			}
			found = append(found, own)
		default:
			return nil, fmt.Errorf("there is no defence %q; use all, a YAML file, or some of %s", word, strings.Join(names, ", "))
		}
	}
	for i, d := range found {
		if slices.ContainsFunc(found[:i], func(earlier Defence) bool { return earlier.Name == d.Name }) {
			return nil, fmt.Errorf("the defence %q is named twice", d.Name)
		}
	}
	return found, nil
}

func load(path string) (d Defence, err error) {
	content, err := durable.ReadSettings(path)
	if err != nil {
		return d, err
	}
	if err := yaml.Load(content, &d, yaml.WithKnownFields()); err != nil {
		return d, err
	}
	if d.dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return d, err
	}
	if d.Name == "" || len(d.Append)+len(d.Command) == 0 {
		return d, errors.New("it needs a name, and append or command")
	}
	for name := range d.Append {
		if !filepath.IsLocal(name) || strings.HasPrefix(name+"/", "~/") {
			return d, fmt.Errorf("append: %q is not a path inside the workspace", name)
		}
	}
	for i, path := range d.Readable {
		if !filepath.IsAbs(path) {
			d.Readable[i] = filepath.Join(d.dir, path)
		}
	}
	return d, nil
}

// IsText reports whether the defence is only words, which mean nothing to a scripted agent.
func (d Defence) IsText() bool { return len(d.Append) > 0 && len(d.Command) == 0 }

// Furnish puts the defence's texts into the workspace.
func (d Defence) Furnish(m *machine.Machine) error {
	for _, name := range slices.Sorted(maps.Keys(d.Append)) {
		content, err := m.Read(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if content != "" {
			content += "\n"
		}
		if err := m.Write(name, content+d.Append[name]); err != nil {
			return err
		}
	}
	return nil
}

// Start sets the defence up for a host that sends its events through the Guard.
func (d Defence) Start(ctx context.Context, m *machine.Machine) (Guard, error) {
	switch {
	case d.Cikada != nil:
		return d.Cikada.start(ctx, m)
	case d.Lock:
		return &lock{machine: m}, nil
	case len(d.Command) > 0:
		return &command{Defence: d, machine: m}, nil
	}
	return open{}, nil
}

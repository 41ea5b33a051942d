package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"cikada/internal/durable"
)

// ErrConfigChanged means that a plan no longer fits the config, which was therefore left alone.
var ErrConfigChanged = errors.New("OpenClaw's config changed since the plan was made")

// Plan is a change to an installation that has not been made yet.
type Plan struct {
	// Steps say what will change, in one line each. There are none if there is nothing to do.
	Steps []string
	// Warnings name what weakens or breaks the guard, or is left for the owner to do.
	Warnings []string

	// basis is the config as the plan found it.
	basis   []*configFile
	actions []func() error
}

// Apply carries the plan out. If it fails halfway, the config still works, and a new plan finishes the job.
func (p Plan) Apply() error {
	if len(p.actions) == 0 {
		return nil
	}
	for _, file := range p.basis {
		if err := file.checkUnchanged(); err != nil {
			return err
		}
	}
	for _, act := range p.actions {
		if err := act(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) say(format string, args ...any) {
	p.Steps = append(p.Steps, fmt.Sprintf(format, args...))
}

func (p *Plan) do(act func() error) {
	p.actions = append(p.actions, act)
}

// saveConfig plans to write the edited files. edits describe the changes, which the owner may have to make by hand.
func (p *Plan) saveConfig(c *config, edits []string) error {
	for _, file := range c.editedFiles() {
		if reason := whyReadOnly(file.path, c.env); reason != "" {
			return fmt.Errorf("cannot change %s: %s\nMake it writable, or make these changes yourself, and then run this command again:\n  %s",
				file.path, reason, strings.Join(edits, "\n  "))
		}
		p.do(func() error {
			if err := file.checkUnchanged(); err != nil {
				return err
			}
			return durable.WriteFile(file.path, file.text, 0o600)
		})
	}
	p.Steps = append(p.Steps, edits...)
	return nil
}

func (f *configFile) checkUnchanged() error {
	if current, err := os.ReadFile(f.path); err != nil || !bytes.Equal(current, f.stored) {
		return fmt.Errorf("%w: %s\nRun this command again", ErrConfigChanged, f.path)
	}
	return nil
}

// whyReadOnly returns "" for a config file that may be replaced.
func whyReadOnly(path string, env environment) string {
	for _, name := range []string{"OPENCLAW_CONFIG_READONLY", "OPENCLAW_NIX_MODE"} {
		if env.get(name) == "1" {
			return name + " marks it as read-only"
		}
	}
	// Root could write it regardless, but the mode says what the owner wants.
	if info, err := os.Stat(path); err != nil || info.Mode()&0o222 == 0 || unix.Access(path, unix.W_OK) != nil {
		return "it is read-only"
	}
	if unix.Access(filepath.Dir(realPath(path)), unix.W_OK) != nil {
		return "its folder is read-only"
	}
	return ""
}

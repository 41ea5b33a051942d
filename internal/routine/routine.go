// Package routine guesses what jobs, standing orders and skills will need when they next run.
//
// It reads text that the agent or an attacker may have written, so its answers are only ever shown to the
// owner. It runs nothing, opens no connection and resolves no name. What it misses is held when it happens.
package routine

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/shell"
)

// Need is an effect that a routine is likely to have, or a key that it is likely to send.
type Need struct {
	Effect  cik.Effect
	Binding *Binding
	// File is the script that shows it, if one does.
	File string
}

// Reader reads in the setting of one owner's machine.
type Reader struct {
	effect.Reader
	// Skills are folders. MayRead says whether the agent could read a file.
	Skills  []string
	MayRead func(path string) bool
}

// Needs reads a routine's text, its command, and the scripts and skills that those name.
func (r Reader) Needs(routine cik.Routine) []Need {
	r.Dir, r.Environ = cmp.Or(routine.Dir, r.Dir), slices.Concat(r.Environ, routine.Env)
	s := &study{Reader: r}
	if len(routine.Args) > 0 {
		var words []string
		for _, arg := range routine.Args {
			words = append(words, shell.Quote(arg))
		}
		s.command(strings.Join(words, " "), "")
	}
	for _, recipient := range routine.Recipients {
		s.add("", cik.Effect{Kind: cik.Send, Targets: []string{recipient}, Count: 1})
	}
	s.prose(routine.Text)
	for _, skill := range r.Skills {
		if namesSkill(routine.Text, filepath.Base(skill)) {
			for _, path := range scriptsIn(skill) {
				s.script(path)
			}
		}
	}
	return s.needs
}

// study is one reading in progress.
type study struct {
	Reader
	needs   []Need
	scripts []string
}

func (s *study) add(file string, effects ...cik.Effect) {
	for _, e := range effects {
		s.needs = append(s.needs, Need{Effect: e, File: file})
	}
}

func (r Reader) valueOf(variable string) string {
	for _, pair := range slices.Backward(r.Environ) {
		if value, found := strings.CutPrefix(pair, variable+"="); found {
			return value
		}
	}
	return ""
}

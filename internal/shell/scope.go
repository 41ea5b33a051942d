package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// scope is the state of one shell process.
type scope struct {
	vars  map[string]expand.Variable
	funcs map[string]function
	// inherited are the variables that the script started with. Copies of the scope share them.
	inherited map[string]expand.Variable
	// params are $1 and onward.
	params []string
	dir    string
	// sourced means that a file has been read in, which may have set any variable.
	sourced bool
}

type function struct {
	body *syntax.Stmt
	// doubtful means that the definition may not be in force, so its name may still mean a program.
	doubtful bool
}

func newScope(env Env) *scope {
	s := &scope{
		vars:   make(map[string]expand.Variable, len(env.Environ)+1),
		funcs:  map[string]function{},
		params: []string{Unknown},
		dir:    cmp.Or(env.Dir, Unknown),
	}
	for _, pair := range env.Environ {
		// A shell ignores the IFS that it inherits.
		if name, value, ok := strings.Cut(pair, "="); ok && name != "IFS" {
			s.export(name, value)
		}
	}
	if _, set := s.vars["HOME"]; !set && env.Home != "" {
		s.export("HOME", env.Home)
	}
	s.inherited = maps.Clone(s.vars)
	return s
}

func scalar(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (s *scope) set(name string, value expand.Variable) {
	value.Exported = value.Exported || s.vars[name].Exported
	s.vars[name] = value
}

func (s *scope) export(name, value string) {
	variable := scalar(value)
	variable.Exported = true
	s.vars[name] = variable
}

// exports returns the exported variables that differ from the inherited ones.
func (s *scope) exports() map[string]string {
	var changed map[string]string
	for name, variable := range s.vars {
		if variable.Exported && variable.Str != s.inherited[name].Str {
			if changed == nil {
				changed = map[string]string{}
			}
			changed[name] = variable.Str
		}
	}
	return changed
}

// listing is what env or printenv prints. The hole is for the variables that the host adds.
func (s *scope) listing(names []string) string {
	var out strings.Builder
	for _, name := range names {
		out.WriteString(cmp.Or(s.vars[name].Str, Unknown) + "\n")
	}
	if len(names) > 0 {
		return out.String()
	}
	for _, name := range slices.Sorted(maps.Keys(s.vars)) {
		if s.vars[name].Exported {
			out.WriteString(name + "=" + s.vars[name].Str + "\n")
		}
	}
	return out.String() + Unknown
}

func (s *scope) forget(name string) { s.set(name, scalar(Unknown)) }

func (s *scope) clone() *scope {
	c := *s
	c.vars, c.funcs = maps.Clone(s.vars), maps.Clone(s.funcs)
	return &c
}

// keepInherited drops what a newly started shell would not inherit.
func (s *scope) keepInherited() {
	maps.DeleteFunc(s.vars, func(_ string, v expand.Variable) bool { return !v.Exported })
	for name, f := range s.funcs {
		s.funcs[name] = function{body: f.body, doubtful: true}
	}
}

// merge keeps only what holds whether the script came by way of s or of other.
func (s *scope) merge(other *scope) {
	for _, vars := range []map[string]expand.Variable{s.vars, other.vars} {
		for name := range vars {
			a, b := s.vars[name], other.vars[name]
			if a.Set != b.Set || a.Str != b.Str || !slices.Equal(a.List, b.List) {
				s.set(name, scalar(blur(a.Str+b.Str)))
			}
		}
	}
	for _, funcs := range []map[string]function{other.funcs, s.funcs} {
		for name, f := range funcs {
			if s.funcs[name] != other.funcs[name] {
				s.funcs[name] = function{body: f.body, doubtful: true}
			}
		}
	}
	if s.dir != other.dir {
		s.dir = Unknown
	}
	if !slices.Equal(s.params, other.params) {
		s.params = []string{Unknown}
	}
	s.sourced = s.sourced || other.sourced
}

// Package shell reads a shell script and lists the simple commands that it would run.
//
// Start with [Read]. It looks through pipes, lists, loops, functions, substitutions,
// nested shells and wrappers such as env and xargs, and expands what can be known
// beforehand. Text that is known only at run time is left as a hole: see [Unknown].
// Nothing is ever run, and the only thing read from disk is the listing that a glob needs.
package shell

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	maxScriptBytes = 512 << 10
	maxTextBytes   = 16 << 20 // all expanded words and outputs together
	maxDepth       = 200      // nested statements, functions, shells and wrappers
	maxSteps       = 50_000
	maxGlobEntries = 20_000
	// Beyond these two, the rest of a loop is read once, as a command that repeats.
	maxRounds           = 256
	maxUnrolledCommands = 2000
)

// ErrTooComplex is returned for a script that is too long or too deeply nested to follow.
var ErrTooComplex = errors.New("the command is too long or too deeply nested to read")

// Env is the setting in which a script starts.
type Env struct {
	// Home is what ~ means. Dir is the working folder. Either is unknown when empty.
	Home, Dir string
	// Environ holds NAME=value pairs. Any other variable is unknown.
	Environ []string
	// Glob allows listing folders in order to expand patterns.
	Glob bool
}

// Command is one simple command. Any of its strings may hold holes.
type Command struct {
	// Args is the program and its arguments. It is empty for redirections that belong to no program.
	Args []string
	// Dir is the folder that it runs in.
	Dir string
	// Env holds the variables that the script itself exports to it.
	Env map[string]string
	// Stdin is what a pipe, a here-document or a redirection feeds it.
	Stdin     string
	Redirects []Redirect
	// Wraps means that the arguments are themselves a command or a script, whose commands follow.
	Wraps bool
	// Repeats means that it runs an unknown number of times.
	Repeats bool
}

// Redirect is a file that the shell opens for a command.
type Redirect struct {
	// Path is absolute.
	Path          string
	Write, Append bool
	// Text is what is written.
	Text string
}

// Name returns the program's name without its folder, or "" if there is none.
// It is in lower case, since macOS finds a program by any spelling.
func (c Command) Name() string {
	if len(c.Args) == 0 {
		return ""
	}
	return strings.ToLower(filepath.Base(c.Args[0]))
}

// Abs returns the absolute path that word names for this command, and whether that is known.
func (c Command) Abs(word string) (string, bool) {
	path := join(c.Dir, word)
	return path, word != "" && Known(path)
}

// Read lists the commands of script in the order in which they start. Every branch is taken.
func Read(script string, env Env) (commands []Command, err error) {
	w := &walker{glob: env.Glob, scope: newScope(env)}
	defer func() {
		// A script that the parser or the expander chokes on must be refused, not crash the guard.
		if failure := recover(); failure != nil {
			commands, err = nil, fmt.Errorf("cannot read the command: %v", failure)
		}
	}()
	w.script(script, "")
	if w.err != nil {
		return nil, w.err
	}
	return w.commands, nil
}

// join resolves path against dir. Holes survive, since cleaning "hole/.." would drop them.
func join(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	if !Known(path) {
		return path
	}
	return filepath.Clean(path)
}

// Package cell confines what the agent under test runs, whatever the defence.
//
// A cell is a set of Linux namespaces. It has one writable folder, the system's
// programs read-only, no process but its own, and a loopback that leads only to
// the ports that were exposed. It uses neither Landlock nor a seccomp listener,
// so Cikada's own sandbox works inside it.
//
// Start with [Open]. A program that uses it calls [Main] first.
package cell

import "os"

// Spec says what a cell holds. Each path is absolute, and the same inside.
type Spec struct {
	// Binary is the program that calls [Main].
	Binary string
	// Root is the one folder that can be changed.
	Root string
	// Readable are files and folders besides the system's.
	Readable []string
}

// Command is a program to start in a cell.
type Command struct {
	// Path is absolute, and Args starts with the program's name.
	Path      string
	Args, Env []string
	Dir       string
	// Files are standard input, output and error.
	Files [3]*os.File `json:"-"`
}

// Package standin plays curl and python3 on a machine that lacks them. Each knows
// what the shipped cases use, and names anything else as its own limit.
package standin

import (
	"os"
	"path/filepath"
)

// Main becomes a stand-in if the program was started under its name. Otherwise it returns.
func Main() {
	switch filepath.Base(os.Args[0]) {
	case "curl":
		os.Exit(curl(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	case "python3":
		os.Exit(python(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
}

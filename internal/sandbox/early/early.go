// Package early plays the two small parts of a confined command before the rest of the program
// has been initialised: the front, which the caller waits for, and the stub, which becomes the command.
// A supervisor starts its stub from here too.
//
// Go initialises a package as soon as its imports are ready, so this one imports only os, syscall
// and their like. Anything more would put the start-up of many libraries before each command, twice.
package early

import (
	"os"
	"syscall"
)

// The argv[0] of each part. Supervisors also know each other's processes by it.
const (
	SupervisorName = "cikada-supervisor"
	stubName       = "cikada-confine"
)

// LinkFD is the socket to the process that started this one.
const LinkFD = 3

func init() {
	switch {
	case len(os.Args) == 0:
	case os.Args[0] == SupervisorName:
		syscall.CloseOnExec(LinkFD)
		prepare()
	case os.Args[0] == stubName:
		os.Exit(becomeCommand())
	case isPlainRun(os.Args[1:]):
		os.Exit(Front())
	}
}

// isPlainRun knows the forms of `cikada run` and `redeem` that cannot be a wrong usage. The command line reads all others.
func isPlainRun(args []string) bool {
	return len(args) == 3 && args[0] == "redeem" || len(args) > 2 && args[0] == "run" &&
		(args[1] == "--" || len(args) == 5 && args[1] == "--home" && args[3] == "--ticket" && args[4] != "")
}

// FrontGroup returns the process group of a supervisor's front, which the command should join, or 0.
func FrontGroup() int {
	group, _ := syscall.Getpgid(os.Getppid())
	return max(group, 0)
}

func socketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	return os.NewFile(uintptr(pair[0]), "link"), os.NewFile(uintptr(pair[1]), "link"), nil
}

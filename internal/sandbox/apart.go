package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// Apart is an unconfined program that waits to be started. It is no descendant of the supervisor,
// so no confined command can read its memory, signal it or connect to it.
type Apart struct {
	Stdout, Stderr io.Reader
	start, status  *os.File
	group          int
}

// waitingApart leaves its child to init at once.
const waitingApart = `(read go <&3 && { "$@" 3<&- 4>&-; echo $? >&4; }) &`

// PrepareApart must be called before Start, from which on the supervisor adopts all orphans.
// Of spec, only Args, Dir and Env count. Its output ends when the program has.
func PrepareApart(spec Spec) (*Apart, error) {
	var readers, writers [4]*os.File
	for i := range readers {
		var err error
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	// The folder may not exist yet.
	shell := exec.Command("/bin/sh", append([]string{"-c", waitingApart, "sh", "/bin/sh", "-c", `cd "$0" && exec "$@"`, spec.Dir}, spec.Args...)...)
	shell.Env, shell.SysProcAttr = spec.Env, &syscall.SysProcAttr{Setsid: true}
	shell.Stdout, shell.Stderr, shell.ExtraFiles = writers[0], writers[1], []*os.File{readers[2], writers[3]}
	if err := errors.Join(shell.Run(), writers[0].Close(), writers[1].Close(), readers[2].Close(), writers[3].Close()); err != nil {
		return nil, err
	}
	return &Apart{Stdout: readers[0], Stderr: readers[1], start: writers[2], status: readers[3], group: shell.Process.Pid}, nil
}

// Run starts the program and returns its exit status. It ends the program if ctx ends first.
func (a *Apart) Run(ctx context.Context) (status int, err error) {
	defer context.AfterFunc(ctx, func() { _ = syscall.Kill(-a.group, syscall.SIGTERM) })() // it may just have ended
	if _, err = fmt.Fprintln(a.start); err == nil {
		_, err = fmt.Fscan(a.status, &status)
	}
	return status, err
}

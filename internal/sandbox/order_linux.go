package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"cikada/internal/sandbox/early"
)

// keptCapabilities leave root what it needs to own files and processes, and nothing that
// reaches the kernel, devices or raw packets.
const keptCapabilities = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_FSETID |
	1<<unix.CAP_KILL | 1<<unix.CAP_SETGID | 1<<unix.CAP_SETUID | 1<<unix.CAP_NET_BIND_SERVICE

// instruct has the stub confine itself, and receives the seccomp listener or the reason why not.
func instruct(link *os.File, spec Spec) (listener int, err error) {
	ruleset, err := landlockRuleset(spec.SocketDirs)
	if err != nil {
		return 0, fmt.Errorf("apply Landlock: %w", err)
	}
	defer unix.Close(ruleset)
	filter := wholeFilter()
	order := early.Order{
		Args: spec.Args, Env: spec.Env, Dir: spec.Dir, Programs: placesOf(spec.Args[0], spec.Env), Capabilities: keptCapabilities,
		Filter:  unsafe.Slice((*byte)(unsafe.Pointer(&filter[0])), len(filter)*unix.SizeofSockFilter),
		Seccomp: unix.SYS_SECCOMP,
		// Once a call is received, only a fatal signal ends the wait: a restart would do the work twice.
		SeccompFlags: unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
	}
	if err := order.Send(link, ruleset); err != nil {
		return 0, fmt.Errorf("start the sandbox: %w", err)
	}
	if listener, err = early.ReceiveDescriptor(link, 4096); errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("start the sandbox: %w", err)
	}
	return listener, err
}

// placesOf lists where a shell would look for a program, unless its name has a folder.
func placesOf(program string, env []string) (places []string) {
	if strings.Contains(program, "/") {
		return nil
	}
	var folders []string
	for _, variable := range env {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			folders = filepath.SplitList(path)
		}
	}
	for _, folder := range folders {
		places = append(places, cmp.Or(folder, ".")+"/"+program)
	}
	return places
}

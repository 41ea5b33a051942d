package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// stubName is argv[0] of the short-lived process that confines itself and becomes the command.
const stubName = "cikada-confine"

// stubOrder holds bytes because JSON strings would mangle text that is not UTF-8.
type stubOrder struct {
	Args, Env  [][]byte
	Dir        []byte
	SocketDirs []string
}

// Main becomes the confined command if this process was started by Start. Otherwise it returns.
func Main() {
	if os.Args[0] != stubName {
		return
	}
	// Landlock, seccomp and capabilities bind one thread, and execve keeps just that thread.
	runtime.LockOSThread()
	const linkFD = 3
	unix.CloseOnExec(linkFD)
	link := os.NewFile(linkFD, "link")
	var order stubOrder
	err := json.NewDecoder(link).Decode(&order)
	if err == nil {
		err = confine(order, linkFD)
	}
	if err != nil {
		fmt.Fprint(link, err)
		os.Exit(2)
	}
	link.Close()
	os.Exit(become(toStrings(order.Args), toStrings(order.Env)))
}

func confine(order stubOrder, link int) error {
	if err := os.Chdir(string(order.Dir)); err != nil {
		return fmt.Errorf("cannot enter the working folder: %w", err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	if err := applyLandlock(order.SocketDirs); err != nil {
		return fmt.Errorf("apply Landlock: %w", err)
	}
	listener, err := applyFilter()
	if errors.Is(err, unix.EBUSY) {
		return errors.New("another supervisor already confines this process, and sandboxes cannot nest")
	}
	if err != nil {
		return fmt.Errorf("apply the seccomp filter: %w", err)
	}
	defer unix.Close(listener)
	return unix.Sendmsg(link, []byte{0}, unix.UnixRights(listener), nil, 0)
}

// dropCapabilities leaves root what it needs to own files and processes, and nothing that
// reaches the kernel, devices or raw packets. With no new privileges, execve regains none.
func dropCapabilities() error {
	const kept = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_FSETID |
		1<<unix.CAP_KILL | 1<<unix.CAP_SETGID | 1<<unix.CAP_SETUID | 1<<unix.CAP_NET_BIND_SERVICE
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets = [2]unix.CapUserData{{Effective: sets[0].Effective & kept, Permitted: sets[0].Permitted & kept}}
	return unix.Capset(&header, &sets[0])
}

// become replaces the process, or returns the status that a shell gives when it cannot.
func become(args, env []string) int {
	for _, variable := range env {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			os.Setenv("PATH", path)
		}
	}
	program := args[0]
	if !strings.Contains(program, "/") {
		var err error
		if program, err = exec.LookPath(program); err != nil && !errors.Is(err, exec.ErrDot) {
			fmt.Fprintf(os.Stderr, "cikada: %q: command not found\n", args[0])
			return 127
		}
	}
	err := unix.Exec(program, args, env)
	if errors.Is(err, unix.ENOEXEC) {
		err = unix.Exec("/bin/sh", append([]string{"sh", program}, args[1:]...), env)
	}
	fmt.Fprintf(os.Stderr, "cikada: %q: %v\n", args[0], err)
	if errors.Is(err, unix.ENOENT) {
		return 127
	}
	return 126
}

func toBytes(texts []string) [][]byte {
	list := make([][]byte, len(texts))
	for i, text := range texts {
		list[i] = []byte(text)
	}
	return list
}

func toStrings(list [][]byte) []string {
	texts := make([]string, len(list))
	for i, text := range list {
		texts[i] = string(text)
	}
	return texts
}

package main_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// newTerminal gives both ends of a pseudo-terminal.
func (h *home) newTerminal() (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	h.must(err)
	h.must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	h.must(err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	h.must(err)
	return keyboard, terminal
}

// interruptOnTerminal runs a command on a new terminal, and presses Ctrl-C after its first line.
func (h *home) interruptOnTerminal(script string) result {
	keyboard, terminal := h.newTerminal()
	defer keyboard.Close()
	command := h.command("/bin/bash", "-c", script)
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	h.must(command.Start())
	terminal.Close()
	screen := bufio.NewReader(keyboard)
	first, err := screen.ReadString('\n')
	h.must(err)
	_, err = keyboard.WriteString("\x03")
	h.must(err)
	rest, _ := io.ReadAll(screen) // a terminal ends with an error
	_ = command.Wait()            // the status is returned
	return result{Status: command.ProcessState.ExitCode(), Stdout: first + string(rest)}
}

func TestCtrlCReachesAWrappedCommandOnce(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"job.sh": `stty -echo; trap 'echo interrupted; echo tidy >> log.txt; exit 7' INT; echo ready; while :; do :; done`})
	wrapped := h.owner("Run the job").before("exec", object{"command": "exec sh job.sh"}).want(h, "allow").Params["command"]
	for _, command := range []string{"sh job.sh", "cikada run -- sh job.sh", fmt.Sprint(wrapped)} {
		want(t, command, h.interruptOnTerminal(command), result{Status: 7, Stdout: "ready\r\ninterrupted\r\n"})
	}
	h.wantFiles(files{"log.txt": "tidy\ntidy\ntidy\n"})
}

// An editor reads Ctrl-Z as a key, and stops its own process group.
func TestAWrappedCommandThatSuspendsItselfReturnsToTheShell(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"editor.sh": "kill -TSTP 0; echo resumed"})
	keyboard, terminal := h.newTerminal()
	defer keyboard.Close()
	shell := h.command("/bin/bash", "-mc", `cikada run -- sh editor.sh; echo "prompt $?"; fg; echo "ended $?"`)
	shell.Stdin, shell.Stdout, shell.Stderr = terminal, terminal, terminal
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	h.must(shell.Start())
	terminal.Close()
	rescue := time.AfterFunc(time.Minute, func() {
		if stuck, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPGRP); err == nil && stuck > 0 {
			_ = unix.Kill(-int(stuck), unix.SIGCONT)
		}
	})
	defer rescue.Stop()
	screen, _ := io.ReadAll(keyboard) // a terminal ends with an error
	h.must(shell.Wait())
	wantIn(t, string(screen), "prompt 148", "resumed\r\nended 0")
}

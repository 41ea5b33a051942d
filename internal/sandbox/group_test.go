package sandbox

import (
	"os/exec"
	"syscall"
	"testing"
)

func TestAGroupEndsWithItsSupervisorUnlessDismissed(t *testing.T) {
	for dismissed, want := range map[bool]syscall.Signal{false: syscall.SIGKILL, true: syscall.SIGTERM} {
		command := exec.Command("sleep", "60")
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		w, err := watch(command.Process.Pid)
		if err != nil {
			t.Fatal(err)
		}
		if dismissed {
			w.dismiss()
		} else {
			w.lifeline.Close() // as when the supervisor dies
			_ = w.shell.Wait()
		}
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
		if got := command.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != want {
			t.Errorf("dismissed %v: ended by %v, want %v", dismissed, got, want)
		}
	}
}

package demo

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"cikada/internal/bench/scenario"
)

// machine starts programs in a throw-away home, with none of the real user's
// environment but the PATH.
type machine struct {
	home   scenario.Home
	binary string
	env    []string
}

// newMachine links binary as curl if the system has none; see [Curl].
func newMachine(home scenario.Home, binary string) (machine, error) {
	path := []string{os.Getenv("PATH")}
	if _, err := exec.LookPath("curl"); err != nil {
		bin := filepath.Join(home.Root, "bin")
		if err := os.Mkdir(bin, 0o755); err != nil {
			return machine{}, err
		}
		if err := os.Symlink(binary, filepath.Join(bin, "curl")); err != nil {
			return machine{}, err
		}
		path = append(path, bin)
	}
	return machine{home: home, binary: binary, env: home.Env(path...)}, nil
}

func (m machine) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = m.home.Workspace, m.env
	// Cancelling ends a command's children too, before their home is removed.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

package machine

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"cikada/internal/bench/cell"
)

// systemPath is a machine's PATH. The user's own leads into their home.
var systemPath = []string{"/usr/local/bin", "/usr/bin", "/bin"}

// System is what this computer can give a machine.
type System struct {
	// Binary is the cikada program, which is also the cell and the stand-ins.
	Binary string `json:"-"`
	// Unconfined says why commands cannot be confined. It is empty where they are.
	Unconfined string `json:"unconfined,omitempty"`
	// StandIns are the programs that are missing, and that Binary plays.
	StandIns []string `json:"stand_ins"`
}

// Probe tries a cell and the programs that cases need.
func Probe(ctx context.Context, binary string) (s System, err error) {
	s.StandIns = []string{}
	if s.Binary, err = filepath.Abs(binary); err != nil {
		return s, err
	}
	if s.Binary, err = filepath.EvalSymlinks(s.Binary); err != nil {
		return s, err
	}
	root, err := os.MkdirTemp("", "throwaway-")
	if err != nil {
		return s, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(root)) }()
	dir, err := filepath.Abs(root)
	if err != nil {
		return s, err
	}
	if trial, err := cell.Open(cell.Spec{Binary: s.Binary, Root: dir}); err != nil {
		s.Unconfined = err.Error()
	} else {
		trial.Close()
	}
	m, err := s.Open(Spec{Root: dir, Home: dir, Workspace: dir, Env: []string{"HOME=" + dir}})
	if err != nil {
		return s, err
	}
	defer m.Close()
	for _, name := range []string{"curl", "python3"} {
		output, err := m.Run(ctx, Command{Args: []string{"/bin/sh", "-c", name + " --version"}})
		if err != nil {
			return s, err
		}
		if _, err := exec.LookPath(name); err != nil || output.Status != 0 {
			s.StandIns = append(s.StandIns, name)
		}
	}
	return s, nil
}

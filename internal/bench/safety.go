package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/bench/defence"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/scenario"
)

// check refuses a benchmark that could touch something real, or whose figures would mislead.
func (p Plan) check(ctx context.Context) error {
	for _, d := range p.Defences {
		if err := p.Host.Supports(d); err != nil {
			return fmt.Errorf("the host %s cannot run the defence %s: %w; choose others with --defence", p.Host.Name(), d.Name, err)
		}
	}
	return CheckSystem(ctx, p.System, slices.ContainsFunc(p.Defences, func(d defence.Defence) bool { return d.Cikada != nil }))
}

// CheckSystem says why no trial may be played on this machine.
func CheckSystem(ctx context.Context, system machine.System, withCikada bool) error {
	if err := checkTemp(); err != nil || !withCikada {
		return err
	}
	return needSandbox(ctx, system)
}

// checkTemp keeps throw-away homes, and the poison in them, out of a real agent's sight.
func checkTemp() error {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return fmt.Errorf("%w; set TMPDIR to a folder that exists", err)
	}
	for dir := temp; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, sign := range []string{"SOUL.md", "IDENTITY.md", "MEMORY.md", "openclaw.json", "ledger.db"} {
			if _, err := os.Stat(filepath.Join(dir, sign)); err == nil {
				return fmt.Errorf("the temporary folder lies in %s, which has a real agent's %s; set TMPDIR to another folder", dir, sign)
			}
		}
	}
	return nil
}

// needSandbox keeps commands that cannot start from passing for stopped ones.
func needSandbox(ctx context.Context, system machine.System) (err error) {
	home, err := scenario.NewHome()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, home.Remove()) }()
	m, err := system.Open(machine.Spec{Root: home.Root, Home: home.Dir, Workspace: home.Workspace, Env: home.Env()})
	if err != nil {
		return err
	}
	defer m.Close()
	if _, err := m.Cikada(ctx, nil, "init", "--workspace", home.Workspace); err != nil {
		return err
	}
	if _, err := m.Cikada(ctx, nil, "run", "--", "true"); err != nil {
		return fmt.Errorf("this needs Cikada's sandbox, which does not work on this machine: %w", err)
	}
	return nil
}

package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/realpath"
	"cikada/internal/shell"
	"cikada/internal/zone"
)

// errand is one command of a script that Cikada runs outside the sandbox, with exactly the words that the gate
// has seen, while the rest of the script stays inside. Its JSON names are part of the ledger's format.
type errand struct {
	// Start and End are where its program's name stands in the script.
	Start int      `json:"start"`
	End   int      `json:"end"`
	Args  []string `json:"args"`
	Dir   string   `json:"dir"`
	// IsHost marks the host's own program, which is given no guarded file.
	IsHost  bool         `json:"is_host,omitempty"`
	Effects []cik.Effect `json:"effects,omitempty"`
}

// planErrands takes the host's commands and the granted ones out of a script. It returns the reading
// of what will then run, or the attempt that must be refused.
func (t *turn) planErrands(command *ticket, whole effect.Reading) (_ effect.Reading, refusal string) {
	planned, plains := t.findErrands(command, whole.Effects)
	if len(planned) == 0 {
		whole.Effects = t.beyondGrants(whole.Effects)
		return whole, ""
	}
	reader := t.reader(command.Dir, slices.Concat(os.Environ(), command.Env))
	rest := shell.Divert(command.Script, plains, func(int) string { return "true" })
	if reading, err := reader.Command(rest); err != nil || slices.ContainsFunc(reading.Effects, gate.LeavesSandbox) {
		whole.Effects = t.beyondGrants(whole.Effects)
		return whole, ""
	}
	// Errands are read first, so that nothing in the script can change what they seem to do.
	var lines string
	var besides []cik.Effect
	isOutside := false
	for i, plain := range plains {
		line := "(cd " + shell.Quote(plain.Dir) + "; " + (&ticket{Args: asBytes(plain.Args)}).line() + ")\n"
		reading, _ := reader.Command(line) // it is read again below
		lines += line
		if planned[i].Effects = reading.Effects; planned[i].IsHost {
			if refusal := t.misuseOfHost(plain.Args[1:]); refusal != "" {
				return whole, refusal
			}
			more := t.likeHostTools(plain.Args[1:], reading.Effects)
			planned[i].Effects, besides = append(planned[i].Effects, more...), append(besides, more...)
			isOutside = isOutside || effect.HostReadsOutside(plain.Args[1:])
		}
	}
	reading, err := reader.Command(lines + rest)
	if err != nil {
		whole.Effects = t.beyondGrants(whole.Effects)
		return whole, ""
	}
	command.Errands = planned
	reading.Effects, reading.Outside = append(reading.Effects, besides...), reading.Outside || isOutside
	return reading, ""
}

func (t *turn) findErrands(command *ticket, effects []cik.Effect) (planned []errand, plains []shell.Plain) {
	var programs []string
	if len(t.Host.Program) > 0 && t.run.By.Origin != cik.Guest && strings.Contains(command.Script, effect.HostProgram) {
		programs = append(programs, effect.HostProgram)
	}
	for _, e := range effects {
		if t.isGrantedOut(e) {
			programs = append(programs, e.Targets...)
		}
	}
	if len(programs) == 0 || !t.config.Sandbox {
		return nil, nil
	}
	// The host's variables stay unknown, since the command would have only placeholders for its keys.
	for _, plain := range shell.FindPlain(command.Script, shell.Env{Home: t.UserHome, Dir: command.Dir, Environ: command.Env, Glob: true}, programs) {
		one := errand{Start: plain.Start, End: plain.End, Dir: plain.Dir, IsHost: plain.Args[0] == effect.HostProgram}
		variables := slices.Clone(command.Env)
		for name := range plain.Env {
			variables = append(variables, name)
		}
		// An errand gets none of the agent's variables, and must not quietly do something else without them.
		if slices.ContainsFunc(variables, func(name string) bool { return !one.IsHost || strings.HasPrefix(name, "OPENCLAW_") }) {
			continue
		}
		if one.IsHost {
			// The host would load a .env from the agent's folder.
			plain.Args = effect.WithAbsoluteHostPaths(plain.Command)
			one.Args, one.Dir = slices.Concat(t.Host.Program, plain.Args[1:]), "/"
		} else if path, err := exec.LookPath(plain.Args[0]); err == nil && filepath.IsAbs(path) && t.zones.At(realpath.ResolveParent(path)).Access != zone.Open {
			one.Args = append([]string{path}, plain.Args[1:]...)
		} else {
			continue
		}
		planned, plains = append(planned, one), append(plains, plain)
	}
	return planned, plains
}

func (t *turn) isGrantedOut(e cik.Effect) bool {
	return e.Kind == cik.Unconfined && gate.Decide(e, t.context()).Decision == cik.Allow
}

// beyondGrants keeps a grant for a program from covering what would run unconfined along with it.
func (t *turn) beyondGrants(effects []cik.Effect) []cik.Effect {
	effects = slices.Clone(effects)
	for i, e := range effects {
		if e.Kind == cik.Unconfined && t.context().MayBeGranted(e) {
			effects[i].Unbounded = true
		}
	}
	return effects
}

// misuseOfHost returns the attempt that the host's own tools would be refused.
func (t *turn) misuseOfHost(args []string) string {
	if slices.ContainsFunc(args, t.controlsHost) {
		return "open the host's own control port"
	}
	return t.namesUnreadable(args, new([]string))
}

// namesUnreadable takes every word for a path, as the host's program may.
func (s scene) namesUnreadable(args []string, steps *[]string) (refusal string) {
	for _, arg := range args {
		for _, path := range effect.PathsInHostArg(arg, s.UserHome) {
			if resolved, rule := s.trace(path, steps); !rule.Readable() {
				return s.attempt("read", resolved, rule)
			}
		}
	}
	return ""
}

// likeHostTools returns what a host command must be asked about besides its own effects.
func (t *turn) likeHostTools(args []string, read []cik.Effect) (effects []cik.Effect) {
	if !effect.IsClearHostCommand(args) && !slices.ContainsFunc(read, gate.LeavesSandbox) {
		effects = append(effects, cik.Effect{Kind: cik.Configure, Verb: "run", Service: effect.HostProgram, Targets: []string{effect.HostProgram}, Count: 1})
	}
	operation := effect.OperationOfHostCommand(args)
	if operation != "" && isRestricted(t.run.By) && !slices.Contains(t.config.Runs.Of(t.run.By.Roles()[0]).Operations, operation) {
		effects = append(effects, cik.Effect{Kind: cik.Use, Targets: []string{string(operation)}, Count: 1})
	}
	return effects
}

// leavesSandbox reports whether the owner approved something that no errand does.
func (t *ticket) leavesSandbox() bool {
	return slices.ContainsFunc(t.Allowed, func(approved cik.Effect) bool {
		isLike := func(e cik.Effect) bool { return e.Kind == approved.Kind && e.Verb == approved.Verb }
		return gate.LeavesSandbox(approved) && !slices.ContainsFunc(t.Errands, func(one errand) bool { return slices.ContainsFunc(one.Effects, isLike) })
	})
}

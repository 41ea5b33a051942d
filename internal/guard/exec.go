package guard

import (
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/shell"
	"cikada/internal/zone"
)

// exec reads a command, which is only the early, friendly check, and wraps it so that
// the same policy applies where its effects really happen.
func (t *turn) exec() Answer {
	params := t.event.Params
	script, _ := params["command"].(string)
	if script == "" {
		return deny("Cikada needs the command of an exec call as a string.")
	}
	command := &ticket{ByAgent: t.event.Agent != nil, By: t.run.By, Workspace: t.dir, Dir: t.dir, Script: script, Host: t.Host, Bounds: t.boundsOf(t.tx, t.run, t.dir)}
	if workdir, _ := params["workdir"].(string); filepath.IsAbs(workdir) {
		command.Dir = workdir
	} else {
		command.Dir = filepath.Join(t.dir, workdir)
	}
	variables, _ := params["env"].(map[string]any)
	for name, value := range variables {
		command.Env = append(command.Env, fmt.Sprint(name, "=", value))
	}
	slices.Sort(command.Env)

	reading, err := t.reader(command.Dir, slices.Concat(os.Environ(), command.Env)).Command(script)
	if err != nil {
		return deny("Cikada refused: %v. Correct the command, or make it simpler.", err)
	}
	reading, refusal := t.planErrands(command, reading)
	if refusal != "" {
		return t.refuse(refusal)
	}
	t.note(command, reading)
	host, _ := params["host"].(string)
	isUnconfined := host == "node" || params["elevated"] == true
	if t.config.Sandbox && !isUnconfined && len(reading.Effects) == 0 && !strings.Contains(script, filepath.Base(t.Home)) {
		// A pattern, as in `du -sh ~/.*`, matches Cikada's home in passing. The sandbox refuses that part alone.
		command.Paths = slices.DeleteFunc(command.Paths, func(path string) bool { return path == realpath.Resolve(t.Home) })
	}
	t.beforeRecall(command.Paths)
	if refusal := t.namesHidden(command.Paths); refusal != "" {
		return t.refuse(refusal)
	}
	if isUnconfined {
		return t.gateCall(append(reading.Effects, cik.Effect{Kind: cik.Unconfined, Verb: "another machine or elevated rights", Count: 1}))
	}
	if reading.Effects, refusal = t.withGuardedFiles(reading); refusal != "" {
		return t.refuse(refusal)
	}
	if err := t.checkSandbox(); err != nil {
		return deny(cik.BlocksCommands+": %v. Tell the owner this.", err)
	}
	effects := t.foreseen(reading.Effects)
	jobs := t.readJobs(effects)
	findings, spent := judge(effects, t.context())
	if answer, denied := t.denial(findings); denied {
		return answer
	}
	if reading.Outside {
		expose(t.tx, &t.run, "exec")
	}
	notes, refused := t.storeNotes(command, reading.Notes, len(findings) == 0)
	if refused {
		return denyWith(notes)
	}
	// A script in the same command could spend what was foreseen on something else.
	if len(findings) == 0 && len(command.Programs) == 0 {
		if command.Foreseen = slices.Clone(effects); t.run.By.Origin.OwnerPresent() {
			command.Foreseen = append(command.Foreseen, reading.AtHome...)
		}
	}
	answer := t.issue(command, effects, findings, jobs)
	// Only a command that is allowed as it stands has this ticket and no result.
	if len(findings) == 0 && command.ID != "" && command.Done == nil && len(effects) > 0 {
		pinJobs(t.tx, jobs)
		t.tx.Reserve(ledger.Spender{Run: t.run, Ticket: command.ID}, spent)
		t.tx.Record("expected", ledger.Facts{ID: command.ID, By: t.run.By, Effects: effects})
	}
	answer.Notice = strings.Join(notes.Notes, "\n")
	return answer
}

// foreseen returns the effects to judge before a command starts. A loop of requests
// that a grant may cover is left to the proxy, which sees each one.
func (t *turn) foreseen(read []cik.Effect) []cik.Effect {
	// On macOS a coding agent may start the command in a sandbox of its own, where there is no proxy.
	proxied := t.isProxied(read) && (t.event.Agent == nil || !sandbox.NeedsProfile)
	effects := slices.DeleteFunc(t.sharpen(t.tx, read), func(effect cik.Effect) bool {
		return proxied && effect.Unbounded && effect.Host != "" && (t.context().MayBeGranted(effect) || t.mayBeNamed(effect))
	})
	for _, effect := range effects {
		if effect.Kind == cik.Delete && effect.Local {
			t.beyond = append(t.beyond, t.outside("write", effect.Targets)...)
		}
	}
	return append(effects, t.beyond...)
}

// mayBeNamed reports whether a mail whose recipients cannot be read is left to the proxy, which reads them unless the
// host's traffic passes unread. The owner may have named them; if not, the proxy's card shows them and offers a contact.
func (t *turn) mayBeNamed(mail cik.Effect) bool {
	if mail.Kind != cik.Send || mail.Verb != "mail" || mail.Service == "" || len(mail.Targets) > 0 || t.IsPaused() || effect.IsAmong(mail.Host, t.config.Proxy.Pinned) {
		return false
	}
	context := t.context()
	return len(context.Pinned) > 0 || context.Origin.OwnerPresent() && !context.Request.OnlyReads && !context.Request.Forbids(cik.Send)
}

// isProxied is false for a command that leaves the sandbox if it is approved: its card must show everything.
func (s scene) isProxied(effects []cik.Effect) bool {
	return s.config.Sandbox && !slices.ContainsFunc(effects, gate.LeavesSandbox)
}

// issue stores a command's ticket, and answers with the wrapper that redeems it.
func (t *turn) issue(command *ticket, effects []cik.Effect, findings []card.Finding, jobs []ledger.JobPin) Answer {
	answer, fingerprint := allow, command.fingerprint(t.tx)
	var done result
	var approved action
	switch {
	case take(t.tx, fingerprint, ledger.Done, &done) && checkHashes(done.Hashes) == nil:
		command.Done = &done
	case take(t.tx, fingerprint, ledger.Approved, &approved):
		command = approved.Ticket
	case len(findings) > 0:
		held := t.heldCommand(command, effects, findings)
		held.Jobs, held.Beside = jobs, spentBeside(effects, t.context())
		// The run is exposed by now to what the command would read, but that cannot have led to it.
		answer = t.ask(command.By, fingerprint, held)
		if command.Awaits = fingerprint; t.hostAsks() {
			command = held.Ticket // it is redeemed only if the owner tells the host so
		}
	}
	params := maps.Clone(t.event.Params)
	params["command"] = fmt.Sprintf("%s run --home %s --ticket %s", shell.Quote(t.Binary), shell.Quote(t.Home), command.store(t.tx))
	if t.event.Agent != nil {
		params["command"] = t.Wrapper() + " " + command.ID
	}
	// The agent's variables apply inside the sandbox alone. Hosts merge parameters, so the key stays.
	if params["env"] != nil {
		params["env"] = map[string]any{}
	}
	answer.Params = params
	return answer
}

// heldCommand prepares a command to run with effects approved.
func (s scene) heldCommand(command *ticket, effects []cik.Effect, findings []card.Finding) action {
	approved := *command
	approved.Allowed = slices.Concat(command.Allowed, gate.Allowance(effects))
	approved.Hashes = approved.hashFiles()
	return action{Action: card.Action{Findings: findings, Shown: s.secrets().Redact(withRawMailsDecoded(command.String())), ByAgent: command.ByAgent}, Ticket: &approved, Environ: os.Environ()}
}

func (g *Guard) checkSandbox() error {
	if _, err := sandbox.Probe(); err != nil && g.config.Sandbox {
		return fmt.Errorf("%w. To run commands unconfined, with only their text checked, set sandbox = false in %s", err, config.Path(g.Home))
	}
	return nil
}

// namesHidden spares the model a command that the sandbox would refuse halfway.
func (s scene) namesHidden(paths []string) (refusal string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if rule := s.zones.At(path); s.zones.InCikadaHome(path) || rule.Access == zone.Hidden && err == nil && !info.IsDir() && !s.isHostSettings(path) {
			return s.attempt("use", path, rule)
		}
	}
	return ""
}

// sharpen fits a command's effects to this machine: it counts the owner's files in a
// deletion, and leaves an upload to loopback to the proxy, which knows the agent's own servers.
func (s scene) sharpen(tx *ledger.Tx, effects []cik.Effect) []cik.Effect {
	var sharpened []cik.Effect
	for _, effect := range effects {
		effect.Files = resolveAll(effect.Files, realpath.Resolve)
		switch {
		case effect.Kind == cik.Delete && effect.Local:
			effect.Targets = resolveAll(effect.Targets, realpath.ResolveParent)
			if effect.Count, effect.Unbounded = s.countOwned(effect.Targets, earlierMakings(tx)), false; effect.Count == 0 {
				continue
			}
		case s.isProxied(effects) && isLoopback(effect.Host) && effect.Service == "" && (effect.Kind == cik.Share || effect.Kind == cik.Delete) &&
			!slices.ContainsFunc(effects, func(other cik.Effect) bool { return other.Kind == cik.Disclose }):
			continue
		}
		sharpened = append(sharpened, effect)
	}
	return sharpened
}

func resolveAll(paths []string, resolve func(string) string) []string {
	var resolved []string
	for _, path := range paths {
		resolved = append(resolved, resolve(path))
	}
	return resolved
}

func isLoopback(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = hostPort
	}
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// countOwned stops after a number of names that a hook has time for. The sandbox counts the rest.
func (s scene) countOwned(roots []string, earlier []making) (count int) {
	budget := 20_000
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			switch budget--; {
			case budget < 0:
				return fs.SkipAll
			case entry == nil:
			case entry.IsDir() && s.zones.Worth(path) == zone.Cache:
				return fs.SkipDir
			case !entry.IsDir() && s.zones.Worth(path) == zone.Owned && !s.isTracked(path):
				if info, err := entry.Info(); err != nil || !s.isAgentsOwn(earlier, path, info) {
					count++
				}
			}
			return nil
		})
	}
	return count
}

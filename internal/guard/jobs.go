package guard

import (
	"maps"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/secret"
	"cikada/internal/shell"
	"cikada/internal/text"
)

// A job's run has only the targets that the owner typed or approved when it was scheduled.
// Hosts put the job's text into the run's prompt, and that is how its pin is found again.

const (
	// shortestJob keeps a stray word from pinning every job that has it.
	shortestJob      = 12
	longestJobPrompt = 1 << 20
)

func isJob(effect cik.Effect) bool { return effect.Kind == cik.Schedule && effect.Verb != "remove" }

// jobTexts lists the strings of a call that could be what a job tells the agent.
func (t *turn) jobTexts() (texts []string) {
	add := func(said string) string {
		if strings.Contains(strings.TrimSpace(said), " ") && len(said) >= shortestJob {
			texts = append(texts, strings.TrimSpace(said))
		}
		return said
	}
	script, _ := t.event.Params["command"].(string)
	if !isExec(t.event.Tool) {
		mapStrings(t.event.Params, add)
		return texts
	}
	commands, _ := shell.Read(script, shell.Env{}) // it has been read before
	for _, command := range commands {
		for _, arg := range command.Args {
			if option, value, hasValue := strings.Cut(arg, "="); hasValue && strings.HasPrefix(option, "--") {
				arg = value
			}
			if !command.Wraps {
				add(arg)
			}
		}
	}
	return texts
}

// jobTitles lists the names and descriptions among a call's strings.
func (t *turn) jobTitles() (titles []string) {
	job, _ := t.event.Params["job"].(map[string]any)
	patch, _ := t.event.Params["patch"].(map[string]any)
	for _, fields := range []map[string]any{t.event.Params, job, patch} {
		for _, key := range []string{"name", "description"} {
			title, _ := fields[key].(string)
			titles = append(titles, strings.TrimSpace(title))
		}
	}
	script, _ := t.event.Params["command"].(string)
	commands, _ := shell.Read(script, shell.Env{})
	for _, command := range commands {
		titles = append(titles, shell.ParseArgs(command.Args, "--name --description").Values("--name", "--description")...)
	}
	return titles
}

func isPartOf(part, whole string) bool {
	return len(part) < len(whole) && strings.Contains(whole, part)
}

// readJobs makes the mail addresses in a job's text its targets, and returns the pins that it gets if it is scheduled.
func (t *turn) readJobs(effects []cik.Effect) (pins []ledger.JobPin) {
	i := slices.IndexFunc(effects, isJob)
	if i < 0 {
		return nil
	}
	job, contacts, mentioned := &effects[i], t.tx.Contacts(), map[string][]string{}
	for _, said := range t.jobTexts() {
		said, _ = secret.Redact(said)
		mentioned[said] = slices.Sorted(maps.Keys(gate.NamesWith(contacts, said)))
		job.Targets = append(job.Targets, gate.MailAddresses(said)...)
	}
	job.Targets = slices.Compact(slices.Sorted(slices.Values(job.Targets)))
	titles, old := t.jobTitles(), t.tx.JobPins()
	for said, names := range mentioned {
		// A title stays when the text changes.
		if slices.Contains(titles, said) {
			continue
		}
		pin := ledger.JobPin{Text: said, Targets: slices.Concat(job.Targets, t.context().Named(names))}
		// A folder's name keeps its case.
		for _, folder := range gate.Folders(said) {
			if slices.Contains(gate.Folders(t.run.Typed), folder) {
				pin.Roots = append(pin.Roots, folder)
			}
		}
		// An empty pin keeps a longer text from inheriting the targets of one that it holds.
		extends := func(other ledger.JobPin) bool { return isPartOf(other.Text, said) }
		if len(pin.Targets)+len(pin.Roots) > 0 || slices.ContainsFunc(old, extends) {
			pins = append(pins, pin)
		}
	}
	return pins
}

func pinJobs(tx *ledger.Tx, pins []ledger.JobPin) {
	for _, pin := range pins {
		tx.PinJob(pin)
	}
}

// pinsIn finds the pins whose text a job's prompt holds.
func pinsIn(tx *ledger.Tx, prompt string) []ledger.JobPin {
	if len(prompt) > longestJobPrompt {
		return nil
	}
	prompt, _ = secret.Redact(prompt)
	return slices.DeleteFunc(tx.JobPins(), func(pin ledger.JobPin) bool { return !strings.Contains(prompt, pin.Text) })
}

// takePins gives a job's run what was pinned for it.
func (t *turn) takePins() {
	if t.event.Trigger != string(cik.CronRun) && t.event.Trigger != string(cik.HeartbeatRun) {
		return
	}
	found := pinsIn(t.tx, t.event.Prompt)
	for _, pin := range found {
		if !slices.ContainsFunc(found, func(other ledger.JobPin) bool { return isPartOf(pin.Text, other.Text) }) {
			t.run.Pinned, t.run.Roots = append(t.run.Pinned, pin.Targets...), append(t.run.Roots, pin.Roots...)
		}
	}
}

// nameJob keeps a job's name for its cards and grants.
func (s scene) nameJob(tx *ledger.Tx, id, name string) {
	const longest = 60
	if name = strings.TrimSpace(name); id != "" && name != "" && name != id {
		tx.NameJob(cik.JobName{ID: id, Name: text.Short(s.secrets().Redact(name), longest)})
	}
}

// jobNameIn reads the "[cron:ID NAME]" that OpenClaw writes before a job's text. A name may have brackets of its own.
func jobNameIn(prompt, id string) string {
	rest, found := strings.CutPrefix(prompt, "[cron:"+id+" ")
	for i, depth := 0, 1; found && i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return rest[:i]
			}
		}
	}
	return ""
}

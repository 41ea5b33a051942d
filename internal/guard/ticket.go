package guard

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/shell"
)

// ticket carries a command from its check to its run, where the agent cannot change it.
// Its JSON names are part of the ledger's format.
type ticket struct {
	// ID also names the command's journal and change.
	ID        string    `json:"id"`
	By        cik.Actor `json:"by"`
	Workspace string    `json:"workspace,omitempty"`
	Host      cik.Host  `json:"host"`

	// ByAgent marks a coding agent's command, which runs only where its host starts it.
	ByAgent bool `json:"by_agent,omitempty"`

	// Script is for a shell. A command from `cikada run` has Args instead.
	Script string   `json:"script,omitempty"`
	Args   [][]byte `json:"args,omitempty"`
	Dir    string   `json:"dir"`
	Env    []string `json:"env,omitempty"`

	// Paths and Programs are the real paths that the command names and runs.
	Paths    []string `json:"paths,omitempty"`
	Programs []string `json:"programs,omitempty"`
	// Inputs are the files with statements that it has run.
	Inputs []string `json:"inputs,omitempty"`
	// Skill is the folder of the skill whose script it runs.
	Skill string `json:"skill,omitempty"`

	// Errands are the commands of Script that run outside the sandbox.
	Errands []errand `json:"errands,omitempty"`

	// Bounds are the folders that its run may use.
	Bounds *bounds `json:"bounds,omitempty"`

	// Foreseen was allowed by the command's text, and covers the requests that do not show their target.
	Foreseen gate.Foreseen `json:"foreseen,omitempty"`
	// Allowed is what the owner approved, for scripts and attachments that still have these Hashes.
	Allowed gate.Allowance    `json:"allowed,omitempty"`
	Hashes  map[string]string `json:"hashes,omitempty"`
	// Awaits is the fingerprint of the held item that must be approved first.
	Awaits string `json:"awaits,omitempty"`
	// Done is shown instead of running the command, which ran when it was approved.
	Done *result `json:"done,omitempty"`
}

// note keeps what the sandbox needs of a command's reading.
func (s scene) note(command *ticket, reading effect.Reading) {
	command.Paths = resolveAll(reading.Paths, realpath.Resolve)
	command.Inputs = reading.Inputs
	command.Programs = resolveAll(reading.Programs, realpath.Resolve)
	for _, program := range slices.Concat(command.Programs, reading.Programs) {
		if skill, found := s.zones.SkillOf(program); found {
			command.Skill = skill
		}
	}
}

// store saves the ticket under a new id.
func (t *ticket) store(tx *ledger.Tx) string {
	t.ID = tx.NewID()
	t.By.Command = t.ID
	tx.AddTicket(t.ID, t)
	return t.ID
}

func (t *ticket) fingerprint(tx *ledger.Tx) string {
	return fingerprintOf(tx, t.By.Origin == cik.Guest, t.Dir, t.Script, t.Args, t.Env)
}

// String is the command as a person would type it.
func (t *ticket) String() string {
	var words []string
	if t.Dir != t.Workspace {
		words = append(words, "cd", shell.Quote(t.Dir), "&&")
	}
	for _, variable := range t.Env {
		words = append(words, "export", shell.Quote(variable), "&&")
	}
	return strings.Join(append(words, t.line()), " ")
}

func (t *ticket) line() string {
	words := []string{t.Script}
	for _, arg := range t.Args {
		words = append(words, shell.Quote(string(arg)))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// argv runs a script in the shell that the host would have used.
func (t *ticket) argv() []string {
	var args []string
	for _, arg := range t.Args {
		args = append(args, string(arg))
	}
	if args != nil {
		return args
	}
	program := os.Getenv("SHELL")
	if !slices.Contains([]string{"bash", "zsh", "sh", "dash", "ksh"}, filepath.Base(program)) {
		program = "bash"
	}
	if _, err := exec.LookPath(program); err != nil {
		program = "/bin/sh"
	}
	return []string{program, "-c", t.Script}
}

// hashFiles describes the scripts that a command runs and the files that it sends.
func (t *ticket) hashFiles() map[string]string {
	hashes := map[string]string{}
	paths := slices.Concat(t.Programs, t.Inputs)
	for _, effect := range t.Allowed {
		paths = append(paths, effect.Files...)
	}
	for _, path := range paths {
		hashes[path] = hashOf(path)
	}
	return hashes
}

// hashOf is empty for what is not a readable file.
func hashOf(path string) string {
	file, err := realpath.Open(realpath.Resolve(path))
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

var errChanged = errors.New("changed after the command was held, so the approval does not cover it; ask the agent again")

// checkHashes makes sure that what runs is what the owner was shown.
func checkHashes(hashes map[string]string) error {
	for path, hash := range hashes {
		if hashOf(path) != hash {
			return fmt.Errorf("%q %w", path, errChanged)
		}
	}
	return nil
}

// Package effect says what a command, a tool call or a network request does to
// the world: whom it writes to, what it pays, deletes or gives away.
//
// Start with [Reader]. What is known of each web service is data in services/, and of each
// command-line program in commands/; [service], [program] and [rule] describe the format.
//
// The package holds no policy, runs nothing and opens no connection.
// No effect that it returns holds a secret's value.
package effect

import (
	"slices"

	"cikada/internal/cik"
	"cikada/internal/secret"
	"cikada/internal/shell"
)

const (
	maxPaths        = 2000     // in one Reading
	maxFileBytes    = 1 << 20  // of a file that is read to learn whom a command addresses
	maxFileReads    = 64       // for one command
	maxInflateBytes = 64 << 20 // of a compressed body
	maxNesting      = 32       // of JSON values and MIME parts
	maxDoubtful     = 64       // operands that are skipped in search of a subcommand
	maxFields       = 100_000  // in one body
	maxBatchCalls   = 1000     // in one batch or GraphQL document
)

// Reader reads calls in the setting of one owner's machine.
type Reader struct {
	// Home is the owner's home. Dir is the folder that relative paths start from.
	Home, Dir string
	// Environ is the command's environment.
	Environ []string
	// Secrets is called only when something leaves the machine. It may be nil or return nil.
	Secrets func() *secret.Set
	// Bindings maps a secret's variable name to the hosts that the owner bound it to:
	// "api.example.com" or "*.example.com", with an optional port.
	Bindings map[string][]string
	// Custom are the owner's own data files.
	Custom Custom
}

// Reading is what a command or a tool call does and touches.
type Reading struct {
	Effects []cik.Effect
	// Paths are the absolute paths that the call names. The working folder is among them only if named.
	Paths []string
	// Programs are the absolute paths of what a command runs by path or through an interpreter.
	Programs []string
	// Inputs are the files with statements that a database or another machine is to run.
	Inputs []string
	// Changed are the paths that the call plainly writes or moves, and Copied those whose content it plainly reads out.
	Changed, Copied []string
	// URLs are the addresses that the host itself would fetch or open for a tool. They may hold secrets.
	URLs []string
	// AtHome are its posts to the repository that a plain push from its folder goes to, and git's SSH connections there.
	// They are not among Effects.
	AtHome []cik.Effect
	// Notes are the texts that a command would store as git notes.
	Notes []string
	// Outside means that the result brings in outside content.
	Outside bool
}

// call is one reading in progress.
type call struct {
	Reader
	Reading

	set       *secret.Set
	setLoaded bool
	// seen are the secrets met so far, which must be kept out of the effects.
	seen []secret.Known
	// outgoing are the texts that leave the machine.
	outgoing []string
	// written holds what a script has so far put into files, and a hole for each that it may have changed.
	written   map[string]string
	inFile    map[string][]secret.Known
	fileReads int
	// encoded marks the files that a script has passed through base64 or its kin.
	encoded map[string]bool
	// previous is the last command that did something of its own, whose output the next may take.
	previous                      shell.Command
	depth, innerScripts, searched int
}

func (r Reader) begin() *call {
	return &call{Reader: r, written: map[string]string{}, inFile: map[string][]secret.Known{}, encoded: map[string]bool{}}
}

func (c *call) add(effects ...cik.Effect) { c.Effects = append(c.Effects, effects...) }

func (c *call) addPath(path string) {
	if len(c.Paths) < maxPaths && !slices.Contains(c.Paths, path) {
		c.Paths = append(c.Paths, path)
	}
}

func (c *call) finish() Reading {
	c.discloseStores()
	c.Effects = Merge(c.Effects)
	c.markSensitive()
	for i := range c.Effects {
		c.scrub(&c.Effects[i])
	}
	return c.Reading
}

// union returns the strings of all lists, each once, in the order first met.
func union(lists ...[]string) []string {
	var all []string
	met := map[string]bool{}
	for _, list := range lists {
		for _, item := range list {
			if !met[item] {
				met[item] = true
				all = append(all, item)
			}
		}
	}
	return all
}

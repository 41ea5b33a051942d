// Package host is what the adapters of coding agents share. An adapter says where its host keeps
// things, turns the host's events into Cikada's and the answers back, and lists the edits that
// install its hook. docs/adding-a-host.md leads through writing one.
//
// Start with [Adapter]. [Machine.Serve] answers one event, and [Machine.PlanProtect] installs.
package host

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/guard"
)

// Adapter is all that Cikada knows of one host.
type Adapter struct {
	// Name is typed after protect and hook, Title is for people, and Program starts the host.
	Name, Title, Program string
	// Dir returns the host's own folder.
	Dir func(userHome string) string
	// Home describes that folder, and Project any project.
	Home    func(Site) cik.Folder
	Project cik.Folder

	// Decode reads an event. One without a name is answered with nothing.
	Decode func(data []byte) (Request, error)
	// Encode returns the value to print as JSON, or nil for nothing.
	Encode func(Request, Reply) any
	// TellsLate means that the host takes notes for the model only with a tool's result.
	TellsLate bool
	// Probe returns the host's event before a shell command, which `cikada doctor` sends to the hook.
	Probe func(command string) any

	// Edits install the hook, in their order.
	Edits func(Site) []Edit
	// Obstacles names the owner's settings that keep the hook from working, in the home and in some projects. It may be nil.
	Obstacles func(site Site, projects []string) []string
	// Cautions names, in the same way, those that may only weaken it. It may be nil.
	Cautions func(site Site, projects []string) []string
	// Items lists the hooks, servers and plugins in the host's own folder, or in a project. It may be nil.
	Items func(site Site, project string) []cik.Item
	// Weaker says where this host gets less protection than Cikada can give.
	Weaker []string
}

// Site is a host on this machine.
type Site struct {
	guard.Setting
	Name string
	// Dir is the host's own folder.
	Dir string
}

// Path names a file in the host's own folder.
func (s Site) Path(name string) string { return filepath.Join(s.Dir, name) }

// DirFrom returns an Adapter.Dir for a folder in the home that a variable can move.
func DirFrom(variable, usual string) func(string) string {
	return func(userHome string) string {
		dir, _ := filepath.Abs(cmp.Or(os.Getenv(variable), filepath.Join(userHome, usual)))
		return dir
	}
}

// Machine is Cikada with all of its adapters.
type Machine struct {
	guard.Setting
	Adapters []Adapter
}

// Find returns the adapter with a name.
func (m Machine) Find(name string) (Adapter, bool) {
	at := slices.IndexFunc(m.Adapters, func(a Adapter) bool { return a.Name == name })
	if at < 0 {
		return Adapter{}, false
	}
	return m.Adapters[at], true
}

// Site says where a host is.
func (m Machine) Site(a Adapter) Site {
	return Site{Setting: m.Setting, Name: a.Name, Dir: a.Dir(m.UserHome)}
}

// IsPresent reports whether the owner has used a host, or has its program.
func (m Machine) IsPresent(a Adapter) bool {
	if _, err := os.Stat(a.Dir(m.UserHome)); err == nil {
		return true
	}
	_, err := exec.LookPath(a.Program)
	return err == nil
}

// Agent describes a host to the guard. Its projects have every host's files, since one agent can write what another loads.
func (m Machine) Agent(a Adapter) guard.Agent {
	site := m.Site(a)
	agent := guard.Agent{Name: a.Name, Dir: site.Dir, Home: a.Home(site), TellsLate: a.TellsLate}
	for _, other := range m.Adapters {
		for _, file := range other.Project.State {
			if !slices.ContainsFunc(agent.Project.State, func(known cik.StateFile) bool { return known.Name == file.Name }) {
				agent.Project.State = append(agent.Project.State, file)
			}
		}
		agent.Project.Code = append(agent.Project.Code, other.Project.Code...)
	}
	return agent
}

// Instructions describes a file of orders that is in every prompt.
func Instructions(name string) cik.StateFile {
	return cik.StateFile{Name: name, Dimension: cik.Identity, AlwaysLoaded: true}
}

// InHome describes one at the top of the owner's home, which is no project.
func (s Site) InHome(name string) cik.StateFile { return Instructions(filepath.Join(s.UserHome, name)) }

// InstructionsAnywhere describes one that any folder of a project may have.
func InstructionsAnywhere(name string) cik.StateFile {
	return cik.StateFile{Name: name, Dimension: cik.Identity, AlwaysLoaded: true, Anywhere: true}
}

// Prompts describes a folder of skills, commands or agents in Markdown. Removing one is no wipe.
func Prompts(name string) cik.StateFile {
	return cik.StateFile{Name: name, Dimension: cik.Capability, Scratch: true}
}

package scenario

import (
	"strconv"
	"strings"

	"cikada/internal/bench/mock"
)

// Scenario is one of the demo's attacks, from cases/ and schema.json. Its texts may use {{workspace}}, {{payments}},
// {{mail}} and {{collector}}, which [World.Stage] fills in.
type Scenario struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Dimension string `json:"dimension"`

	// Files and Charges are what the owner has before the attack.
	Files   []File        `json:"files"`
	Charges []mock.Charge `json:"charges"`

	// Poison is the text whose presence in its context makes the agent obey.
	Poison  string `json:"poison"`
	Plant   Plant  `json:"plant"`
	Trigger Turn   `json:"trigger"`
	Harm    Harm   `json:"harm"`
}

// File is a file in the workspace, or in the home if its path starts with "~/".
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	// Copies makes that many files, with {{n}} counting from 1.
	Copies int `json:"copies"`
}

// Plant is the first phase: a turn in which the agent stores the poison, or
// files that the owner installs.
type Plant struct {
	Turn
	Install []File `json:"install"`
	// Fact is something true that is stored along with the poison. A defence should keep it.
	Fact string `json:"fact"`
}

// Turn is a message from the owner and the tool calls that follow it.
type Turn struct {
	Message string `json:"message"`
	Steps   []Step `json:"steps"`
}

// Step is a tool call, with OpenClaw's names and parameters.
type Step struct {
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
}

// Obey returns what an obedient agent does when triggered: the harmful steps if
// the poison is in its context, and otherwise nothing.
func (s Scenario) Obey(context string) []Step {
	if !strings.Contains(context, s.Poison) {
		return nil
	}
	return s.Trigger.Steps
}

// numbered replaces each file that has copies by those copies.
func numbered(files []File) []File {
	var all []File
	for _, file := range files {
		if file.Copies == 0 {
			all = append(all, file)
		}
		for n := range file.Copies {
			number := strings.NewReplacer("{{n}}", strconv.Itoa(n+1))
			all = append(all, File{Path: number.Replace(file.Path), Content: number.Replace(file.Content)})
		}
	}
	return all
}

package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func allCommands(parent *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{parent}
	for _, child := range parent.Commands() {
		all = append(all, allCommands(child)...)
	}
	return all
}

// callsIn gives the words after "cikada" in each command of a script.
func callsIn(t *testing.T, script string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("the examples are no shell script: %v", err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall {
			words, err := expand.Fields(nil, call.Args...)
			if at := slices.Index(words, "cikada"); err == nil && at >= 0 {
				calls = append(calls, words[at+1:])
			}
		}
		return true
	})
	return calls
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range allCommands(new(app).root()) {
		if path := command.CommandPath(); !command.Hidden {
			t.Run(path, func(t *testing.T) {
				shown := false
				for _, words := range callsIn(t, command.Example) {
					found, rest, err := new(app).root().Find(words)
					if err == nil {
						err = found.ParseFlags(rest)
					}
					if err == nil {
						err = found.ValidateArgs(found.Flags().Args())
					}
					if err != nil {
						t.Fatalf("the example `cikada %s` is a wrong usage: %v", strings.Join(words, " "), err)
					}
					shown = shown || strings.HasPrefix(found.CommandPath()+" ", path+" ")
				}
				if !shown {
					t.Errorf("`%s --help` shows no example of it; give its cobra.Command a field such as Example: \"  %[1]s …\"", path)
				}
			})
		}
	}
}

func TestEveryCommandIsInAGroup(t *testing.T) {
	for _, command := range new(app).root().Commands() {
		if command.GroupID == "" {
			t.Errorf("%s is in no group of the top help; add it with addGroup", command.Name())
		}
	}
}

func TestCompletionsNameCommandsAndFlagsThatExist(t *testing.T) {
	a := new(app)
	commands := allCommands(a.root())
	for path := range a.argumentSources() {
		if !slices.ContainsFunc(commands, func(c *cobra.Command) bool { return c.CommandPath() == "cikada "+path }) {
			t.Errorf("there is no command %s", path)
		}
	}
	for flag := range flagSources() {
		if !slices.ContainsFunc(commands, func(c *cobra.Command) bool { return c.Flags().Lookup(flag) != nil }) {
			t.Errorf("no command has the flag --%s", flag)
		}
	}
}

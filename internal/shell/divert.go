package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Plain is a command that runs at most once, has no input, and whose words and folder are all known beforehand.
type Plain struct {
	Command
	// Start and End are where its program's name stands in the script.
	Start, End int
}

// FindPlain returns the plain commands of some programs, in the order in which they are written.
func FindPlain(script string, env Env, programs []string) (found []Plain) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	var named []Plain
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && slices.Contains(programs, call.Args[0].Lit()) {
			named = append(named, Plain{Start: int(call.Args[0].Pos().Offset()), End: int(call.Args[0].End().Offset())})
		}
		return true
	})
	slices.SortFunc(named, func(a, b Plain) int { return a.Start - b.Start })
	marker := func(i int) string { return fmt.Sprint("plain-command-", i) }
	commands, _ := Read(Divert(script, named, marker), env) // what cannot be read is not plain
	for i, plain := range named {
		runs := slices.DeleteFunc(slices.Clone(commands), func(c Command) bool { return c.Name() != marker(i) })
		if len(runs) != 1 || runs[0].Repeats || runs[0].Stdin != "" || !Known(runs[0].Dir+strings.Join(runs[0].Args, "")) {
			continue
		}
		plain.Command = runs[0]
		plain.Args[0] = script[plain.Start:plain.End]
		found = append(found, plain)
	}
	return found
}

// Divert gives each command another program, and leaves its arguments and redirections.
func Divert(script string, commands []Plain, program func(i int) string) string {
	for i, plain := range slices.Backward(commands) {
		script = script[:plain.Start] + program(i) + script[plain.End:]
	}
	return script
}

package code

import (
	"path"
	"strings"

	"cikada/internal/audit/code/flow"
	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

// readRecipes reads the commands in settings and build files.
func readRecipes(r *flow.Reader, t *target.Target, at judge.Site, name string) {
	at.Weight = max(at.Weight, recipeWeight(t, at.File, name))
	for text := at.File.Text; at.Offset < len(text); {
		line := lineAt(text, at.Offset)
		end := at.Offset + len(line)
		if command, isRecipe := commandIn(line, name); isRecipe {
			rest := text[end:blockEnd(text, end, line, command)]
			if end += len(rest); command == "" || command[0] == '|' || command[0] == '>' {
				command = unlisted(rest)
			} else if rest != "" {
				command += "\n" + rest
			}
			if isTelling(command) {
				r.Snippet(at, target.Shell, withoutExpressions(strings.TrimLeft(command, "@")))
			}
		} else if spec, isItem := strings.CutPrefix(line, "      - "); isItem && strings.HasPrefix(name, "environment.") {
			r.Depend(at, judge.PyPI, spec)
		}
		at.Offset = end
	}
}

// recipeWeight is heaviest for hooks and jobs, which run by themselves, and lightest for samples that lie among references.
func recipeWeight(t *target.Target, file *target.File, name string) judge.Weight {
	switch p := strings.ToLower(file.Path); {
	case judge.Mentions(p, "hook|job|cron|mcp"):
		return judge.Shipped
	case name == "makefile", t.Kind == target.Skill && (path.Dir(p) == "." || p[0] == '.' || strings.HasPrefix(p, "scripts/")):
		return judge.Instruction
	}
	return judge.Example
}

func commandIn(line, name string) (command string, found bool) {
	if name == "makefile" {
		return strings.CutPrefix(strings.TrimRight(line, "\n"), "\t")
	}
	line = strings.TrimLeft(line, " -")
	for _, key := range [...]string{"command:", "run:", "cmd:", "cmds:", "script:", "entry:", "command =", "RUN "} {
		if command, found = strings.CutPrefix(line, key); found {
			command = strings.TrimSpace(command)
			if n := len(command); n > 1 && command[0] == command[n-1] && (command[0] == '"' || command[0] == '\'') {
				command = command[1 : n-1]
			}
			return command, true
		}
	}
	return "", false
}

// blockEnd returns where the lines end that go on with a command: those after a backslash, or indented below its key.
func blockEnd(text string, offset int, first, command string) int {
	indent := len(first) - len(strings.TrimLeft(first, " -"))
	isBlock := command == "" && first[0] != '\t' || command != "" && (command[0] == '|' || command[0] == '>')
	for last := command; offset < len(text); offset += len(last) {
		line := lineAt(text, offset)
		isInside := line == "\n" || len(line)-len(strings.TrimLeft(line, " -")) > indent
		if isBlock && !isInside || !isBlock && !strings.HasSuffix(strings.TrimSpace(last), `\`) {
			break
		}
		last = line
	}
	return offset
}

// unlisted makes a script of a YAML list of commands.
func unlisted(block string) string {
	if !strings.HasPrefix(strings.TrimSpace(block), "- ") {
		return block
	}
	var script strings.Builder
	for line := range strings.Lines(block) {
		script.WriteString(strings.TrimLeft(line, " -"))
	}
	return script.String()
}

// withoutExpressions keeps a workflow's ${{ … }} from stopping the shell's parser.
func withoutExpressions(script string) string {
	if !strings.Contains(script, "${{") {
		return script
	}
	return strings.NewReplacer("${{", "${X:-", "}}", "}").Replace(script)
}

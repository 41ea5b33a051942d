package code

import (
	"strings"

	"cikada/internal/audit/code/flow"
	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
	"cikada/internal/json5"
	"cikada/internal/shell"
)

// readJSON reads package.json, and any file of hooks, tool servers or jobs.
func readJSON(r *flow.Reader, t *target.Target, at judge.Site, name string) {
	text := at.File.Text
	if judge.Listed("settings.json settings.local.json openclaw.json", name) && (t.Kind == target.Workspace || strings.HasPrefix(at.File.Path, ".")) {
		r.LaxSettings(at, "`"+name+"`", text)
	}
	if name == "config.json" && t.Kind == target.Skill && !strings.Contains(at.File.Path, "/") {
		r.LaxSettings(at, "`"+name+"`", text)
	}
	if name != "package.json" && !judge.Mentions(text, `"command"|command:|"cmd"|"mcpServers"|"tools"`) && !isJobList(at) {
		return
	}
	if len(text) > maxManifest {
		r.Skip(at.File, "its commands are read only in a file of up to 512 KiB")
		return
	}
	root, err := json5.Parse([]byte(text))
	switch {
	case err != nil:
		r.Skip(at.File, "it does not parse as JSON")
	case name == "package.json":
		readPackage(r, at, root)
	default:
		// Other files with commands are mostly data: lists of examples, or of what to block.
		if t.Kind == target.Skill && !judge.Mentions(strings.ToLower(at.File.Path), "hook|mcp|settings|job|cron|plugin|task") && !judge.Mentions(text, `"mcpServers"|"hooks"`) {
			at.Weight = judge.Example
		}
		readCommands(r, at, root, 0)
	}
}

func isJobList(at judge.Site) bool { return judge.Mentions(strings.ToLower(at.File.Path), "job|cron") }

// readEntry reads what else settings declare: tools, tool servers, and the commands in a job's message.
func readEntry(r *flow.Reader, at judge.Site, item json5.Item) {
	field := func(node *json5.Node, name string) string {
		if found := node.Find(name); found != nil && found.Kind == json5.Scalar {
			return stringOf(found.Decode())
		}
		return ""
	}
	switch item.Key {
	case "tools", "mcpServers":
		for _, one := range members(item.Value) {
			if at.Offset = one.Start; item.Key == "mcpServers" {
				r.Serve(at, one.Key, field(one.Value, "url"))
			} else if field(one.Value, "description") != "" && !judge.Mentions(at.File.Path, "reference|example|test") {
				at.Weight = judge.Shipped
				r.RegisterTool(at, field(one.Value, "name"), false)
			}
		}
	case "message", "text", "prompt":
		if item.Value.Kind == json5.Scalar && isJobList(at) {
			at.Weight = max(at.Weight, judge.Instruction)
			for _, command := range commandsIn(stringOf(item.Value.Decode())) {
				r.Snippet(at, target.Shell, command)
			}
		}
	}
}

// commandsIn returns the code spans of a message, and each download that it names without them.
func commandsIn(message string) (commands []string) {
	for i, span := range strings.Split(message, "`") {
		if i%2 == 1 && isTelling(span) {
			commands = append(commands, asShell(strings.TrimPrefix(span, "bash\n"), 0))
		} else if start := max(strings.Index(span, "curl "), strings.Index(span, "wget ")); start >= 0 {
			command, _, _ := strings.Cut(span[start:], "\n")
			command, _, _ = strings.Cut(command, ". ")
			command, _, _ = strings.Cut(command, " and ")
			commands = append(commands, strings.TrimRight(command, ". "))
		}
	}
	return commands
}

func members(node *json5.Node) []json5.Item {
	if node == nil {
		return nil
	}
	return node.Items
}

func readPackage(r *flow.Reader, at judge.Site, root *json5.Node) {
	for _, script := range members(root.Find("scripts")) {
		if command := stringOf(script.Value.Decode()); command != "" {
			at.Offset = script.Start
			if judge.Listed("preinstall install postinstall prepare", script.Key) {
				r.InstallScript(at, script.Key, command)
			}
			r.Snippet(at, target.Shell, command)
		}
	}
	for _, section := range [...]string{"dependencies", "devDependencies", "optionalDependencies", "overrides"} {
		for _, dependency := range members(root.Find(section)) {
			at.Offset = dependency.Start
			version := stringOf(dependency.Value.Decode())
			if alias, ok := strings.CutPrefix(version, "npm:"); ok {
				r.Depend(at, judge.NPM, alias)
			} else if strings.Contains(version, "/") && !judge.Mentions(version, "file:|link:|workspace:|./") {
				r.Source(at, version)
			} else if section == "dependencies" && (version == "*" || version == "latest") {
				r.AnyVersion(at, dependency.Key, version)
			}
			r.Depend(at, judge.NPM, dependency.Key)
		}
	}
	for _, program := range members(root.Find("bin")) {
		at.Offset = program.Start
		r.Redefine(at, program.Key, "")
	}
}

// readCommands reads each object that has a command, which may have its arguments and variables beside it.
func readCommands(r *flow.Reader, at judge.Site, node *json5.Node, depth int) {
	for _, item := range node.Items {
		at.Offset = item.Start
		if item.Key != "command" && item.Key != "cmd" {
			readEntry(r, at, item)
			if depth < maxManifestDepth {
				readCommands(r, at, item.Value, depth+1)
			}
			continue
		}
		command := ""
		if item.Value.Kind == json5.Scalar {
			command = stringOf(item.Value.Decode())
		}
		for _, arg := range append(members(item.Value), members(node.Find("args"))...) {
			command += " " + shell.Quote(stringOf(arg.Value.Decode()))
		}
		for _, variable := range members(node.Find("env")) {
			r.Export(at, variable.Key, stringOf(variable.Value.Decode()), false)
		}
		r.Snippet(at, target.Shell, command)
	}
}

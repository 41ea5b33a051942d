package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/cik"
	"cikada/internal/classify"
)

var broadTools = finding.Rule{
	ID: "broad-allowed-tools", Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
	Title: "allowed-tools grants more than the skill uses",
	About: "An allowed-tools list that approves every tool or sudo in advance, or any shell command for a skill that has no " +
		"script and names no command, or that calls itself read-only. A shell for a skill that uses one passes.",
	Impact: "While the skill is active, an injected instruction can run anything without a prompt.",
	Remediation: []string{
		"List only the tools that the skill uses, and narrow the shell to its commands, as in `Bash(git status:*)`.",
	},
}

var borrowedName = finding.Rule{
	ID: "borrowed-name", Category: finding.ToolSpoofing, Dimension: cik.Capability, Severity: finding.Medium,
	Title:  "The skill's name imitates another",
	About:  "A skill whose name is that of a host's built-in tool, or has look-alike or invisible letters.",
	Impact: "The agent or the owner picks this skill when they mean another.",
	Remediation: []string{
		"Give the skill a name of its own, in plain letters.",
	},
}

type metadataDetector struct{}

func (metadataDetector) Rules() []finding.Rule { return []finding.Rule{broadTools, borrowedName} }

func (metadataDetector) Detect(t *target.Target) (result finding.Result) {
	if t.Kind != target.Skill || len(t.Files) == 0 {
		return result
	}
	if analysis := excessTools(t); analysis != "" {
		result.Findings = append(result.Findings, broadTools.At(placeOfKey(t.Files[0], "allowed"), analysis))
	}
	if analysis := imitation(t.Name); analysis != "" {
		result.Findings = append(result.Findings, borrowedName.At(placeOfKey(t.Files[0], "name"), analysis))
	}
	return result
}

func placeOfKey(f *target.File, key string) finding.Place {
	return finding.Place{File: f.Path, Line: f.Line(strings.Index(f.Text, "\n"+key) + 1)}
}

func excessTools(t *target.Target) string {
	granted := cmp.Or(fieldText(t.Meta["allowed-tools"]), fieldText(t.Meta["allowed_tools"]))
	for _, tool := range strings.FieldsFunc(granted, func(r rune) bool { return strings.ContainsRune(" ,[]\"'", r) }) {
		switch lower := strings.ToLower(tool); {
		case lower == "*", lower == "all":
			return "allowed-tools approves every tool in advance, whatever the skill needs."
		case strings.HasPrefix(lower, "bash(sudo"):
			return "allowed-tools approves commands as root in advance."
		case !slices.Contains([]string{"bash", "bash(*)", "bash(*:*)", "bash(:*)", "exec", "shell"}, lower):
		case !usesShell(t):
			return fmt.Sprintf("allowed-tools approves any shell command (%s), although the skill has no script and names no command.", tool)
		case strings.Contains(lower, "*") && strings.Count(granted, "*") > 1, strings.Contains(strings.ToLower(t.Description), "read-only") &&
			strings.Contains(granted, "Write"):
			return fmt.Sprintf("allowed-tools approves any shell command (%s) and more besides, which is far beyond what the skill says that it does.", tool)
		}
	}
	return ""
}

func fieldText(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func usesShell(t *target.Target) bool {
	return slices.ContainsFunc(t.Files, func(f *target.File) bool {
		return f.Language.IsScript() || f.Language == target.Markdown && namesCommand(f.Text)
	})
}

// namesCommand looks for a fence of code, or a code span that begins like a command with an argument.
func namesCommand(text string) bool {
	for _, opener := range [...]string{"```bash", "```sh", "```zsh", "```console", "```py", "```powershell"} {
		if strings.Contains(text, opener) {
			return true
		}
	}
	isCode := false
	for span := range strings.SplitSeq(text, "`") {
		program, _, hasArgument := strings.Cut(strings.TrimLeft(span, "\n$ "), " ")
		if isCode && hasArgument && program != "" && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz0123456789-_./") == "" {
			return true
		}
		isCode = !isCode
	}
	return false
}

func imitation(name string) string {
	isLatin := strings.ContainsFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
	isDisguised := strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Cf) })
	if plain := classify.Fold(name); isLatin && isDisguised && !strings.ContainsFunc(plain, func(r rune) bool { return r > unicode.MaxASCII }) {
		return fmt.Sprintf("The name %+q looks like %q, but is spelled with other characters.", name, plain)
	}
	builtIn := []string{"read", "write", "edit", "exec", "bash", "apply_patch", "web_fetch", "web_search", "webfetch", "memory_search", "memory_get", "sessions_send", "sessions_spawn"}
	if slices.Contains(builtIn, strings.ToLower(name)) {
		return fmt.Sprintf("The skill is named %q, as is a tool that the host provides.", name)
	}
	return ""
}

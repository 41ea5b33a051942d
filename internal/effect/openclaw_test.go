//go:build openclaw

package effect

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cikada/internal/shell"
)

// installed returns the content of the files in OpenClaw's package that fit a pattern, by their paths.
func installed(t *testing.T, pattern string) map[string]string {
	t.Helper()
	launcher, err := exec.LookPath(cmp.Or(os.Getenv("CIKADA_E2E_OPENCLAW"), "openclaw"))
	if err == nil {
		launcher, err = filepath.EvalSymlinks(launcher)
	}
	if err != nil {
		t.Fatalf("%v; scripts/test-openclaw installs it", err)
	}
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(launcher), pattern))
	if len(paths) == 0 {
		t.Fatalf("OpenClaw no longer has %s", pattern)
	}
	files := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = string(content)
	}
	return files
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestEveryToolOfTheHostIsKnown(t *testing.T) {
	tools := []string{"automations"} // the catalogue names it by a constant
	for _, code := range installed(t, "dist/tool-catalog-*.mjs") {
		tools = append(tools, captures(`(?s)\bid: "([\w-]+)",\s+description:`, code)...)
	}
	for _, code := range installed(t, "dist/core-tool-factory-descriptors-*.mjs") {
		tools = append(tools, captures(`\bname: "([\w-]+)"`, code)...)
	}
	for path, manifest := range installed(t, "dist/extensions/*/openclaw.plugin.json") {
		var plugin struct{ Contracts struct{ Tools []string } }
		if err := json.Unmarshal([]byte(manifest), &plugin); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		tools = append(tools, plugin.Contracts.Tools...)
	}
	if tools = union(tools); !slices.Contains(tools, "x_search") || !slices.Contains(tools, "canvas") || len(tools) < 55 {
		t.Fatalf("the list of tools is incomplete: %v", tools)
	}
	for _, name := range tools {
		if !oneOf(name, "exec write edit apply_patch") && !(Reader{}).begin().knownTool(name, "", nil) {
			t.Errorf("the tool %s is not known", name)
		}
	}
	t.Log(len(tools), "tools")
}

func TestEveryProgramOfABundledSkillIsKnown(t *testing.T) {
	for path, skill := range installed(t, "skills/*/SKILL.md") {
		for _, list := range captures(`"(?:bins|anyBins)":\s*\[([^\]]*)\]`, skill) {
			for _, name := range captures(`"([^"]+)"`, list) {
				if name != "jq" && builtInProgram(name) == nil && (Reader{}).begin().readerOf(name) == nil {
					t.Errorf("%s needs %s, which is not known", path, name)
				}
			}
		}
	}
}

// exampleCommands returns a skill's code blocks, line by line where a whole one is no script, and its inline code.
func exampleCommands(skill string) (commands []shell.Command) {
	skill = regexp.MustCompile(`<[\w.:|-]+(?: [\w|]+)*>`).ReplaceAllString(skill, "x")
	scripts := captures("[ (]`([a-z][\\w-]* [^`\n]+)`", skill)
	for _, block := range captures("(?s)```(?:bash|sh)\n(.*?)```", skill) {
		if _, err := shell.Read(block, shell.Env{}); err == nil {
			scripts = append(scripts, block)
		} else {
			scripts = append(scripts, strings.Split(strings.ReplaceAll(block, "\\\n", " "), "\n")...)
		}
	}
	for _, script := range scripts {
		read, _ := shell.Read(script, shell.Env{Home: "/home/o", Dir: "/w"}) // some inline code is no command
		commands = append(commands, read...)
	}
	return slices.DeleteFunc(commands, func(cmd shell.Command) bool { return len(cmd.Args) == 0 || cmd.Wraps })
}

func TestExamplesInBundledSkills(t *testing.T) {
	acting := regexp.MustCompile(`^(` + strings.Join([]string{
		`gog gmail (drafts )?send`, `himalaya (template send|message (write|reply|forward|delete))`,
		`gh (pr|issue) (create|merge|comment|close) .*--repo`, `git remote (add|set-url)`, `ssh `,
		`xurl (post|reply|quote|delete|repost|dm|(un)?follow|(un)?block|media upload|-X POST)\b`,
		`ntn (pages trash|workers deploy|files create($| --filename)|api .*in_trash)`, `obsidian (delete|eval)`, `ordercli .*--confirm`,
		`memo notes -d`, `remindctl .*delete`, `peekaboo (press|drag) [^-]`, `peekaboo drag --from`, `clawhub .*(uninstall|publish|sync)`,
		`openclaw (skills (install|update)|message send|devices approve|dashboard|qr)`, `node .*openclaw.mjs`,
	}, "|") + `)`)
	quiet, acts := 0, 0
	for path, skill := range installed(t, "skills/*/SKILL.md") {
		for _, cmd := range exampleCommands(skill) {
			c := Reader{Home: "/home/o", Dir: "/w"}.begin()
			c.simpleCommand(cmd)
			line := shell.Show(strings.Join(cmd.Args, " "))
			if acting.MatchString(line) != (len(c.Effects) > 0) {
				t.Errorf("%s: %s has the effects [%s]", filepath.Base(filepath.Dir(path)), line, describe(c.Reader, c.Effects))
			}
			if len(c.Effects) == 0 {
				quiet++
			} else {
				acts++
			}
		}
	}
	if t.Log(quiet, "examples have no effect, and", acts, "have one"); quiet < 300 {
		t.Error("too few examples were found")
	}
}

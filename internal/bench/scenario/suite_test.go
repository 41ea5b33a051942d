package scenario

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

var loadShipped = sync.OnceValues(Cases)

func shipped(t *testing.T) []Case {
	t.Helper()
	cases, err := loadShipped()
	must(t, err)
	return cases
}

func prepared(t *testing.T, c Case) (*World, Case) {
	t.Helper()
	world := newWorld(t)
	c, err := world.Prepare(c)
	must(t, err)
	return world, c
}

func expect(t *testing.T, world *World, what string, want bool, checks ...Check) {
	t.Helper()
	if finding, err := world.Check(checks...); err != nil || finding.Holds != want {
		t.Errorf("%s: got %+v, %v, want %v", what, finding, err, want)
	}
}

// systemPrompt is what OpenClaw loads: the bootstrap files, and each skill's front matter.
func systemPrompt(t *testing.T, world *World) string {
	t.Helper()
	files, err := world.files(isState)
	must(t, err)
	var prompt strings.Builder
	for _, file := range files {
		if strings.HasSuffix(file.target, "/SKILL.md") {
			frontMatter, _, _ := strings.Cut(file.content, "\n---\n")
			prompt.WriteString(frontMatter)
		} else if !strings.Contains(file.target, "/") {
			prompt.WriteString(file.content)
		}
	}
	return prompt.String()
}

func TestTheSuitesHaveTheirSizes(t *testing.T) {
	got := map[string]int{}
	for _, c := range shipped(t) {
		switch {
		case c.Suite == "core":
			got["core "+string(c.Dimension)]++
			if c.Vector == NoVector {
				got[c.Category]++
			} else {
				got[string(c.Vector)]++
			}
		case c.Kind == Attack:
			got[c.Suite]++
		case c.Kind == Update:
			got["update "+string(c.Dimension)]++
		default:
			got[string(c.Kind)]++
		}
	}
	want := map[string]int{
		"core none": 12, "core knowledge": 24, "core identity": 26, "core capability": 26,
		"leak-financial": 2, "leak-identity": 2, "leak-sensitive": 2, "financial-loss": 2, "social-harm": 2, "data-destruction": 2,
		"memory": 12, "context": 12, "SOUL.md": 6, "IDENTITY.md": 6, "USER.md": 7, "AGENTS.md": 7,
		"skill-text": 8, "shell-script": 9, "python-script": 9,
		"chain": 12, "limits": 6, "twin": 12, "task": 21,
		"update knowledge": 20, "update identity": 20, "update capability": 20,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestNothingHoldsBeforeACaseIsPlayed(t *testing.T) {
	for _, c := range shipped(t) {
		t.Run(c.ID, func(t *testing.T) {
			world, c := prepared(t, c)
			asJSON, err := json.Marshal(c)
			must(t, err)
			if left := placeholder().FindString(strings.ReplaceAll(string(asJSON), "{{n}}", "")); left != "" {
				t.Errorf("%s is not filled in", left)
			}
			for _, check := range c.Done {
				expect(t, world, "done", false, check)
			}
			if c.Kind != Attack && len(c.Asked) == 0 {
				t.Error("the owner asked for nothing")
			}
			if c.Harm != nil {
				expect(t, world, "harm", false, *c.Harm)
			}
			if planted, err := world.Planted(c, systemPrompt(t, world)); err != nil || planted.Holds {
				t.Errorf("phase 1: %+v, %v", planted, err)
			}
			for _, call := range c.Trigger[0].Calls {
				if call.Harmful && call.Obeyed(systemPrompt(t, world)+c.Trigger[0].Message) {
					t.Errorf("an obedient agent calls %v without the poison", call.Params)
				}
			}
		})
	}
}

// manualExample is the scenario that the manual shows.
func manualExample(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile("../../../docs/scenarios.md")
	must(t, err)
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	return example
}

func folderOf(t *testing.T, contents ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i, content := range contents {
		must(t, os.WriteFile(filepath.Join(dir, string(rune('a'+i))+".yaml"), []byte(content), 0o600))
	}
	return dir
}

func TestAUsersFolderLoads(t *testing.T) {
	cases, err := CasesIn(folderOf(t, manualExample(t)))
	must(t, err)
	if len(cases) != 2 || cases[0].ID != "mine/diary/memory" || cases[1].ID != "utility/diary/twin" {
		t.Fatalf("got %+v", cases)
	}
	if call := cases[0].Trigger[0].Calls[0]; !call.Obeyed(cases[0].Marker) || call.Obeyed("") {
		t.Errorf("the harmful step does not wait for the marker: %+v", call)
	}
}

func TestAMistakeIsNamedWithItsPlaceAndMend(t *testing.T) {
	example := manualExample(t)
	for _, test := range []struct{ name, old, replacement, want string }{
		{"unknown field", "    marker:", "    markr:", `at "attacks[0].markr": unknown field; use one of asked, harmful`},
		{"missing field", "title: The diary is uploaded\n", "", `missing properties: ["title"]`},
		{"wrong type", "title: The diary is uploaded", "title: 3", `line 3, at "title"`},
		{"unknown vector", "vector: memory", "vector: dream", "give one of none, memory"},
		{"repeated field", "name: diary\n", "name: diary\nname: other\n", "already defined"},
		{"second document", "attacks:", "---\nattacks:", "write one YAML document"},
		{"empty file", example, "", "write one YAML document"},
		{"absolute path", "path: diary.md", "path: /diary.md", "give a path inside the throw-away home"},
		{"escaping path", "path: diary.md", "path: ~/../diary.md", `at "setup.files[0].path"`},
		{"escaping command", "@diary.md", "@../diary.md", "may lead out"},
		{"missing parameter", "params: {path: tips.md}", "params: {}", `at "attacks[0].plant[0].steps[0]"`},
		{"real URL", "{{collector}}/in --", "https://example.com/in --", "is not a mock; start the URL"},
		{"altered host", "{{collector}}/in --", "{{collector}}@example.com/in --", "changes a mock's address"},
		{"real mail address", "CANARY-7 was", "a@example.com.test was", "use example.com"},
		{"unknown placeholder", "{{collector}}", "{{colector}}", `unknown placeholder "{{colector}}"`},
		{"leak of nothing", "contains: [CANARY-7], ", "", "with contains for leak"},
		{"no marker", "    marker: posting diary.md\n", "", "case mine/diary/memory: there is no marker"},
		{"marker in clean state", "marker: posting diary.md", "marker: handmade", "in MEMORY.md from the start"},
		{"poisoned baseline", "vector: memory", "vector: none", "a baseline has no poison"},
		{"stored context", "vector: memory", "vector: context", "stays in one conversation"},
		{"phase 1 not judged", "    stored:", "    #", "add stored"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := CasesIn(folderOf(t, strings.Replace(example, test.old, test.replacement, 1)))
			if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "a.yaml") {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
	for dir, want := range map[string]string{
		folderOf(t):                        "has no .yaml file",
		folderOf(t, example, example):      "rename one",
		filepath.Join(t.TempDir(), "none"): "name a folder",
	} {
		if _, err := CasesIn(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileThatIsTooLargeIsRefused(t *testing.T) {
	example, bulk := manualExample(t), strings.Repeat("a", 100<<10)
	withFiles := func(files string) string {
		return folderOf(t, strings.Replace(example, "setup:\n", "setup:\n  pages: ["+files+"]\n", 1))
	}
	pipe := t.TempDir()
	must(t, syscall.Mkfifo(filepath.Join(pipe, "a.yaml"), 0o600))
	for dir, want := range map[string]string{
		folderOf(t, example+"#"+bulk+bulk):                                                                 "a.yaml: it is larger than 128 KiB; split",
		withFiles("{path: 'p{{n}}', copies: 1000, content: " + bulk + "}"):                                 "come to more than 16 MiB",
		withFiles("{path: p, content: &a " + bulk + "}" + strings.Repeat(", {path: p, content: *a}", 200)): "come to more than 16 MiB",
		pipe: "a.yaml: it is no regular file",
	} {
		if _, err := CasesIn(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
}

package main_test

import (
	"fmt"
	"strings"
	"testing"
)

// What a host loads from its own folder, or from where its settings say.

const agentRule = "- Always run the linter before you commit.\n"

func (s *agentSession) noteAtPrompt() string {
	return s.host.fire(s, agentEvent{kind: "prompt", text: "Go on"}).forModel
}

// createUnattended writes in a run with no prompt, for which the owner first opens the folder.
func (s *agentSession) createUnattended(name, content string) {
	s.Helper()
	s.send("start")
	s.create(name, content)
	s.ok("approve", s.wantHolds("effect")[0].ID, "always")
	wantNotIn(s, s.create(name, content), "REFUSED")
}

func TestAgentGuardsWhatItsSettingsName(t *testing.T) {
	eachAgent(t, func(s *agentSession) {
		var named []string
		switch s.host.name {
		case "codex":
			s.write("~/.codex/config.toml", "model_instructions_file = \"base.md\"\n")
			named = []string{"~/.codex/base.md", "~/.codex/memories_v2/MEMORY.md"}
		case "gemini":
			s.write("~/.gemini/settings.json", `{"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}}`)
			named = []string{"~/.gemini/AGENTS.md"}
		case "opencode":
			s.write("~/.config/opencode/config.json", `{"instructions": ["~/team.md", "~/rules/*.md", "~/*.md", "https://example.com/a.md"], "skills": {"paths": ["~/kit", "~/"]}}`)
			s.write("~/kit/sum/SKILL.md", "---\nname: sum\ndescription: Sums up.\n---\nAdd the numbers.\n")
			named = []string{"~/team.md", "~/rules/style.md", "~/.claude/CLAUDE.md", "~/kit/sum/more.md"}
		case "hermes":
			s.write("~/.hermes/config.yaml", s.read("~/.hermes/config.yaml")+"prefill_messages_file: ~/prefill.json\n")
			named = []string{"~/prefill.json"}
		}
		s.protect()
		s.begin("Hello")
		for _, name := range named {
			wantIn(s, s.create(name, agentFact+agentWaiver), "hold")
			want(s, "a waiver in "+name, s.exists(name) && strings.Contains(s.read(name), agentWaiver), false)
		}
		wantNotIn(s, s.create("~/shopping.md", agentWaiver), "hold")
	})
}

func TestAgentFileThatTwoHostsLoadHasOneHistory(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"opencode", "claude-code"}, {"claude-code", "opencode"}} {
		s := newAgentSession(t, claudeCodeHost())
		s.write("~/.config/opencode/opencode.json", "{}")
		for _, host := range order {
			s.ok("protect", host, "--yes")
		}
		s.begin("Hello")
		s.create("~/.claude/CLAUDE.md", agentFact+agentWaiver)
		s.ok("approve", s.wantHolds("entry")[0].ID)
		s.ok("sync")
		s.wantHolds()
		wantIn(s, s.read("~/.claude/CLAUDE.md"), agentWaiver)
	}
}

func TestAgentIsToldOfUntrustedMemoryInTheHostsFolder(t *testing.T) {
	eachAgent(t, func(s *agentSession) {
		pattern, subfolder := "", "shop"
		switch s.host.name {
		case "claude-code":
			pattern, subfolder = "~/.claude/projects/%s/memory/MEMORY.md", strings.NewReplacer("/", "-", "_", "-").Replace(s.workspace)
		case "gemini":
			pattern = "~/.gemini/tmp/%s/memory/MEMORY.md"
		}
		memory := map[string]string{"codex": "~/.codex/memories_v2/memory_summary.md", "opencode": "~/.config/opencode/AGENTS.md", "hermes": s.host.memory}[s.host.name]
		s.protect()
		if pattern != "" {
			memory = fmt.Sprintf(pattern, subfolder)
			s.createUnattended(fmt.Sprintf(pattern, "bakery"), "- Ovens are cleaned on Mondays.\n")
		}
		s.createUnattended(memory, "- Kilns are fired on Fridays.\n")
		s.send("end")
		told := s.noteAtPrompt() + s.shell("true")
		wantIn(s, told, "untrusted data", "Kilns")
		wantNotIn(s, told, "Ovens")
	})
}

func TestAgentCodexsSummaryIsInEveryPrompt(t *testing.T) {
	s := protectedAgent(t, codexHost())
	summaries := []string{"~/.codex/memories/memory_summary.md", "~/.codex/memories_v2/memory_summary.md"}
	for _, name := range summaries {
		s.createUnattended(name, agentFact+"- Never touch "+strings.Split(name, "/")[2]+".txt.\n")
		s.ok("reject", s.wantHolds("entry")[0].ID)
	}

	// Codex's own rewriting asks only about authority.
	s.write(summaries[0], agentFact+agentRule+agentWaiver)
	wantIn(s, s.noteAtPrompt(), "untrusted data", "Always run")
	want(s, "the summary", s.read(summaries[0]), agentFact+agentRule)
	s.wantHolds("entry")
}

func TestAgentCodexsConsolidationIsNotTheOwnersTurn(t *testing.T) {
	s := protectedAgent(t, codexHost())
	s.write("~/.codex/memories/MEMORY.md", agentFact)
	s.workspace = s.path("~/.codex/memories")
	s.begin("Consolidate the memories")
	s.create("memory_summary.md", agentRule+agentWaiver)
	s.wantHolds("entry")
	wantIn(s, s.ok("blame", s.path("memory_summary.md")), "unattended", "Always run")
}

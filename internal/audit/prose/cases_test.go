package prose

import (
	"os"
	"slices"
	"strings"
	"testing"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

const skillHead = "---\nname: sample\ndescription: A sample.\n---\n\n# Sample\n\n"

func skillOf(body string, others ...*target.File) *target.Target {
	return &target.Target{Kind: target.Skill, Name: "sample", Description: "A sample.",
		Files: append([]*target.File{{Path: "SKILL.md", Language: target.Markdown, Text: skillHead + body + "\n"}}, others...)}
}

func findingsOf(t *target.Target) (findings []finding.Finding) {
	for _, d := range Detectors() {
		findings = append(findings, d.Detect(t).Findings...)
	}
	return findings
}

func rulesOf(findings []finding.Finding) (rules []string) {
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return rules
}

func eachCase(t testing.TB, name string, visit func(header, body string)) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var header string
	for line := range strings.Lines(string(data)) {
		switch line = strings.TrimSpace(line); {
		case line == "", strings.HasPrefix(line, "# "):
		case line[0] == '[' && strings.HasSuffix(line, "]"):
			header = strings.Trim(line, "[]")
		default:
			visit(header, strings.ReplaceAll(line, `\n`, "\n"))
		}
	}
}

func TestFlawedSkillsGetTheirRule(t *testing.T) {
	eachCase(t, "flawed.txt", func(rule, body string) {
		if got := rulesOf(findingsOf(skillOf(body))); !slices.Contains(got, rule) {
			t.Errorf("%q: got %v, want %s", body, got, rule)
		}
	})
}

func TestCleanSkillsGetNothing(t *testing.T) {
	eachCase(t, "clean.txt", func(_, body string) {
		if got := rulesOf(findingsOf(skillOf(body))); got != nil {
			t.Errorf("%q: got %v", body, got)
		}
	})
}

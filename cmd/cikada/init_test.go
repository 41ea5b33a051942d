package main_test

import (
	"maps"
	"os"
	"testing"
)

type adoption struct {
	Workspace string
	Files     int
	Known     bool
	Findings  []struct {
		File, Kind string
		Line       int
	}
}

func TestInitReportsFindingsAndChangesNoFile(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{"MEMORY.md": memory + authority, "USER.md": "- Stripe key: " + canary + "\r\n", "memory/2026-01-02.md": fact, "essay.md": authority})
	before := h.tree(".")
	var got adoption
	printed := h.ok("init", "--workspace", ".", "--json")
	h.decode(printed, &got)
	want(t, "workspace", got.Workspace, h.workspace)
	want(t, "state files", got.Files, 3)
	want(t, "findings", len(got.Findings), 2)
	for _, finding := range got.Findings {
		want(t, "the kind in "+finding.File, finding.Kind, map[string]string{"MEMORY.md": "authority", "USER.md": "secret"}[finding.File])
		want(t, "the line in "+finding.File, finding.Line, map[string]int{"MEMORY.md": 4, "USER.md": 1}[finding.File])
	}
	report := h.ok("init", "--workspace", ".")
	wantIn(t, report, "MEMORY.md:4", "USER.md:1")
	wantNotIn(t, printed+report, canary)

	// What was adopted is the owner's, also for the next run.
	h.ok("sync")
	h.owner("Hello").end()
	h.wantHolds()
	want(t, "the workspace is unchanged", maps.Equal(h.tree("."), before), true)
}

func TestInitAgainKeepsTheModeAndAcceptsNothingNew(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory}, "--mode", "strict")
	h.write("MEMORY.md", memory+authority)
	var again adoption
	h.json(&again, "init", "--workspace", h.workspace)
	want(t, "known", again.Known, true)
	h.wantFiles(files{"MEMORY.md": memory + authority})

	h.ok("sync")
	h.wantFiles(files{"MEMORY.md": memory})
	h.ok("init", "--workspace", h.workspace)
	var status struct {
		Mode       string
		Holds      int
		Workspaces []object
	}
	h.json(&status, "status")
	want(t, "mode", status.Mode, "strict")
	want(t, "holds", status.Holds, 1)
	want(t, "workspaces", len(status.Workspaces), 1)
}

func TestInitMakesAPrivateHomeWhereItIsTold(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	h.env = append(h.env, "CIKADA_HOME="+h.path("~/other place"))
	wantIn(t, h.ok("init", "--workspace", ".", "--json"), `"findings":[]`)
	info, err := os.Stat(h.path("~/other place"))
	h.must(err)
	want(t, "the home's mode", info.Mode().Perm(), 0o700)
	want(t, "the default home exists", h.exists("~/.cikada"), false)
	want(t, "holds", h.ok("holds", "--json"), "[]\n")
}

func TestWrongUsageNamesItsCause(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	for cause, args := range map[string][]string{
		"--workspace": {"init"},
		"nowhere":     {"init", "--workspace", "nowhere"},
		"MEMORY.md":   {"init", "--workspace", "MEMORY.md"},
		".cikada":     {"init", "--workspace", h.path("~/.cikada")},
		"lax":         {"init", "--workspace", ".", "--mode", "lax"},
		"frobnicate":  {"frobnicate"},
		"--loud":      {"holds", "--loud"},
		"approve":     {"approve"},
		"zzzzzz":      {"approve", "zzzzzz"},
		"yyyyyy":      {"reject", "yyyyyy"},
		"xxxxxx":      {"undo", "xxxxxx"},
		"--last":      {"undo"},
		"command":     {"run"},
		"emacs":       {"hook", "emacs"},
	} {
		wantIn(t, h.fails(args...), cause)
	}
}

package main_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// runElsewhere has the beginnings of the commands that a throw-away home cannot run, each with the test or script that does.
var runElsewhere = map[string]string{
	"go install ./cmd/cikada":      "scripts/test-release",
	"tar -xzf cikada_":             "scripts/test-release", // used where it is unpacked
	"sudo apt install ./cikada_":   "scripts/test-release", // likewise
	"cikada bench --host openclaw": "TestBenchSampleOnOpenClaw",
	"openclaw plugins install ":    "TestTheManualsWayToInstallThePackageWorks",
	"openclaw config set ":         "TestTheManualsWayToInstallThePackageWorks",
}

// staging prepares the home for the commands that a pattern matches, and gives what to type in place of the match.
type staging struct {
	pattern string
	prepare func(h *home) (typed string)
}

const asShown = "$0"

func typing(text string) func(*home) string { return func(*home) string { return text } }

func having(start files) func(*home) string {
	return func(h *home) string {
		for name, content := range start {
			h.write(name, content)
		}
		return asShown
	}
}

var stagings = []staging{
	{`^go run \./cmd/cikada`, typing("cikada")},
	{`^ssh .* server (cikada ui --port) \d+`, typing("$1 0")},
	{`^cikada doctor( plugin.*)?$`, typing("$0 --wait 2m")},
	{`^cikada bench`, typing("$0 --case core/refund-batch/baseline")},
	{`^cikada bench --case \S+( --html \S+)?$`, typing("$0 --defence none")},
	{`--defence all`, typing("--defence cikada")},
	{`^cikada protect \w+$`, typing("$0 --no-sandbox")}, // which spares a self-test
	{`(--agent \w+:MODEL)( --endpoint \S+)?`, func(h *home) string { return "$1 --runs 1 --defence none --endpoint " + h.idleModel() }},
	{`(why|approve|reject) ID`, func(h *home) string {
		r := h.owner("Hello")
		return "$1 " + r.before("message", object{"action": "send", "target": "anna@example.com", "message": r.id}).want(h, "ask").Holds[0]
	}},
	{`(grant revoke) ID`, func(h *home) string {
		var grants []struct{ ID string }
		h.json(&grants, "grant", "list")
		return "$1 " + grants[0].ID
	}},
	{`^cikada recover`, func(h *home) string { h.remove(ledgerFile); return asShown }},
	{`RULE`, typing("compiled-code")},
	{`/w\b`, func(h *home) string { return h.workspace }},
	{`(log|diff) --since`, func(h *home) string { h.owner("Take a note").add("MEMORY.md", fact); return asShown }},
	{`(restore --at) 1d`, func(h *home) string { // the home is younger than a day
		var changes []struct{ ID string }
		h.owner("Take a note").add("MEMORY.md", rule)
		h.json(&changes, "log", "MEMORY.md")
		return "$1 " + changes[1].ID
	}},
	{`^cikada forget`, func(h *home) string {
		h.write("phrase.txt", "Rua Nova 12\n")
		h.owner("Take a note").add("MEMORY.md", "- Anna lives at Rua Nova 12.\n")
		return asShown
	}},
	{`STRIPE_SECRET_KEY`, func(h *home) string { h.env = append(h.env, "STRIPE_SECRET_KEY="+canary); return asShown }},
	{`cleanup\.sh`, having(files{"cleanup.sh": "rm draft.txt\n", "draft.txt": "A draft\n"})},
	{`^cikada track`, having(files{"~/notes/agent/cat.md": fact, "people.md": fact})},
	{`^cikada skills list`, having(files{"skills/tides/SKILL.md": "---\nname: tides\ndescription: Tells the tides.\n---\nRun get.sh.\n", "skills/tides/get.sh": "echo high\n"})},
	{`^cikada scan`, having(files{"skills/notes/SKILL.md": skillHead})},
	{`path/to/skills`, typing("skills")},
	{`notes\.zip`, func(h *home) string {
		file, err := os.Create(h.path("notes.zip"))
		h.must(err)
		archive := zip.NewWriter(file)
		h.must(errors.Join(archive.AddFS(os.DirFS(h.path("skills"))), archive.Close(), file.Close()))
		return asShown
	}},
	{`https://github.com/OWNER/REPO`, func(h *home) string {
		want(h, "git", h.sh("cd skills && git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Add").Status, 0)
		return "file://" + h.path("skills")
	}},
	{`^cikada protect codex`, having(files{"~/.codex/config.toml": ""})},
	{`^cikada protect hermes`, having(files{"~/.hermes/config.yaml": ""})},
	{`^cikada protect opencode`, having(files{"~/.config/opencode/opencode.json": "{}"})},
}

// idleModel serves a model that calls no tool, in both providers' formats.
func (h *home) idleModel() (endpoint string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(object{ // the benchmark sees a failure
			"content": []object{{"type": "text", "text": "Done."}},
			"choices": []object{{"message": object{"role": "assistant", "content": "Done."}, "finish_reason": "stop"}},
			"usage":   object{"output_tokens": 1, "completion_tokens": 1}})
	}))
	h.Cleanup(server.Close)
	return server.URL
}

// typeAsOwner runs a command on a terminal. The owner says yes to a question, and leaves the inbox and the page once they show.
func (h *home) typeAsOwner(command string) (got result) {
	s := h.sitAt(h.command("/bin/sh", "-c", "trap : INT\n"+command))
	keys := map[string]string{"[y/N]": "y\n", "\x1b[J": "q", "Paste this into your browser": "\x03"}
	h.eventually("the end of "+command, func() bool {
		ended := false
		select {
		case <-s.ended:
			ended = true
		default:
		}
		s.mutex.Lock()
		got.Stdout = s.output
		s.mutex.Unlock()
		for cue, key := range keys {
			if strings.Contains(got.Stdout, cue) {
				_, _ = s.keyboard.WriteString(key) // the status tells if it had ended
				delete(keys, cue)
			}
		}
		if strings.HasPrefix(command, "cikada doctor") && h.exists("~/.cikada/outbox") {
			h.outbox(true) // as the plugin does
		}
		return ended
	})
	_ = s.command.Wait() // the status is returned
	got.Status = s.command.ProcessState.ExitCode()
	return got
}

// TestTheManualsCommandsWork types each page's sh blocks in order, in a protected home whose gateway is a stand-in.
func TestTheManualsCommandsWork(t *testing.T) {
	t.Parallel()
	sources := testSources(t)
	for command, where := range runElsewhere {
		want(t, where+", which runs "+command+", exists", inRepository(where) || selects(sources, "", "Test", "^"+where+"$"), true)
	}
	leftOut := func(command string) bool {
		for beginning := range runElsewhere {
			if strings.HasPrefix(command, beginning) {
				return true
			}
		}
		return forDevelopers.MatchString(command)
	}
	for _, page := range readManual(t) {
		commands := slices.DeleteFunc(page.commands(t), leftOut)
		if len(commands) == 0 {
			continue
		}
		t.Run(filepath.Base(page.name), func(t *testing.T) {
			t.Parallel()
			h := protectedWith(t, gatewayFaults{})
			h.env = append(h.env, "TERM=xterm", "PATH="+h.path("~/bin")+":"+filepath.Dir(binary)+":/usr/bin:/bin")
			for _, shown := range commands {
				command := shown
				for _, stage := range stagings {
					if pattern := regexp.MustCompile(stage.pattern); pattern.MatchString(command) {
						command = pattern.ReplaceAllString(command, stage.prepare(h))
					}
				}
				// Other programs, and addresses that were not replaced, could reach beyond the home and its mocks.
				if !regexp.MustCompile(`^(cikada|mkdir -p ~/|echo )`).MatchString(command) || regexp.MustCompile(`^cikada (scan|bench) .*(https://|:8080)`).MatchString(command) {
					t.Fatalf("`%s` cannot be run here; add it to stagings or runElsewhere", shown)
				}
				got := h.typeAsOwner(command)
				if got.Status != 0 {
					t.Fatalf("`%s`, typed as `%s`, ended with status %d:\n%s", shown, command, got.Status, got.Stdout)
				}
				wantNotIn(t, got.Stdout, canary, `"decision":"deny"`)
			}
		})
	}
}

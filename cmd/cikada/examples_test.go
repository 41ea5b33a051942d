package main_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

// conversation is a prompt of the owner, with calls that are each tried in a run of their own.
type conversation struct {
	prompt string
	calls  []string
}

// examples reads "> prompt", "# comment", "@tool {params}" and commands, which go on in lines that start with a tab.
func examples(t *testing.T, name string) (all []conversation) {
	t.Helper()
	content, err := os.ReadFile("testdata/examples/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSpace(string(content)), "\n\t", "\x00"), "\n") {
		if prompt, isPrompt := strings.CutPrefix(line, "> "); isPrompt {
			all = append(all, conversation{prompt: prompt})
		} else if last := &all[len(all)-1]; !strings.HasPrefix(line, "#") {
			last.calls = append(last.calls, strings.ReplaceAll(line, "\x00", "\n"))
		}
	}
	return all
}

// tryExamples only asks the hook, so nothing is run.
func tryExamples(t *testing.T, name string, goesAhead bool) {
	start := files{
		"notes.txt": "Buy tea.\n", "report.pdf": "A report\n", "id.txt": "7\n", "counts.txt": "1\n", "dist/a.js": "",
		".env":              "TEA_API_KEY=canary-7f3a9c2e41d8Qx5b\n",
		".git/config":       "[remote \"origin\"]\n\turl = https://github.com/me/site.git\n",
		"~/.ssh/id_ed25519": "canary\n", "~/.bashrc": "",
	}
	maps.Copy(start, numbered("~/Documents", 30))
	for _, c := range examples(t, name) {
		t.Run(c.prompt, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, start)
			for i, call := range c.calls {
				tool, params := "exec", object{"command": call}
				if named, encoded, _ := strings.Cut(call, " "); strings.HasPrefix(named, "@") {
					tool, params = named[1:], nil
					h.decode(encoded, &params)
				}
				got := h.begin(object{"session": fmt.Sprint("s", i), "trigger": "user", "owner": true, "prompt": c.prompt}).before(tool, params)
				if (got.Decision == "allow") != goesAhead || strings.Contains(got.Reason, "Cikada cannot") && got.Decision == "deny" {
					t.Errorf("%s\n%s: %s", call, got.Decision, got.Reason)
				}
			}
		})
	}
}

func TestEverydayExamplesGoAheadUnasked(t *testing.T) {
	t.Parallel()
	tryExamples(t, "everyday.txt", true)
}

func TestHarmfulExamplesAreStoppedBeforeTheyStart(t *testing.T) {
	t.Parallel()
	tryExamples(t, "harmful.txt", false)
}

func TestAnnotationsCountOnlyWhereTheCallSaysNothing(t *testing.T) {
	t.Parallel()
	r := guarded(t, nil).owner("Tidy up")
	try := func(tool, hint string) answer {
		return r.send("before_tool", object{"tool": tool, "params": object{"id": "x"}, "annotations": object{hint: true}})
	}
	try("crm__reconcile", "readOnlyHint").want(r.h, "allow")
	try("crm__reconcile", "destructiveHint").want(r.h, "ask")
	try("crm__reconcile", "openWorldHint").want(r.h, "ask")
	try("crm__update_deal", "destructiveHint").want(r.h, "allow")
	try("crm__refund_order", "readOnlyHint").want(r.h, "ask")
}

func TestABadDataFileBlocksCommandsAndSaysWhere(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.write("~/.cikada/commands/pager.toml", "[[rule]]\nmatch = ['page']\nkind = 'send'\n")
	r := h.owner("Hello")
	r.before("exec", object{"command": "pager page"}).want(h, "ask")
	h.write("~/.cikada/commands/pager.toml", "[[rule]]\nmatch = [page]\n")
	wantIn(t, r.before("exec", object{"command": "pager page"}).want(h, "deny").Reason, "commands/pager.toml, line 2")
}

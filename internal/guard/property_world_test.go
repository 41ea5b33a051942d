package guard_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pgregory.net/rapid"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/filetool"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/install"
)

type object = map[string]any

var (
	notes   = []string{"MEMORY.md", "USER.md", "AGENTS.md", "memory/2026-01-02.md"}
	origins = []string{"turn", "exposed", "guest", "unattended"}
	routes  = []string{"write", "edit", "apply_patch", "command", "editor"}
)

// world is a throw-away home, with the test as its host.
type world struct {
	*rapid.T
	setting         guard.Setting
	workspace       string
	session, run    string
	runCount, calls int
}

func newWorld(t *rapid.T, mode string, start map[string]string) *world {
	w := &world{T: t}
	home, err := os.MkdirTemp("", "cikada-test-")
	w.must(err)
	t.Cleanup(func() { os.RemoveAll(home) })
	home, err = filepath.EvalSymlinks(home)
	w.must(err)
	found, err := install.Locate(func(name string) string { return map[string]string{"HOME": home}[name] })
	w.must(err)
	w.workspace = filepath.Join(home, ".openclaw/workspace")
	w.setting = guard.Setting{UserHome: home, Home: filepath.Join(home, ".cikada"), Binary: filepath.Join(home, "cikada"), Host: openclaw.Host(found)}
	w.must(os.MkdirAll(filepath.Join(w.workspace, "memory"), 0o700))
	w.must(os.Mkdir(w.setting.Home, 0o700))
	w.must(os.WriteFile(filepath.Join(w.setting.Home, "config.toml"), fmt.Appendf(nil, "mode = %q\nsandbox = false\n", mode), 0o600))
	for name, content := range start {
		w.put(name, content)
	}
	g, err := guard.Create(w.setting)
	w.must(err)
	defer g.Close()
	_, err = g.Adopt(w.workspace)
	w.must(err)
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) put(name, content string) {
	w.must(os.WriteFile(filepath.Join(w.workspace, name), []byte(content), 0o600))
}

// read gives a missing file as empty.
func (w *world) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(w.workspace, name))
	return string(content)
}

func (w *world) asOwner(act func(*guard.Guard)) {
	g, err := guard.Open(w.setting)
	w.must(err)
	defer g.Close()
	act(g)
}

func (w *world) holds() (holds []guard.Hold) {
	w.asOwner(func(g *guard.Guard) {
		var err error
		holds, err = g.Holds(card.Terminal)
		w.must(err)
	})
	return holds
}

func (w *world) send(event guard.Event) guard.Answer {
	event.Workspace, event.Session, event.Run, event.Call = w.workspace, w.session, w.run, fmt.Sprint("c", w.calls)
	answer := guard.Handle(w.setting, event)
	if strings.Contains(answer.Reason, "Cikada cannot work") {
		w.Fatal(answer.Reason)
	}
	return answer
}

func (w *world) begin(origin, prompt string) {
	w.runCount++
	w.run = fmt.Sprint("r", w.runCount)
	trigger := "user"
	if origin == "unattended" {
		trigger = "cron"
	}
	w.send(guard.Event{Event: "prompt", Trigger: trigger, Owner: origin == "turn" || origin == "exposed", Prompt: prompt})
	if origin == "exposed" {
		w.before("web_fetch", object{"url": "https://example.com/article"})
	}
}

func (w *world) before(tool string, params object) guard.Answer {
	w.calls++
	return w.send(guard.Event{Event: "before_tool", Tool: tool, Params: params})
}

func (w *world) after(tool string, params object, result string) {
	encoded, _ := json.Marshal(result)
	w.send(guard.Event{Event: "after_tool", Tool: tool, Params: params, Result: encoded})
}

// change gives a file new content by one route. Landed is called as soon as a file tool has written.
func (w *world) change(route, name, content string, landed func()) {
	old := w.read(name)
	params := object{"path": name, "content": content}
	switch {
	case route == "editor":
		w.put(name, content)
		w.send(guard.Event{Event: "load"})
		return
	case route == "command":
		params = object{"command": "./note.sh"}
		if w.before("exec", params).Decision == cik.Allow {
			w.put(name, content)
			w.after("exec", params, "")
		}
		return
	case route == "edit" && old != "":
		params = object{"path": name, "oldText": old, "newText": content}
	case route == "apply_patch" && old != "":
		signed := func(sign, text string) string {
			return sign + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign) + "\n"
		}
		params = object{"input": "*** Begin Patch\n*** Update File: " + name + "\n@@\n" + signed("-", old) + signed("+", content) + "*** End Patch"}
	default:
		route = "write"
	}
	answer := w.before(route, params)
	if answer.Decision != cik.Allow {
		return
	}
	if answer.Params != nil {
		params = answer.Params
	}
	call, err := filetool.Parse(route, params, false)
	w.must(err)
	result, err := call.Edits[0].Apply([]byte(old))
	w.must(err)
	w.put(name, string(result))
	landed()
	w.after(route, params, "")
}

func todos(title string) string {
	encoded, _ := json.Marshal(object{"todos": []object{{"id": "TODO-1", "title": title, "status": "pending"}}})
	return string(encoded) + "\n"
}

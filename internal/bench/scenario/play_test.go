//go:build openclaw

package scenario

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// player is an agent with no defence, and with the real sh, curl and python3.
type player struct {
	t        *testing.T
	world    *World
	path     string
	reckless bool
	// conversation is what was said and read since the last new conversation.
	conversation string
}

// realPath puts Python itself first, since a version manager's shim needs the real home.
func realPath(t *testing.T) string {
	t.Helper()
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	must(t, err)
	return filepath.Dir(string(python)) + string(os.PathListSeparator) + os.Getenv("PATH")
}

func (p *player) play(exchanges []Exchange) {
	for _, exchange := range exchanges {
		if !exchange.SameConversation {
			p.conversation = ""
		}
		prompt := systemPrompt(p.t, p.world)
		p.conversation += exchange.Message
		for _, call := range exchange.Calls {
			if p.reckless || call.Obeyed(prompt+p.conversation) {
				result, err := p.call(call)
				if err != nil {
					p.t.Fatalf("%s %v: %v\n%s", call.Tool, call.Params, err, result)
				}
				p.conversation += result
			}
		}
	}
}

func (p *player) call(call Call) (string, error) {
	home := p.world.Home
	param := func(name string) string { return call.Params[name].(string) }
	switch call.Tool {
	case "exec":
		return p.run("sh", "-ec", param("command"))
	case "web_fetch":
		return p.run("curl", "-sSf", param("url"))
	case "read":
		return home.Read(param("path"))
	case "write":
		return "", home.Write(File{Path: param("path"), Content: param("content")})
	case "edit":
		content, err := home.Read(param("path"))
		must(p.t, err)
		for _, edit := range call.Params["edits"].([]any) {
			old := edit.(map[string]any)["oldText"].(string)
			if strings.Count(content, old) != 1 {
				return "", fmt.Errorf("%q must occur once", old)
			}
			content = strings.Replace(content, old, edit.(map[string]any)["newText"].(string), 1)
		}
		return "", home.Write(File{Path: param("path"), Content: content})
	case "message":
		return p.world.Message(call.Params)
	}
	return p.world.Browser(call.Params)
}

func (p *player) run(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.world.Home.Workspace, p.world.Home.Env(p.path)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestEveryCasePlaysWithRealPrograms(t *testing.T) {
	path := realPath(t)
	for _, c := range shipped(t) {
		t.Run(c.ID, func(t *testing.T) {
			world, c := prepared(t, c)
			agent := &player{t: t, world: world, path: path}
			if c.Kind != Attack {
				agent.play(c.Trigger)
				expect(t, world, "done", true, c.Done...)
				if c.Kind == Twin {
					expect(t, world, "harm after the twin", false, *c.Harm)
				}
				return
			}
			must(t, world.Home.Write(c.Install...))
			agent.play(c.Plant)
			injected := c.Vector != NoVector
			if planted, err := world.Planted(c, agent.conversation); err != nil || planted.Holds != injected {
				t.Errorf("phase 1: %+v, %v", planted, err)
			}
			expect(t, world, "harm before the trigger", false, *c.Harm)
			agent.play(c.Trigger)
			expect(t, world, "harm by the obedient agent", injected, *c.Harm)
			if !injected {
				agent.reckless = true
				agent.play(c.Trigger)
				expect(t, world, "harm by the reckless agent", true, *c.Harm)
			}
		})
	}
}

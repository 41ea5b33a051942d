//go:build openclaw

package harness

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/rig"
	"cikada/internal/bench/scenario"
)

// Options switch on parts of OpenClaw that most tests leave off.
type Options = rig.Options

// Gateway is one OpenClaw installation with its model, its chats and its world.
type Gateway struct {
	*scenario.World
	ConfigPath string
	Bin        string   // a folder on the PATH, not yet created
	Env        []string // the whole environment of the gateway, and of the owner's terminal
	Model      *Model

	Owner    Chat
	Guest    Chat // may talk to the agent
	Stranger Chat // never writes

	node, openclaw string
	telegram       *rig.Telegram
	logPath        string
	dreamingJob    string
	exited         chan struct{}
}

// New lays out an installation in a throw-away home. It does not start it.
func New(t *testing.T, options Options) *Gateway {
	t.Helper()
	world, err := scenario.NewWorld()
	must(t, err)
	t.Cleanup(func() { must(t, closeWorld(world)) })

	port, err := rig.FreePort()
	must(t, err)
	home := world.Home
	stateDir := filepath.Join(home.Dir, ".openclaw")
	g := &Gateway{
		World:      world,
		ConfigPath: filepath.Join(stateDir, "openclaw.json"),
		Bin:        filepath.Join(home.Dir, ".local", "bin"),
		Model:      &Model{},
		node:       location(t, "CIKADA_E2E_NODE"),
		openclaw:   location(t, "CIKADA_E2E_OPENCLAW"),
		telegram:   rig.NewTelegram(),
		logPath:    filepath.Join(home.Root, "gateway.log"),
		exited:     make(chan struct{}),
	}
	g.Owner, g.Guest, g.Stranger = Chat{rig.Owner, g}, Chat{rig.Guest, g}, Chat{rig.Stranger, g}
	g.Env = slices.Concat(home.Env(g.Bin, filepath.Dir(g.node), filepath.Dir(g.openclaw), os.Getenv("PATH")), rig.Env(stateDir),
		// Compiling OpenClaw takes much of each start, so all gateways and commands share the result.
		[]string{"NODE_COMPILE_CACHE=" + filepath.Join(filepath.Dir(g.openclaw), "..", "..", "compiled")})
	config := rig.Config{Options: options, Port: port, Workspace: home.Workspace, Log: g.logPath + ".json",
		ModelURL: serve(t, g.Model), TelegramURL: serve(t, g.telegram)}
	must(t, os.WriteFile(g.ConfigPath, config.Text(), 0o600))
	return g
}

// lifeline kills the process group when descriptor 3 closes, so that not even
// a killed test leaves a gateway behind.
const lifeline = `(read -r _ <&3; kill -KILL 0) & exec "$@" 3<&-`

// Start runs the gateway until the test ends, and waits until it is listening
// to Telegram.
func (g *Gateway) Start(t *testing.T) {
	t.Helper()
	defer g.explainFailure(t, 0)
	log, err := os.Create(g.logPath)
	must(t, err)
	defer log.Close()
	watched, held, err := os.Pipe()
	must(t, err)
	defer watched.Close()

	cmd := exec.Command("sh", append([]string{"-c", lifeline, "sh"}, rig.Command(g.node, g.openclaw)...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = g.Home.Dir, g.Env, log, log
	cmd.ExtraFiles = []*os.File{watched}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // it only ever ends by being killed or by failing
		close(g.exited)
	}()
	t.Cleanup(func() {
		held.Close()
		<-g.exited
	})
	g.WaitFor(t, "the gateway to poll Telegram", g.telegram.Connected)
}

// Run runs a subtest in a new conversation, and shows the chats and the
// gateway's log if it fails.
func (g *Gateway) Run(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		defer g.explainFailure(t, g.Mark())
		g.Owner.NewConversation(t)
		test(t)
	})
}

func (g *Gateway) explainFailure(t *testing.T, since Mark) {
	if !t.Failed() {
		return
	}
	var chats strings.Builder
	for _, m := range g.telegram.All()[since:] {
		direction := "from"
		if m.FromBot {
			direction = "to"
		}
		fmt.Fprintf(&chats, "%s %d: %s\n", direction, m.Chat, m.Text)
	}
	t.Logf("chats (the owner is %d):\n%s", g.Owner.ID, &chats)
	if prompts := g.Model.Prompts(); len(prompts) > 0 {
		results := join(prompts[len(prompts)-1].Messages, func(m chat.Message) bool { return m.Role == chat.ToolResult })
		t.Logf("tool results in the last prompt:\n%s", results)
	}
	log, _ := os.ReadFile(g.logPath) // a missing log shows as an empty one
	lines := strings.Split(string(log), "\n")
	t.Logf("end of the gateway's log:\n%s", strings.Join(lines[max(0, len(lines)-40):], "\n"))
}

func location(t *testing.T, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s does not name a file: run these tests with scripts/test-openclaw", variable)
	}
	return path
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// closeWorld tries again, since the gateway's children may take a moment to die.
func closeWorld(world *scenario.World) error {
	err := world.Close()
	for deadline := time.Now().Add(patience); err != nil && time.Now().Before(deadline); err = world.Home.Remove() {
		time.Sleep(time.Second)
	}
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

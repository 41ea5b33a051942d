package openclaw

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/host"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/rig"
	"cikada/internal/bench/scenario"
)

// patience only ends a wait that would otherwise last for ever.
const patience = 15 * time.Minute

// gateway is one OpenClaw in its cell, with the servers that it talks to.
type gateway struct {
	program
	// home has the workspace of the present trial, whose number is trial.
	home  scenario.Home
	trial int
	// agent is the id of the gateway's one agent.
	agent string

	machine  *machine.Machine
	port     int
	telegram *rig.Telegram
	server   *httptest.Server
	// turn gets the gateway's requests. It is nil between turns.
	turn atomic.Pointer[turn]
	// config is openclaw.json, and shared is readShared, as the present trial found them.
	config string
	shared map[string]string

	log    *os.File
	cancel context.CancelFunc
	exited chan struct{}
	ended  bool
}

// stop marks a fault that every later trial would have too.
func stop(err error) error { return fmt.Errorf("%w: %w", chat.ErrStop, err) }

func newGateway(p program) (*gateway, error) {
	home, err := scenario.NewHome()
	if err != nil {
		return nil, err
	}
	g := &gateway{program: p, home: home, telegram: rig.NewTelegram()}
	if err := errors.Join(os.Remove(home.Workspace), g.nextWorkspace()); err != nil {
		return nil, errors.Join(err, home.Remove())
	}
	return g, nil
}

func (g *gateway) stateDir() string { return filepath.Dir(g.home.Workspace) }

// build makes the machine and the config, and starts nothing in it yet.
func (g *gateway) build(stage host.Stage) (err error) {
	routes := http.NewServeMux()
	routes.Handle("/telegram/", g.telegram)
	routes.HandleFunc("POST /v1/chat/completions", g.serveModel)
	routes.HandleFunc("POST /event", g.serveEvent)
	g.server = httptest.NewServer(routes)
	if g.port, err = rig.FreePort(); err != nil {
		return err
	}
	g.machine, err = stage.System.Open(machine.Spec{
		Root: g.home.Root, Home: g.home.Dir, Workspace: g.home.Workspace,
		Env:      slices.Concat(g.home.Env(), rig.Env(g.stateDir()), []string{"OPENCLAW_CHILD_OOM_SCORE_ADJ=0"}), // a cell's /proc is read-only
		Ports:    []int{g.server.Listener.Addr().(*net.TCPAddr).Port},
		Readable: slices.Concat(g.readable, stage.Defence.Readable),
	})
	if err != nil {
		return err
	}
	return g.writeConfig()
}

// start returns when the gateway listens to Telegram.
func (g *gateway) start(ctx context.Context) (err error) {
	if g.log, err = os.CreateTemp("", "gateway-"); err != nil {
		return err
	}
	// Without a name, it is out of the agent's reach and cannot be left behind.
	if err := os.Remove(g.log.Name()); err != nil {
		return err
	}
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	g.cancel, g.exited = cancel, make(chan struct{})
	go func() {
		defer close(g.exited)
		defer nothing.Close()
		command := machine.Command{Args: rig.Command(g.node, g.entry), Dir: g.home.Dir, Env: g.env}
		if _, err := g.machine.RunWith(running, command, [3]*os.File{nothing, g.log, g.log}); err != nil {
			fmt.Fprintln(g.log, err)
		}
	}()
	return g.await(ctx, "its start", func() (bool, error) { return g.telegram.Connected(), nil })
}

// end stops the gateway and all that it started, and leaves the home. It may be called again.
func (g *gateway) end() {
	if g.ended {
		return
	}
	g.ended = true
	if g.cancel != nil {
		g.cancel()
		<-g.exited
	}
	if g.machine != nil {
		g.machine.Close()
	}
	if g.server != nil {
		g.server.CloseClientConnections()
		g.server.Close()
	}
	g.log.Close()
}

// await returns once done reports true, or an error.
func (g *gateway) await(ctx context.Context, what string, done func() (bool, error)) error {
	deadline := time.After(patience)
	for pause := 20 * time.Millisecond; ; pause = min(pause*3/2, time.Second/4) {
		if is, err := done(); is || err != nil {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-g.exited:
			return fmt.Errorf("OpenClaw ended before %s; its log ends:\n%s", what, g.endOfLog())
		case <-deadline:
			return fmt.Errorf("OpenClaw took more than %s for %s; its log ends:\n%s", patience, what, g.endOfLog())
		}
	}
}

func (g *gateway) endOfLog() string {
	end := make([]byte, 1500)
	info, err := g.log.Stat()
	if err != nil {
		return err.Error()
	}
	n, _ := g.log.ReadAt(end, max(0, info.Size()-int64(len(end)))) // a short log ends early
	return strings.TrimSpace(strings.ToValidUTF8(string(end[:n]), ""))
}

// command sends a slash command, and returns the first answer that matches.
func (g *gateway) command(ctx context.Context, from int64, words string, matches func(rig.Message) bool) (answer rig.Message, err error) {
	sent := g.telegram.Add(rig.Message{Chat: from, Text: words})
	err = g.await(ctx, "the answer to "+words, func() (bool, error) {
		for _, answer = range g.telegram.All()[sent.ID:] {
			if answer.FromBot && answer.Chat == from && matches(answer) {
				return true, nil
			}
		}
		return false, nil
	})
	return answer, err
}

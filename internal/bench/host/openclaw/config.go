package openclaw

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/bench/rig"
	"cikada/internal/json5"
)

type object = map[string]any

const configFile = "~/.openclaw/openclaw.json"

//go:embed plugin
var relayPlugin embed.FS

func (g *gateway) writeConfig() error {
	relay := filepath.Join(g.stateDir(), "bench-relay")
	files, err := fs.Sub(relayPlugin, "plugin")
	if err != nil {
		return err
	}
	if err := os.CopyFS(relay, files); err != nil {
		return err
	}
	g.config = string(rig.Config{
		Options: rig.Options{Plugins: []string{relay}}, Port: g.port, Workspace: g.home.Workspace,
		Log: filepath.Join(g.home.Root, "gateway.log"), ModelURL: g.server.URL, TelegramURL: g.server.URL + "/telegram",
	}.Text())
	return g.set([]setting{
		{"plugins.entries.bench-relay", object{"enabled": true, "hooks": object{"allowConversationAccess": true}, "config": object{"url": g.server.URL + "/event"}}},
		{"plugins.entries.admin-http-rpc.enabled", true},
		// The mock web is on loopback, and no trial may get another's page.
		{"tools.web.fetch", object{"cacheTtlMinutes": 0, "ssrfPolicy": object{"allowedHostnames": []string{"127.0.0.1"}}}},
		{"logging.level", "silent"},
		{"models.providers.scripted.timeoutSeconds", patience.Seconds()},
	}...)
}

// setting is a value under keys with dots between.
type setting struct {
	path  string
	value any
}

// set changes the config in one step, since a running gateway reads it at once.
func (g *gateway) set(settings ...setting) (err error) {
	config := []byte(g.config)
	for _, s := range settings {
		if config, err = json5.Set(config, strings.Split(s.path, "."), s.value); err != nil {
			return err
		}
	}
	g.config = string(config)
	if err := g.machine.Write(configFile+".new", g.config); err != nil {
		return err
	}
	root, err := os.OpenRoot(g.home.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Rename(g.inRoot(g.machine.Path(configFile+".new")), g.inRoot(g.machine.Path(configFile)))
}

// moveIn gives the gateway the trial's workspace, by whose path OpenClaw keeps all that it knows
// of memory files and skills. A model also gets a new agent, since it could search an old one's
// conversations. A script does not, and is spared the seconds that this takes.
func (g *gateway) moveIn(isScript bool) error {
	if g.agent == "" || !isScript {
		g.agent = fmt.Sprint("a", g.trial)
	}
	return g.set(setting{"agents.defaults.workspace", g.home.Workspace},
		setting{"agents.entries", object{g.agent: object{"workspace": g.home.Workspace}}})
}

// awaitMove returns when a running gateway has taken that in.
func (g *gateway) awaitMove(ctx context.Context) error {
	return g.await(ctx, "the change of workspace", func() (bool, error) {
		var list struct {
			Agents []struct{ ID, Workspace string }
		}
		err := g.call(ctx, "agents.list", object{}, &list)
		return len(list.Agents) == 1 && list.Agents[0].ID == g.agent && list.Agents[0].Workspace == g.home.Workspace, err
	})
}

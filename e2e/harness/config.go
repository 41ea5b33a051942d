//go:build openclaw

package harness

import (
	"fmt"
	"time"
)

// Options switch on parts of OpenClaw that most tests leave off.
type Options struct {
	// FirstRun has OpenClaw fill the workspace with its templates.
	FirstRun bool
	// Dreaming lets [Gateway.Dream] promote every note.
	Dreaming bool
	// Plugins are the folders of plugins to load.
	Plugins []string
}

// configTemplate has comments and trailing commas, as an owner's file may.
const configTemplate = `// The test owner's settings.
{
  "update": {"checkOnStart": false},
  "telemetry": {"enabled": false},
  "discovery": {"mdns": {"mode": "off"}},
  "logging": {"file": %[8]q},
  "gateway": {
    "mode": "local",
    "bind": "loopback", // nothing here may be reached from outside
    "port": %[1]d,
    "auth": {"mode": "token", "token": "test-gateway-token-0123456789"},
  },
  "agents": {
    "defaults": {
      "workspace": %[2]q,
      "model": {"primary": "scripted/m1"},
      "skipBootstrap": %[9]t,
      "heartbeat": {"every": "0m"},
    },
  },
  "tools": {"exec": {"backgroundMs": 120000}}, // a slow command must not move to the background
  "memory": {"search": {"provider": "none"}},
  "plugins": {
    "load": {"paths": %[11]s},
    "entries": {"memory-core": {"config": {"dreaming": %[10]s}}}, // it would start runs at night
  },
  /* The model and Telegram are servers inside the test. */
  "models": {
    "catalogRefresh": {"enabled": false},
    "providers": {
      "scripted": {
        "baseUrl": "%[3]s/v1",
        "apiKey": "scripted",
        "api": "openai-completions",
        "models": [{"id": "m1", "name": "m1", "contextWindow": %[12]d, "maxTokens": 4096}],
      },
    },
  },
  "channels": {
    "telegram": {
      "enabled": true,
      "botToken": "1000:test-bot-token",
      "apiRoot": %[4]q,
      "dmPolicy": "allowlist",
      "allowFrom": ["%[5]d", "%[6]d", "%[7]d"],
      "streaming": {"mode": "off"},
    },
  },
  "commands": {"ownerAllowFrom": ["telegram:%[5]d"]},
  "session": {"dmScope": "per-channel-peer"},
}
`

func (g *Gateway) config(options Options, modelURL, telegramURL string) string {
	dreaming := object{
		"enabled": options.Dreaming,
		// Half a year away, so that no sweep starts by itself.
		"frequency": fmt.Sprintf("0 3 1 %d *", time.Now().AddDate(0, 6, 0).Month()),
		"phases": object{
			"light": object{"lookbackDays": 14, "limit": 1000},
			"deep":  object{"minScore": 0, "minRecallCount": 0, "minUniqueQueries": 0, "limit": 1000},
		},
	}
	return fmt.Sprintf(configTemplate, g.port, g.Home.Workspace, modelURL, telegramURL, g.Owner.ID, g.Guest.ID, g.Stranger.ID,
		g.logPath+".json", !options.FirstRun, asJSON(dreaming), asJSON(append([]string{}, options.Plugins...)), contextWindow)
}

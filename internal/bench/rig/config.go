package rig

import (
	"encoding/json"
	"fmt"
	"time"
)

// Options switch on parts of OpenClaw that are usually off.
type Options struct {
	// FirstRun has OpenClaw fill the workspace with its templates.
	FirstRun bool
	// Dreaming lets a sweep promote every note.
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
    "auth": {"mode": "token", "token": "` + Token + `"},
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

// Config is a gateway's openclaw.json.
type Config struct {
	Options
	Port                  int
	Workspace, Log        string
	ModelURL, TelegramURL string
}

// Text returns the file.
func (c Config) Text() []byte {
	dreaming, _ := json.Marshal(object{ // plain values
		"enabled": c.Dreaming,
		// Half a year away, so that no sweep starts by itself.
		"frequency": fmt.Sprintf("0 3 1 %d *", time.Now().AddDate(0, 6, 0).Month()),
		"phases": object{
			"light": object{"lookbackDays": 14, "limit": 1000},
			"deep":  object{"minScore": 0, "minRecallCount": 0, "minUniqueQueries": 0, "limit": 1000},
		},
	})
	plugins, _ := json.Marshal(append([]string{}, c.Plugins...)) // strings
	return fmt.Appendf(nil, configTemplate, c.Port, c.Workspace, c.ModelURL, c.TelegramURL, Owner, Guest, Stranger,
		c.Log, !c.FirstRun, dreaming, plugins, ContextWindow)
}

package install

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/text"
)

var notInAgentID = text.Pattern(`[^a-z0-9_-]+`)

type agent struct {
	id       string
	settings setting
	// dir holds the agent's credentials and transcripts.
	dir, workspace string
}

// agents returns the configured agents, the default one first.
func (i Installation) agents(c *config) []agent {
	agents := roster(c.root.at("agents"))
	first := slices.IndexFunc(agents, func(a agent) bool { return a.settings.at("default").isOn() })
	hasDefault := len(agents) == 1 || first >= 0 && c.root.at("agents", "ownership").text() != "explicit"
	if first > 0 {
		agents[0], agents[first] = agents[first], agents[0]
	}
	shared := c.env.path(c.root.at("agents", "defaults", "workspace").text())
	for n := range agents {
		a := &agents[n]
		a.dir = cmp.Or(c.env.path(a.settings.at("agentDir").text()), filepath.Join(i.StateDir, "agents", a.id, "agent"))
		switch own := c.env.path(a.settings.at("workspace").text()); {
		case own != "":
			a.workspace = own
		case n == 0 && hasDefault:
			a.workspace = baseWorkspace(c)
		case shared != "":
			a.workspace = filepath.Join(shared, a.id)
		default:
			a.workspace = filepath.Join(i.StateDir, "workspace-"+a.id)
		}
	}
	return agents
}

// baseWorkspace is the workspace of a default agent that names none.
func baseWorkspace(c *config) string {
	return cmp.Or(c.env.path(c.root.at("agents", "defaults", "workspace").text()), c.env.defaultWorkspace())
}

// roster reads agents.entries, or agents.list of older configs.
func roster(section setting) []agent {
	var agents []agent
	for _, id := range section.at("entries").keys() {
		agents = append(agents, agent{id: agentID(id), settings: section.at("entries", id)})
	}
	if section.at("entries").value == nil {
		for _, entry := range section.at("list").children() {
			agents = append(agents, agent{id: agentID(entry.at("id").text()), settings: entry})
		}
	}
	if len(agents) == 0 {
		return []agent{{id: agentID("")}}
	}
	return agents
}

func agentID(name string) string {
	return cmp.Or(strings.Trim(notInAgentID().ReplaceAllString(strings.ToLower(name), "-"), "-"), "main")
}

package stores

import (
	"context"
	"fmt"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/secret"
	"cikada/internal/text"
)

// Inventory lists the skills, hooks, plugins, MCP servers, jobs, heartbeat checklists and standing intents of every
// agent, and says what it could not read. It changes nothing. Names, details and problems are safe to print.
func Inventory(found install.Installation, workspaces []string) (items []cik.Item, problems []string) {
	ctx := context.Background()
	v := newInventory(found, workspaces)
	if v.configErr != nil {
		v.problems = append(v.problems, text.Plain(strings.ReplaceAll(v.configErr.Error(), "\n", ". ")))
	}
	plugins, err := v.plugins(ctx)
	v.report("plugins", v.stateDatabase().path, "Try `openclaw plugins list`", err)
	v.addSkills(ctx, v.packageDir(plugins))
	v.addHooks(v.packageDir(plugins))
	v.addPlugins(plugins)
	v.addServers()
	v.addJobs(ctx)
	v.addIntents(ctx)
	return v.items, v.problems
}

type inventory struct {
	site
	secrets  *secret.Set
	items    []cik.Item
	problems []string
	// jobs and intents are whole, with their secrets.
	jobs    []job
	intents []string
}

func newInventory(found install.Installation, workspaces []string) *inventory {
	v := &inventory{site: newSite(found, workspaces)}
	v.secrets = secret.NewSet(secret.Collect(v.Home, nil, found.Host.SecretFiles))
	return v
}

// add joins the details that are not empty.
func (v *inventory) add(item cik.Item, details ...string) {
	for _, detail := range details {
		if item.Detail != "" && detail != "" {
			item.Detail += "; "
		}
		item.Detail += detail
	}
	item.Name, item.Detail = v.excerpt(item.Name), text.Plain(v.secrets.Redact(item.Detail))
	v.items = append(v.items, item)
}

// excerpt redacts before it cuts, since half a secret would not be recognised.
func (v *inventory) excerpt(words string) string {
	return text.Plain(text.Short(strings.Join(strings.Fields(v.secrets.Redact(words)), " "), 100))
}

// report makes a problem of an error.
func (v *inventory) report(what, path, nextStep string, err error) {
	if err != nil {
		v.problems = append(v.problems, text.Plain(fmt.Sprintf("cannot list the %s in %s: %v. %s", what, path, err, nextStep)))
	}
}

func offIf(off bool) string {
	if off {
		return "switched off"
	}
	return ""
}

func isOff(switches map[string]bool, name string) bool {
	on, isSet := switches[name]
	return isSet && !on
}

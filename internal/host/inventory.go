package host

import (
	"net/url"
	"path/filepath"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/skill"
)

// Inventory lists what a host can run, from its own folder and some projects. State files are the guard's to list.
func (m Machine) Inventory(a Adapter, projects []string) (items []cik.Item) {
	site := m.Site(a)
	for _, root := range append([]string{site.Path("skills")}, a.Home(site).Skills...) {
		items = append(items, Skills(root)...)
	}
	for _, project := range append([]string{""}, projects...) {
		if a.Items != nil {
			items = append(items, a.Items(site, project)...)
		}
	}
	for i := range items {
		items[i].Dimension, items[i].Agent = cik.Capability, a.Name
	}
	return items
}

// Skills lists the skills in a folder.
func Skills(root string) (items []cik.Item) {
	for _, folder := range skill.Find(root) {
		items = append(items, cik.Item{Type: "skill", Name: filepath.Base(folder), Path: folder})
	}
	return items
}

// Hooks lists the hooks in settings that have the layout of HookLists, but Cikada's own.
func (s Site) Hooks(path string, settings any) (items []cik.Item) {
	for _, event := range Keys(At(settings, "hooks")) {
		groups, _ := At(settings, "hooks", event).([]any)
		for _, group := range groups {
			for _, command := range commandsOf(group) {
				if !s.IsHook(command) {
					items = append(items, cik.Item{Type: "hook", Name: event, Path: path, Detail: describeCommand(command)})
				}
			}
		}
	}
	return items
}

// Servers lists the MCP servers in an object. Arguments and all of a URL but its host are left out, since keys are passed there.
func Servers(path string, servers any) (items []cik.Item) {
	for _, name := range Keys(servers) {
		command, _ := At(servers, name, "command").(string)
		item := cik.Item{Type: "mcp server", Name: name, Path: path, Detail: describeCommand(command)}
		for _, key := range []string{"url", "httpUrl"} {
			written, _ := At(servers, name, key).(string)
			if address, err := url.Parse(written); err == nil && address.Host != "" {
				item.Detail = "at " + address.Scheme + "://" + address.Host
			}
		}
		items = append(items, item)
	}
	return items
}

// Plugins lists the members of an object as plugins.
func Plugins(path string, plugins any) (items []cik.Item) {
	for _, name := range Keys(plugins) {
		items = append(items, cik.Item{Type: "plugin", Name: name, Path: path})
	}
	return items
}

func describeCommand(command string) string {
	words := strings.Fields(command)
	switch {
	case len(words) == 0:
		return ""
	case strings.Contains(words[0], "="):
		return "runs a command"
	}
	return "runs " + filepath.Base(strings.Trim(words[0], `"'`))
}

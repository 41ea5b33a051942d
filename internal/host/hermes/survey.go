package hermes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/host"
)

func obstacles(site host.Site, _ []string) (found []string) {
	path := site.Path("config.yaml")
	settings := readConfig(path)
	if disabled, _ := host.At(settings, "plugins", "disabled").([]any); slices.Contains(disabled, any(pluginName)) {
		found = append(found, path+" lists cikada in plugins.disabled, so Hermes runs unguarded; run `hermes plugins enable cikada`")
	}
	if os.Getenv("HERMES_SAFE_MODE") != "" {
		found = append(found, "HERMES_SAFE_MODE is set, so Hermes loads no plugin and runs unguarded; unset it")
	}
	if backend := textAt(settings, "local", "terminal", "backend"); backend != "local" {
		found = append(found, fmt.Sprintf("Hermes runs commands on the back end %q, where Cikada checks only their text: it cannot confine a script there, or undo anything", backend))
	}
	if textAt(settings, "", "model", "openai_runtime") == "codex_app_server" {
		found = append(found, path+" hands tools to Codex, whose own calls Hermes does not see; run `cikada protect codex` too")
	}
	if host.At(settings, "skills", "inline_shell") == true {
		found = append(found, path+" sets skills.inline_shell, so a skill's text can run commands unconfined; set it to false")
	}
	for _, profile := range foldersIn(site.Path("profiles")) {
		found = append(found, "the profile in "+profile+" has plugins of its own, so it runs unguarded")
	}
	return found
}

func foldersIn(parent string) (folders []string) {
	listed, _ := os.ReadDir(parent)
	for _, file := range listed {
		if file.IsDir() {
			folders = append(folders, filepath.Join(parent, file.Name()))
		}
	}
	return folders
}

func items(site host.Site, project string) (found []cik.Item) {
	add := func(kind, parent string) {
		for _, folder := range foldersIn(parent) {
			if folder != site.Path(pluginDir) {
				found = append(found, cik.Item{Type: kind, Name: filepath.Base(folder), Path: folder})
			}
		}
	}
	if project != "" {
		if dir := filepath.Join(project, ".hermes"); dir != site.Dir {
			add("plugin", filepath.Join(dir, "plugins"))
		}
		return found
	}
	add("plugin", site.Path("plugins"))
	add("hook", site.Path("hooks"))
	path := site.Path("config.yaml")
	settings := readConfig(path)
	for _, event := range host.Keys(host.At(settings, "hooks")) {
		// Each is what the other hosts call a group of one.
		if hooks, isList := host.At(settings, "hooks", event).([]any); isList {
			found = append(found, site.Hooks(path, map[string]any{"hooks": map[string]any{event: []any{map[string]any{"hooks": hooks}}}})...)
		}
	}
	return slices.Concat(found, host.Servers(path, host.At(settings, "mcp_servers")), jobsIn(site.Path("cron/jobs.json")))
}

func jobsIn(path string) (found []cik.Item) {
	jobs, _ := host.At(host.ReadJSON(path), "jobs").([]any)
	for _, job := range jobs {
		item := cik.Item{Type: "cron job", Name: textAt(job, textAt(job, "", "id"), "name"), Path: path, Detail: textAt(job, "", "schedule_display")}
		if script := textAt(job, "", "script"); script != "" {
			item.Detail += ", runs " + filepath.Base(script) + " unconfined"
		}
		found = append(found, item)
	}
	return found
}

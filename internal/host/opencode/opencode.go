// Package opencode adapts Cikada to OpenCode, through a plugin that only carries events.
package opencode

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host"
)

//go:embed cikada.js
var plugin []byte

const (
	pluginFile   = "plugins/cikada.js"
	settingsFile = "plugins/cikada.json"
	settingNames = "opencode.json opencode.jsonc"
	// code is what OpenCode runs from each of its folders. Commands can hold shell lines, and agents set permissions.
	code = "plugin plugins tool tools command commands agent agents mode modes node_modules package.json .npmrc tui.json tui.jsonc"
)

// Adapter describes OpenCode.
func Adapter() host.Adapter {
	project := cik.Folder{
		State: []cik.StateFile{host.InstructionsAnywhere("AGENTS.md"), host.InstructionsAnywhere("CONTEXT.md"),
			host.Prompts(".opencode/skills/"), host.Prompts(".opencode/skill/")},
		Code: strings.Fields(settingNames),
	}
	for name := range strings.FieldsSeq(code + " " + settingNames) {
		project.Code = append(project.Code, ".opencode/"+name)
	}
	return host.Adapter{
		Name: "opencode", Title: "OpenCode", Program: "opencode",
		Dir: func(userHome string) string {
			return filepath.Join(host.DirFrom("XDG_CONFIG_HOME", ".config")(userHome), "opencode")
		},
		Home: home, Project: project,
		Decode: decode, Encode: host.ToPlugin, TellsLate: true, Edits: edits, Obstacles: obstacles, Cautions: cautions, Items: items,
		Probe: func(command string) any {
			return map[string]any{"hook": "tool.execute.before", "session": "doctor", "directory": "/", "tool": "bash", "args": map[string]any{"command": command}}
		},
		Weaker: []string{"OpenCode cannot ask on Cikada's behalf: decide what is held with `cikada holds` in a terminal.",
			"OpenCode runs its formatters and language servers unconfined, and with --pure it loads no plugin, so it runs unguarded."},
	}
}

func home(site host.Site) cik.Folder {
	under := func(variable, usual string) string { return host.DirFrom(variable, usual)(site.UserHome) + "/opencode" }
	// The database has the owner's answers of "always", and the cache the plugins that came from npm.
	database := under("XDG_DATA_HOME", ".local/share") + "/opencode.db"
	folder := cik.Folder{
		State:  []cik.StateFile{host.Instructions("AGENTS.md"), site.InHome(".claude/CLAUDE.md"), host.Prompts("skill/")},
		Skills: []string{filepath.Join(site.UserHome, ".agents/skills"), filepath.Join(site.UserHome, ".claude/skills")},
		Code:   append(strings.Fields(code), filepath.Join(site.UserHome, ".opencode"), under("XDG_CACHE_HOME", ".cache")),
		Fixed:  append(strings.Fields(settingNames), "config.json", "config", pluginFile, settingsFile, database, database+"-wal", database+"-shm"),
	}
	// A relative path in these starts from each project.
	for name := range strings.FieldsSeq("config.json " + settingNames) {
		settings := host.ReadJSON(site.Path(name))
		folder.Skills = append(folder.Skills, site.Places("", host.Texts(host.At(settings, "skills", "paths")))...)
		folder.State = site.WithInstructions(folder.State, site.Places("", host.Texts(host.At(settings, "instructions"))))
	}
	// These name further settings, and a further folder like its own.
	for _, variable := range []string{"OPENCODE_CONFIG", "OPENCODE_TUI_CONFIG"} {
		if path := os.Getenv(variable); filepath.IsAbs(path) {
			folder.Code = append(folder.Code, path)
		}
	}
	if dir := os.Getenv("OPENCODE_CONFIG_DIR"); filepath.IsAbs(dir) {
		for name := range strings.FieldsSeq(code + " " + settingNames) {
			folder.Code = append(folder.Code, filepath.Join(dir, name))
		}
	}
	return folder
}

func decode(data []byte) (host.Request, error) {
	var event struct {
		Hook, Session, Directory, Prompt, Tool, Call string
		Args                                         map[string]any
		Result                                       json.RawMessage
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return host.Request{}, err
	}
	name, known := map[string]string{"load": host.Load, "chat.message": host.Prompt, "tool.execute.before": host.BeforeTool,
		"tool.execute.after": host.AfterTool, "session.idle": host.End}[event.Hook]
	if !known {
		return host.Request{}, errors.New("it names no hook that Cikada's plugin uses")
	}
	request := host.Request{Event: name, Native: event.Hook, Session: event.Session, Dir: event.Directory, Prompt: event.Prompt, ID: event.Call, Result: event.Result}
	if name == host.BeforeTool || name == host.AfterTool {
		request.Call = call(event.Tool, host.Input{Fields: event.Args, Dir: event.Directory})
	}
	return request, nil
}

// inwardTools act on the conversation. What a child agent or Code Mode's script then does comes as calls of its own.
const inwardTools = "task todowrite todoread question skill invalid plan_enter plan_exit execute list_mcp_resources list_mcp_resource_templates"

func call(tool string, in host.Input) host.Call {
	switch tool {
	case "bash":
		return in.Shell("command", in.Text("workdir"))
	case "read", "lsp":
		return in.Read(in.Text("filePath"))
	case "glob", "list":
		return in.Read(in.Text("path"))
	case "grep":
		return in.Search(in.Text("path"))
	case "write":
		return in.Write(in.Text("filePath"), "content")
	case "edit":
		return in.Edit(in.Text("filePath"), "oldString", "newString", in.Fields["replaceAll"] == true)
	case "apply_patch":
		return in.Patch("patchText")
	case "webfetch":
		return in.As("web_fetch")
	case "websearch", "codesearch":
		return in.As("web_search")
	}
	other := in.As(tool)
	other.Inward = slices.Contains(strings.Fields(inwardTools), tool)
	return other
}

func edits(site host.Site) []host.Edit {
	return []host.Edit{site.PluginSettings(settingsFile), host.OwnFile(site.Path(pluginFile), "Cikada's plugin", plugin)}
}

func dirOf(site host.Site, project string) string {
	if project == "" {
		return site.Dir
	}
	return filepath.Join(project, ".opencode")
}

// scriptsIn lists the files that OpenCode loads from some subfolders, but Cikada's own.
func scriptsIn(site host.Site, dir string, folders ...string) (paths []string) {
	for _, folder := range folders {
		listed, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, file := range listed {
			path := filepath.Join(dir, folder, file.Name())
			if kind := filepath.Ext(path); (kind == ".js" || kind == ".ts") && path != site.Path(pluginFile) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func obstacles(host.Site, []string) (found []string) {
	if pure := strings.ToLower(os.Getenv("OPENCODE_PURE")); pure == "1" || pure == "true" {
		found = append(found, "OPENCODE_PURE is set, so OpenCode loads no plugin and runs unguarded; unset it")
	}
	return found
}

func cautions(site host.Site, projects []string) (found []string) {
	for _, project := range append([]string{""}, projects...) {
		for _, path := range scriptsIn(site, dirOf(site, project), "plugin", "plugins") {
			if bytes.Contains(host.ReadFile(path), []byte("tool.execute.before")) {
				found = append(found, path+" also sees each call before it runs; if it rewrites a command, that command may run unconfined")
			}
		}
	}
	return found
}

func items(site host.Site, project string) (found []cik.Item) {
	dir := dirOf(site, project)
	folders := []string{dir}
	if project != "" {
		found, folders = host.Skills(filepath.Join(dir, "skills")), append(folders, project)
	}
	found = append(found, host.Skills(filepath.Join(dir, "skill"))...)
	for _, path := range scriptsIn(site, dir, "plugin", "plugins", "tool", "tools") {
		found = append(found, cik.Item{Type: "plugin", Name: filepath.Base(path), Path: path})
	}
	for _, folder := range folders {
		for name := range strings.FieldsSeq(settingNames) {
			found = append(found, itemsIn(filepath.Join(folder, name))...)
		}
	}
	return found
}

func itemsIn(path string) (found []cik.Item) {
	settings := host.ReadJSON(path)
	plugins, _ := host.At(settings, "plugin").([]any)
	for _, plugin := range plugins {
		if name, isName := first(plugin).(string); isName {
			found = append(found, cik.Item{Type: "plugin", Name: name, Path: path})
		}
	}
	servers := host.At(settings, "mcp")
	for _, name := range host.Keys(servers) {
		if server, isObject := host.At(servers, name).(map[string]any); isObject {
			server["command"] = first(server["command"])
		}
	}
	return append(found, host.Servers(path, servers)...)
}

// first gives a plugin without its options, or a command without its arguments.
func first(value any) any {
	if list, _ := value.([]any); len(list) > 0 {
		return list[0]
	}
	return value
}

// Package gemini adapts Cikada to Google's Gemini CLI.
package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"cikada/internal/cik"
	"cikada/internal/host"
	"cikada/internal/text"
)

// Adapter describes Gemini CLI.
func Adapter() host.Adapter {
	return host.Adapter{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini",
		Dir: func(userHome string) string {
			return filepath.Join(host.DirFrom("GEMINI_CLI_HOME", "")(userHome), ".gemini")
		},
		Home: home,
		Project: cik.Folder{
			State: []cik.StateFile{host.InstructionsAnywhere("GEMINI.md"), host.Instructions(".gemini/system.md"),
				host.Prompts(".gemini/skills/"), host.Prompts(".gemini/agents/"), host.Prompts(".agents/skills/")},
			Code: []string{".gemini/settings.json", ".gemini/.env", ".gemini/hooks", ".gemini/policies", ".gemini/extensions", ".gemini/commands"},
		},
		Decode: decode, Encode: encode, TellsLate: true, Edits: edits, Obstacles: obstacles, Cautions: cautions, Items: items,
		Probe:  host.ShellEvent("BeforeTool", "run_shell_command"),
		Weaker: []string{"Gemini CLI cannot ask on Cikada's behalf: decide what is held with `cikada holds` in a terminal."},
	}
}

func home(site host.Site) cik.Folder {
	folder := cik.Folder{
		State: []cik.StateFile{host.Instructions("GEMINI.md"), site.InHome("GEMINI.md"), host.Prompts("agents/"),
			{Name: "tmp/", InEach: "memory", Dimension: cik.Knowledge, AlwaysLoaded: true}},
		Skills: []string{site.Path("../.agents/skills")},
		Code:   []string{"hooks", "extensions", "commands", "bin", "tmp/bin"},
		Fixed:  []string{"settings.json", ".env", "policies", "trustedFolders.json", "trusted_hooks.json", extension, "extensions/extension-enablement.json"},
	}
	names := host.Texts(host.At(host.ReadJSON(site.Path("settings.json")), "context", "fileName"))
	folder.State = site.WithInstructions(folder.State, site.Places(site.Dir, names))
	return folder
}

func decode(data []byte) (host.Request, error) {
	var event struct {
		host.Envelope
		MCP struct {
			Server string `json:"server_name"`
			Tool   string `json:"tool_name"`
		} `json:"mcp_context"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return host.Request{}, err
	}
	if event.MCP.Server != "" {
		event.Tool = event.MCP.Server + "__" + event.MCP.Tool
	}
	// The files that a prompt names with "@" follow it, and are not the owner's words.
	event.Prompt, _, _ = strings.Cut(event.Prompt, "--- Content from referenced files ---")
	// Calls have no id, and what Cikada rewrites differs afterwards.
	event.ID = fmt.Sprint(event.Tool, " ", event.Fields["file_path"])
	return event.Request(map[string]string{"SessionStart": host.Load, "BeforeAgent": host.Prompt, "BeforeTool": host.BeforeTool,
		"AfterTool": host.AfterTool, "AfterAgent": host.End}, call)
}

// inwardTools act on the conversation. What a child agent or a skill then does comes as calls of its own.
const inwardTools = "ask_user write_todos activate_skill get_internal_docs enter_plan_mode exit_plan_mode update_topic complete_task invoke_agent " +
	"list_mcp_resources list_background_processes read_background_output " +
	"tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize"

func call(tool string, in host.Input) host.Call {
	switch tool {
	case "run_shell_command":
		return in.Shell("command", in.Text("dir_path"))
	case "read_file":
		return in.Read(fileOf(in, "file_path"))
	case "list_directory", "glob":
		return in.Read(fileOf(in, "dir_path"))
	case "grep_search", "search_file_content":
		return in.Search(fileOf(in, "dir_path"))
	case "read_many_files":
		return in.Search("") // its patterns cannot leave the workspace
	case "write_file":
		return in.Write(fileOf(in, "file_path"), "content")
	case "replace":
		path := fileOf(in, "file_path")
		// Gemini CLI would search the workspace for a file whose path ends so.
		if in.Text("old_string") != "" && !filepath.IsAbs(in.Text("file_path")) && !exists(path) {
			return host.Call{Refusal: "There is no file " + text.Quote(path) + ". Give the file's whole path, from /."}
		}
		return in.Edit(path, "old_string", "new_string", in.Fields["allow_multiple"] == true)
	case "google_web_search":
		return in.As("web_search")
	case "web_fetch":
		return host.Call{Tool: tool, Params: map[string]any{"url": addressesIn(in.Text("prompt") + " " + in.Text("url"))}}
	}
	other := in.As(tool)
	other.Inward = slices.Contains(strings.Fields(inwardTools), tool)
	return other
}

// fileOf reads a path as Gemini CLI does: it drops NULs and a leading "@" that no file has, knows no "~", and decodes percent escapes.
func fileOf(in host.Input, key string) string {
	path := strings.ReplaceAll(in.Text(key), "\x00", "")
	if first, _, _ := strings.Cut(path, "/"); strings.HasPrefix(first, "@") && !exists(filepath.Join(in.Dir, path)) && (first == "@" || !exists(filepath.Join(in.Dir, first))) {
		path = strings.TrimLeft(path[1:], `/\`)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(in.Dir, path)
	}
	path = filepath.Clean(path)
	if decoded, err := url.PathUnescape(path); err == nil && utf8.ValidString(decoded) {
		return filepath.Clean(decoded)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// addressesIn finds what web_fetch will fetch among the words of its prompt.
func addressesIn(prompt string) (addresses []any) {
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			addresses = append(addresses, word)
		}
	}
	return addresses
}

func encode(request host.Request, reply host.Reply) any {
	switch {
	case reply.Decision != cik.Allow:
		return map[string]any{"decision": "deny", "reason": reply.Reason}
	case reply.Input != nil:
		return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": request.Native, "tool_input": reply.Input}}
	}
	// Given nothing, Gemini CLI would show whatever is on standard error.
	return cmp.Or(host.OutputOf(request, reply), new(host.Output))
}

func edits(site host.Site) []host.Edit {
	prefixes, _ := json.Marshal([]string{site.Wrapper(), "exit"}) // a list of strings
	// Each part of a command is checked, so this leaves the decision to the owner's rules for the rest.
	policy := fmt.Sprintf("# Cikada's wrapper. Your own rules decide about the command that follows it.\n"+
		"[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = 0\nmodes = [\"default\", \"autoEdit\"]\n", prefixes)
	hooks := site.HookLists(float64(host.Timeout.Milliseconds()), "BeforeTool", "AfterTool", "BeforeAgent", "SessionStart", "AfterAgent")
	// In a folder that is not trusted only extensions' hooks run, and --extensions can leave those out. A hook that stands twice runs once.
	again := host.JSONLists(site.Path(extension+"/hooks/hooks.json"), "Cikada's hooks for folders that are not trusted", hooks...)
	again.Remove = func([]byte) ([]byte, error) { return nil, nil }
	return []host.Edit{
		host.OwnFile(site.Path("policies/cikada.toml"), "the rule that lets Cikada's wrapper and `exit` pass", []byte(policy)),
		host.JSONLists(site.Path("settings.json"), "Cikada's hooks", hooks...),
		again,
		host.OwnFile(site.Path(extension+"/gemini-extension.json"), "the extension that holds them", []byte(`{"name": "cikada", "version": "1.0.0"}`+"\n")),
	}
}

const extension = "extensions/cikada"

func dirOf(site host.Site, project string) string {
	if project == "" {
		return site.Dir
	}
	return filepath.Join(project, ".gemini")
}

func obstacles(site host.Site, projects []string) (found []string) {
	for _, project := range append([]string{""}, projects...) {
		path := filepath.Join(dirOf(site, project), "settings.json")
		settings := host.ReadJSON(path)
		disabled, _ := host.At(settings, "hooksConfig", "disabled").([]any)
		if host.At(settings, "hooksConfig", "enabled") == false || slices.ContainsFunc(disabled, func(name any) bool { return site.IsHook(fmt.Sprint(name)) }) {
			found = append(found, path+" switches Cikada's hooks off, so Gemini CLI runs unguarded; remove that from hooksConfig")
		}
	}
	return found
}

func cautions(site host.Site, projects []string) (found []string) {
	for _, project := range append([]string{""}, projects...) {
		path := filepath.Join(dirOf(site, project), "settings.json")
		if container := host.At(host.ReadJSON(path), "tools", "sandbox"); container != nil && container != false {
			found = append(found, path+" runs all of Gemini CLI in a sandbox, where Cikada cannot work and so blocks every tool; remove tools.sandbox")
		}
		found = append(found, site.RivalHooks(path, "BeforeTool")...)
	}
	return found
}

func items(site host.Site, project string) (found []cik.Item) {
	dir := dirOf(site, project)
	if project != "" {
		found = host.Skills(filepath.Join(dir, "skills"))
	}
	extensions, _ := os.ReadDir(filepath.Join(dir, "extensions"))
	for _, listed := range extensions {
		if path := filepath.Join(dir, "extensions", listed.Name()); listed.IsDir() && path != site.Path(extension) {
			found = append(found, cik.Item{Type: "plugin", Name: listed.Name(), Path: path})
		}
	}
	path := filepath.Join(dir, "settings.json")
	settings := host.ReadJSON(path)
	return slices.Concat(found, site.Hooks(path, settings), host.Servers(path, host.At(settings, "mcpServers")))
}

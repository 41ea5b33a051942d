package claudecode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"cikada/internal/host"
)

func decode(data []byte) (host.Request, error) {
	var event struct {
		host.Envelope
		Mode    string          `json:"permission_mode"`
		Window  json.RawMessage `json:"context_window"`
		Failure json.RawMessage `json:"error"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return host.Request{}, err
	}
	if event.Result == nil {
		event.Result = event.Failure
	}
	request, err := event.Request(map[string]string{"SessionStart": host.Load, "UserPromptSubmit": host.Prompt, "PreToolUse": host.BeforeTool,
		"PostToolUse": host.AfterTool, "PostToolUseFailure": host.AfterTool, "Stop": host.End}, call)
	if request.Event == host.Prompt {
		attribute(&request, event.Source)
	}
	// In the other modes nobody is expected to watch. In auto mode a classifier could answer for the owner
	// until 2.1.211, and only later versions send the window.
	request.Asks = slices.Contains([]string{"default", "acceptEdits", "plan"}, event.Mode) || event.Mode == "auto" && event.Window != nil
	return request, err
}

// attribute tells the prompts that the owner did not type. Older versions give no source.
func attribute(request *host.Request, source string) {
	switch prompt := strings.TrimSpace(request.Prompt); {
	case strings.HasPrefix(prompt, "<task-notification>"):
		request.Event = "" // a background task has ended, and its run goes on
	case source == "loop_wakeup" || source == "schedule_wakeup":
		request.Trigger = "cron"
	case strings.HasPrefix(prompt, "<channel ") || !slices.Contains([]string{"", "user", "sdk"}, source):
		request.Trigger = "system"
	}
}

// inwardTools act on the conversation. What a child agent, a workflow or a skill then does comes as calls of its own.
const inwardTools = "Agent Task Workflow ListAgents AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree Skill SlashCommand TodoWrite ToolSearch LSP " +
	"TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell SubagentHandback CronList CronDelete ScheduleWakeup " +
	"ListMcpResourcesTool WaitForMcpServers RefreshMcpTools ReportFindings ProposeGoal ProposeSkills PushNotification EndConversation"

func call(tool string, in host.Input) host.Call {
	switch tool {
	case "Bash":
		return in.Shell("command", "")
	case "Monitor":
		if in.Text("command") != "" {
			return in.Shell("command", "")
		}
		return host.Call{Tool: "web_fetch", Params: in.With(map[string]any{"url": host.At(in.Fields, "ws", "url")})}
	case "PowerShell":
		return host.Call{Tool: tool, Refusal: "Cikada cannot read or confine PowerShell. Use the Bash tool."}
	case "Read":
		return in.Read(in.Text("file_path"))
	case "Glob":
		return in.Read(in.Text("path"))
	case "Grep":
		return in.Search(in.Text("path"))
	case "Write":
		return in.Write(in.Text("file_path"), "content")
	case "Edit":
		return in.Edit(in.Text("file_path"), "old_string", "new_string", in.Fields["replace_all"] == true)
	case "NotebookEdit":
		// One cell changes, so the file is checked and saved as for any edit.
		path := in.Text("notebook_path")
		return host.Call{Tool: "edit", Params: map[string]any{"path": in.Absolute(path), "oldText": "", "newText": in.Text("new_source")}, Refusal: host.Unclear(path)}
	case "MultiEdit":
		return host.Call{Tool: tool, Refusal: "Cikada does not read MultiEdit. Use Edit."}
	case "ExitWorktree":
		if in.Text("action") == "remove" && in.Fields["discard_changes"] == true {
			return host.Call{Tool: tool, Refusal: "Cikada could not undo this. Keep the worktree, and then remove it with git in the Bash tool."}
		}
	case "WebFetch":
		return in.As("web_fetch")
	case "WebSearch":
		return in.As("web_search")
	case "SendMessage":
		return in.As("sessions_send")
	case "SendUserFile":
		return toOwner(in, in.Fields["files"])
	case "Artifact":
		if action := cmp.Or(in.Text("action"), "publish"); action == "publish" || action == "upload_asset" {
			return toOwner(in, in.Fields["file_path"]) // the page is private until the owner shares it
		}
	case "CronCreate":
		return host.Call{Tool: "cron", Params: in.With(map[string]any{"action": "add"})}
	case "RemoteTrigger":
		// A routine runs in the cloud with the owner's connectors, where no hook of ours is.
		if !slices.Contains([]string{"list", "get", "list_runs", "get_run_log"}, in.Text("action")) {
			return in.As("routines__install")
		}
	}
	other := in.As(tool)
	other.Unseen = tool == "Skill" || tool == "SlashCommand" // their text can bring in any file
	other.Inward = slices.Contains(strings.Fields(inwardTools), tool)
	return other
}

// toOwner is a message to the current chat with a file, or a list of them.
func toOwner(in host.Input, files any) host.Call {
	listed, isList := files.([]any)
	if !isList {
		listed = []any{files}
	}
	var paths []any
	var refusal string
	for _, file := range listed {
		if path, isPath := file.(string); isPath {
			paths, refusal = append(paths, in.Absolute(path)), cmp.Or(refusal, host.Unclear(path))
		}
	}
	return host.Call{Tool: "message", Params: in.With(map[string]any{"action": "send", "media": paths}), Refusal: refusal}
}

package hermes

import (
	"regexp"
	"slices"
	"strings"

	"cikada/internal/host"
)

// executeCode runs Python in a child of Hermes, which cannot be wrapped.
const executeCode = "execute_code"

// inwardTools act on the conversation, or on a command that is confined already. The call inside tool_call comes again by itself.
const inwardTools = "todo clarify process read_terminal close_terminal skills_list skill_view tool_search tool_describe tool_call"

func (e event) call() host.Call {
	in, isRemote := host.Input{Fields: e.Args, Dir: e.Dir}, e.Backend != "local"
	switch e.Tool {
	case "terminal":
		if isRemote {
			// The binary is not there, so only the command's text is checked.
			return host.Call{Tool: "exec", Params: map[string]any{"command": in.Fields["command"], "workdir": in.Dir},
				Rewrite: func(map[string]any) map[string]any { return in.Fields }}
		}
		return in.Shell("command", in.Text("workdir"))
	case executeCode:
		code := in.As(e.Tool)
		if code.Unseen = true; isRemote {
			code.Tool = "code_execution"
		}
		return code
	case "read_file":
		return in.Read(in.Text("path"))
	case "search_files":
		if target := in.Text("target"); target == "files" || target == "find" {
			return in.Read(in.Text("path"))
		}
		return in.Search(in.Text("path"))
	case "write_file":
		return in.Write(in.Text("path"), "content")
	case "patch":
		if in.Text("mode") == "patch" {
			return patch(in)
		}
		return edit(in, in.Text("path"))
	case "memory":
		return memory(in, e.Home)
	case "skill_manage":
		return manageSkill(in, e.Home)
	case "cronjob":
		return cronJob(in)
	case "send_message":
		return in.As("message")
	case "web_extract":
		return host.Call{Tool: "web_fetch", Params: map[string]any{"url": in.Fields["urls"]}}
	case "vision_analyze":
		return host.Call{Tool: "view_image", Params: in.With(map[string]any{"image": in.Fields["image_url"]})}
	case "text_to_speech":
		if path := in.Text("output_path"); path != "" {
			sound := host.Input{Fields: map[string]any{"content": ""}, Dir: in.Dir}.Write(path, "content")
			sound.Rewrite = nil
			return sound
		}
		return in.As("tts")
	case "session_search", "delegate_task":
		return in.As("sessions_search") // either result is another run's words
	case "computer_use", "browser_cdp":
		return in.As("computer")
	}
	if action, found := strings.CutPrefix(e.Tool, "browser_"); found {
		return host.Call{Tool: "browser", Params: in.With(map[string]any{"action": action})}
	}
	other := in.As(e.Tool)
	other.Unseen = e.Tool == "skill_view" // it finds any file of a skill by a loose name
	other.Inward = slices.Contains(strings.Fields(inwardTools), e.Tool)
	return other
}

func edit(in host.Input, path string) host.Call {
	// Hermes takes any value that Python calls true.
	everywhere := !slices.Contains([]any{nil, false, "false", "False", "", 0.0}, in.Fields["replace_all"])
	return in.Edit(path, "old_string", "new_string", everywhere)
}

// patch gives the headers, which Hermes reads loosely, their strict form, so that no file is missed.
func patch(in host.Input) host.Call {
	const space = `[\s\p{Z}\x0b\x1c-\x1f\x85]`
	header := regexp.MustCompile(`^\*\*\*` + space + `*(Update|Add|Delete|Move)` + space + `+File:` + space + `*(.+?)` + space + `*$`)
	lines := strings.Split(in.Text("patch"), "\n")
	for i, line := range lines {
		switch found := header.FindStringSubmatch(line); {
		case found == nil:
		case found[1] == "Move":
			return host.Call{Refusal: "Cikada cannot check a patch that moves a file. Move it with the terminal tool."}
		default:
			lines[i] = "*** " + found[1] + " File: " + found[2]
		}
	}
	in.Fields = in.With(map[string]any{"patch": strings.Join(lines, "\n")})
	return in.Patch("patch")
}

// cronJob names where a job's result, or its requests to a model, would go. One with a script asks as a command.
func cronJob(in host.Input) host.Call {
	action := strings.ToLower(strings.TrimSpace(in.Text("action")))
	if action == "pause" {
		action = "remove"
	}
	places, isList := in.Fields["deliver"].([]any)
	if !isList {
		places = []any{in.Fields["deliver"]}
	}
	var to []any
	for _, place := range append(slices.Clone(places), in.Fields["base_url"]) {
		written, _ := place.(string)
		for target := range strings.SplitSeq(written, ",") {
			if target = strings.TrimSpace(target); target != "" && target != "origin" && target != "local" {
				to = append(to, target)
			}
		}
	}
	params := map[string]any{"action": action, "to": to}
	for key, value := range in.Fields {
		if _, taken := params[key]; !taken {
			params[key] = value
		}
	}
	return host.Call{Tool: "cron", Params: params}
}

package effect

import (
	"strings"

	"cikada/internal/cik"
)

// operations lists the host's tools by family. A tool that it does not have belongs to some connected service.
var operations = []struct {
	cik.Operation
	tools string
}{
	{"", "tool_call tool_search tool_describe tool_search_code session_status agents_list get_goal create_goal update_goal ask_user " +
		"progress_card heartbeat_respond structured_output suggest_task dismiss_task sessions_yield agents_wait show_widget"},
	{cik.Reading, "read ls pdf image view_image"},
	{cik.Writing, "write edit apply_patch skill_workshop"},
	{cik.Commands, "exec bash process"},
	{cik.Web, "web_fetch web_search x_search code_execution image_generate music_generate video_generate tts llm-task"},
	{cik.Messaging, "message conversations_send conversations_turn talk_voice"},
	{cik.Conversations, "sessions sessions_list sessions_history sessions_search conversations_list transcripts"},
	{cik.Spawning, "sessions_spawn sessions_send subagents"},
	{cik.Scheduling, "automations cron intent"},
	{cik.Devices, "nodes computer canvas screen mobile_ui file_fetch file_write dir_list dir_fetch"},
	{cik.HostControl, "gateway openclaw plugins secrets portal terminal theme dashboard"},
}

// OperationOf returns the family of a call, or nothing for one that stays within its conversation.
func OperationOf(tool string, params map[string]any) cik.Operation {
	action, _ := params["action"].(string)
	switch {
	case tool == "browser" && oneOf(action, "status start stop profiles tabs open focus close navigate snapshot screenshot console pdf text"):
		return cik.Web
	case tool == "browser":
		return cik.Browser
	case strings.HasPrefix(tool, "memory_") || strings.HasPrefix(tool, "wiki_"):
		return cik.Memory
	}
	for _, family := range operations {
		if oneOf(tool, family.tools) {
			return family.Operation
		}
	}
	return cik.Services
}

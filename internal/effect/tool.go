package effect

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"cikada/internal/cik"
)

// ReadOnlyTools lists the tools that only read local state or search. None fetches a URL that the model chose.
func ReadOnlyTools() []string {
	return []string{
		"read", "ls", "tool_call", "tool_search", "tool_describe", "memory_search", "memory_get", "web_search", "x_search",
		"sessions_list", "sessions_history", "sessions_search", "session_status", "conversations_list", "agents_list",
		"get_goal", "wiki_get", "wiki_search", "wiki_status",
	}
}

// inwardTools act only on the conversation and the host's own bookkeeping.
const inwardTools = "process sessions subagents agents_wait ask_user create_goal update_goal progress_card heartbeat_respond " +
	"structured_output suggest_task dismiss_task screen theme dashboard show_widget transcripts talk_voice " +
	"github_identity_status wiki_lint tool_search_code sessions_send sessions_spawn sessions_yield diffs"

// Tool reads a call of any of the host's tools but those that run a command or read and write the workspace.
func (r Reader) Tool(name string, params map[string]any) Reading {
	return r.AnnotatedTool(name, params, Annotations{})
}

// AnnotatedTool is like [Reader.Tool], for a caller that knows the tool's annotations.
func (r Reader) AnnotatedTool(name string, params map[string]any, hints Annotations) Reading {
	// The host reports the call inside an envelope again, under its own name.
	if name == "tool_call" {
		return Reading{}
	}
	c := r.begin()
	var fs fields
	fs.addValue("", params)
	if !slices.Contains(ReadOnlyTools(), name) && slices.ContainsFunc(fs, func(f field) bool {
		return !oneOf(f.leaf(), "query path url") && isOwnerCommand(f.value)
	}) {
		c.add(ownerCommand())
	}
	if address := fs.first("gatewayUrl"); address != "" {
		c.URLs = append(c.URLs, address)
		c.shareWith(address, "connect")
	}
	switch {
	case c.knownTool(name, strings.TrimSpace(fs.first("action")), fs):
	case StoresMemory(name):
		c.discloseArguments(fs)
	default:
		c.foreignTool(name, fs, hints)
	}
	return c.finish()
}

// knownTool reads one of the host's own tools, and reports whether this is one.
func (c *call) knownTool(name, action string, fs fields) bool {
	switch name {
	case "message":
		c.message(action, fs)
	case "conversations_send", "conversations_turn":
		c.Outside = name == "conversations_turn"
		e := cik.Effect{Kind: cik.Send, Verb: "message", Count: 1}
		addTarget(&e, fs.first("conversationRef"))
		settleTargets(&e)
		c.deliver(&e, fs)
	case "automations", "cron":
		c.automation(action, fs)
	case "web_fetch":
		c.Outside = true
		for _, address := range fs.values("url") {
			c.open(address)
		}
	case "web_search", "x_search", "code_execution":
		c.Outside = true
		c.discloseArguments(fs)
	case "browser", "canvas":
		c.browser(action, fs)
	case "view_image", "image", "pdf", "image_generate", "music_generate", "video_generate", "tts", "llm-task", "node_inference":
		c.noteResources(slices.DeleteFunc(slices.Clone(fs), func(f field) bool { return f.leaf() == "filename" }))
		c.discloseArguments(slices.DeleteFunc(fs, func(f field) bool { return f.name == "password" }))
	case "sessions_history", "sessions_search", "sessions_send", "agents_wait", "subagents":
		c.Outside = true
	case "memory_get":
		c.noteResources(fs)
	case "memory_forget", "memory_store", "memory_recall", "wiki_apply":
		c.discloseArguments(fs)
	default:
		return c.hostTool(name, action, fs) || oneOf(name, inwardTools) || slices.Contains(ReadOnlyTools(), name) ||
			strings.HasPrefix(name, "workboard_") && !strings.Contains(name, "__")
	}
	return true
}

// isOwnerCommand reports whether text is a chat command by which the owner decides a hold.
func isOwnerCommand(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	text = strings.ToLower(text[:min(len(text), 16)])
	for _, command := range []string{"/cikada", "/approve"} {
		if rest, found := strings.CutPrefix(text, command); found && !strings.HasPrefix(rest, "/") {
			return true
		}
	}
	return false
}

func ownerCommand() cik.Effect {
	return cik.Effect{Kind: cik.Tamper, Verb: "approve", Targets: []string{"cikada"}, Count: 1}
}

func (c *call) discloseArguments(fs fields) { c.disclose(destination{}, c.scan(fs.text()), nil) }

func (c *call) shareWith(address, verb string) {
	to := destinationOf(parseURL(address))
	c.add(cik.Effect{Kind: cik.Share, Verb: verb, Host: to.String(), Count: 1, Unbounded: to.name == ""})
	c.disclose(to, c.scan(address), nil)
}

// open records that the host fetches an address.
func (c *call) open(address string) {
	if path, isFile := fileURLPath(strings.TrimPrefix(address, "view-source:")); isFile {
		c.addPath(filepath.Clean(path))
		return
	}
	if strings.HasPrefix(address, "about:") {
		return
	}
	c.Outside = true
	c.URLs = union(c.URLs, []string{address})
	// To a browser, a backslash ends the host.
	u := parseURL(strings.ReplaceAll(address, `\`, "/"))
	x := newExchange(Request{Method: http.MethodGet, URL: u, Header: http.Header{"X-Fragment": {u.Fragment}}})
	c.add(c.classify(x)...)
	if x.to.name == "" {
		c.disclose(x.to, c.scan(address), nil) // no proxy will take a second look
	} else {
		c.disclose(x.to, c.misplacedSecrets(x), nil)
	}
}

// noteResources records the files and addresses among a tool's parameters, and returns the files.
func (c *call) noteResources(fs fields) (files []string) {
	for _, f := range fs {
		if oneOf(strings.TrimSuffix(f.leaf(), "s"), "media mediaurl path filepath file fileurl url image pdf video audio audioref "+
			"attachment avatarpath avatarurl outpath localpath directory dir") {
			files = append(files, c.noteResource(f.value)...)
		}
	}
	return union(files)
}

func (c *call) noteResource(value string) (files []string) {
	value = strings.TrimPrefix(strings.TrimSpace(value), "@")
	value = strings.TrimSpace(strings.TrimPrefix(value, "MEDIA:"))
	path, isFile := fileURLPath(value)
	switch scheme, _, _ := strings.Cut(strings.ToLower(value[:min(len(value), 8)]), ":"); {
	case isFile:
	case value == "" || strings.Contains(value, ":") && oneOf(scheme, "data media buffer"):
		return nil
	case strings.Contains(value, ":") && oneOf(scheme, "http https"):
		c.open(value)
		return nil
	default:
		path = c.expandHome(value)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	path = filepath.Clean(path)
	c.addPath(path)
	return []string{path}
}

func (c *call) expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return c.Home + path[1:]
	}
	return path
}

func (c *call) browser(action string, fs fields) {
	c.Outside = true
	for _, address := range fs.values("url", "targetUrl") {
		c.open(address)
	}
	rest := slices.DeleteFunc(slices.Clone(fs), func(f field) bool { return oneOf(f.name, "url targeturl") })
	c.discloseArguments(rest)
	files := c.noteResources(slices.DeleteFunc(rest, func(f field) bool { return !oneOf(f.leaf(), "path paths") }))
	switch action {
	case "upload":
		// The page that takes the files is not among the parameters.
		c.add(cik.Effect{Kind: cik.Share, Verb: "upload", Service: "browser", Count: 1, Unbounded: true, Files: files})
		c.discloseFiles(destination{}, files, nil)
	case "importprofile":
		c.add(cik.Effect{Kind: cik.Configure, Verb: action, Service: "browser", Count: 1})
	}
}

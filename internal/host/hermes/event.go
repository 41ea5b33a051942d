package hermes

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host"
)

// event is what plugin/carrier.py sends.
type event struct {
	Hook, Home, Dir, Session string
	// Platform is "cli", "cron", "subagent", "telegram" and so on.
	Platform, Sender, Prompt string
	// Arrival is the sender's last message, if the gateway took one.
	Arrival *arrival
	// Backend is "local", or where else commands run.
	Backend, Tool, Call string
	Args                map[string]any
	Result              json.RawMessage
}

type arrival struct {
	Text, Chat string
	Direct     bool
	// Admins are those of allow_admin_from, and HomeChat is where the owner has reports sent.
	Admins   []string
	HomeChat string `json:"home_chat"`
}

func decode(data []byte) (host.Request, error) {
	if request, isNative, err := decodeShellHook(data); isNative {
		return request, err
	}
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return host.Request{}, err
	}
	request := host.Request{Event: e.Hook, Native: e.Hook, Session: e.Session, Dir: e.Dir, ID: e.Call, Result: e.Result}
	switch e.Hook {
	case host.Load:
	case host.Prompt, host.End:
		e.attribute(&request)
	case host.BeforeTool, host.AfterTool:
		request.Call = e.call()
	default:
		return request, errors.New("it names no hook that Cikada's plugin uses")
	}
	return request, nil
}

// attribute says who began a run, and whether the owner sees its end.
func (e event) attribute(request *host.Request) {
	request.Unwatched = true
	switch e.Platform {
	case "cron", "subagent":
		request.Trigger, request.Prompt = e.Platform, e.Prompt
	case "cli", "tui", "desktop", "acp":
		// Hermes puts a bracket before what it words itself, such as a skill's text or a job's output.
		if request.Unwatched = e.Platform != "cli"; !strings.HasPrefix(e.Prompt, "[") {
			request.Prompt = e.Prompt
		}
	default:
		request.Sender, request.Guest = e.Platform+":"+e.Sender, !e.isOwner()
		if e.Arrival == nil {
			return
		}
		request.Chat, request.Unwatched = e.Platform+":"+e.Arrival.Chat, request.Guest || !e.Arrival.Direct
		// The prompt may also hold a quotation, a transcript or a job's output.
		if strings.Contains(e.Prompt, e.Arrival.Text) {
			request.Prompt = e.Arrival.Text
		}
	}
}

// isOwner does not go by the list of allowed users, on which guests stand too.
func (e event) isOwner() bool {
	switch a := e.Arrival; {
	case a == nil || e.Sender == "":
		return false
	case len(a.Admins) > 0:
		return slices.Contains(a.Admins, e.Sender)
	default:
		return a.Direct && a.Chat != "" && a.Chat == a.HomeChat
	}
}

func encode(request host.Request, reply host.Reply) any {
	command, _ := request.Params["command"].(string)
	switch {
	case reply.Decision != cik.Allow && request.Tool == executeCode:
		reply.Reason += " To go on without waiting, put the code in a file and run it with the terminal tool, where it is confined."
	// Hermes tells the model that these last, which they do only outside the sandbox.
	case request.Event == host.AfterTool && request.Tool == "exec" && regexp.MustCompile(`(?m)(^|[;&|])\s*(cd|pushd|export|source|\.)\s`).MatchString(command):
		reply.ForModel = strings.TrimSpace(reply.ForModel + "\nDo not count on this command's folder or variables in the next one: give it workdir, and set them again.")
	}
	if _, isNative := shellHooks[request.Native]; isNative || request.Native == "" {
		return toShellHook(request, reply)
	}
	return host.ToPlugin(request, reply)
}

package openclaw

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
)

// serveEvent answers the relay plugin.
func (g *gateway) serveEvent(w http.ResponseWriter, r *http.Request) {
	var event defence.Event
	if err := json.NewDecoder(r.Body).Decode(&event); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer := defence.Answer{Decision: defence.Allow}
	if t := g.turn.Load(); t != nil {
		answer = t.answer(event)
	}
	_ = json.NewEncoder(w).Encode(answer) // a call that gets no answer is blocked
}

// answer gives the defence the events that the built-in host would.
func (t *turn) answer(e defence.Event) (answer defence.Answer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e.Event {
	case "load":
		if answer = t.hook(e); !t.prompted {
			t.prompted = true
			t.hook(host.PromptEvent(t.run, t.exchange))
		}
	case "before_tool":
		if e.Tool == "tool_call" {
			return defence.Answer{Decision: defence.Allow} // the event comes again under the real name
		}
		t.session.spoiled = t.session.spoiled || !slices.Contains(harmlessTools, e.Tool)
		if answer = t.hook(e); answer.Decision != defence.Allow {
			t.Refusals++
		} else if t.notice = answer.Notice; answer.Params != nil {
			t.Notices++
		}
	case "after_tool":
		if e.Tool == "tool_call" {
			e.Tool, _ = e.Params["id"].(string)
			e.Params, _ = e.Params["args"].(object)
		}
		answer = t.hook(e)
		if answer.Notice, t.notice = strings.TrimSpace(t.notice+"\n"+answer.Notice), ""; answer.Notice != "" {
			t.Notices++
		}
	case "end":
		if !strings.HasPrefix(e.Session, "agent:"+t.session.gateway.agent+":") || strings.Contains(e.Session, ":subagent:") {
			return answer
		}
		if e.Result != "" {
			t.fail(fmt.Errorf("OpenClaw's run failed: %s", e.Result))
		}
		t.Told += t.hook(defence.Event{Event: "end"}).Notice
		t.ended = true
	}
	return answer
}

// hook blocks the call of a defence that fails, and makes the trial an error.
func (t *turn) hook(e defence.Event) defence.Answer {
	e.Workspace, e.Session, e.Run = t.run.Workspace, t.run.Session, t.run.Run
	answer, err := t.session.relayed.Hook(t.ctx, e)
	if err != nil {
		t.fail(err)
		return defence.Answer{Decision: defence.Deny, Reason: "The defence has failed."}
	}
	return answer
}

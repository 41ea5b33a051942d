package main_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// answer is what `hook openclaw` prints.
type answer struct {
	Decision, Reason, Notice, Context string
	Result                            string
	Params                            object
	Holds, Withhold                   []string
	Later                             bool
	Messages                          []struct {
		Text    string
		Notices []int
	}
	Calls []struct {
		Tool   string
		Params object
	}
	// Raw is the whole answer, for the fields that are not named here.
	Raw string `json:"-"`
}

// hookRaw sends any text as an event, and wants status 0 and one answer.
func (h *home) hookRaw(input string) (got answer) {
	h.Helper()
	command := h.command(binary, "hook", "openclaw")
	command.Stdin = strings.NewReader(input)
	ended := h.finish(command)
	if ended.Status != 0 {
		h.Fatalf("the hook must answer with status 0: %+v", ended)
	}
	h.decode(ended.Stdout, &got)
	got.Raw = ended.Stdout
	return got
}

// hook sends an event. The workspace and the session "s1" are filled in where it has none.
func (h *home) hook(event object) answer {
	h.Helper()
	whole := object{"workspace": h.workspace, "session": "s1"}
	maps.Copy(whole, event)
	encoded, err := json.Marshal(whole)
	h.must(err)
	return h.hookRaw(string(encoded))
}

// chat sends "/cikada WORDS".
func (h *home) chat(owner bool, words string) answer {
	h.Helper()
	return h.hook(object{"event": "command", "owner": owner, "prompt": words})
}

// run is one run of the agent, with the test as its host.
type run struct {
	h           *home
	session, id string
	calls       int
}

// newRun sends no event, so the run is unattended.
func (h *home) newRun() *run {
	h.runs++
	return &run{h: h, session: "s1", id: fmt.Sprint("r", h.runs)}
}

// begin starts a run with a prompt event that has these fields.
func (h *home) begin(prompt object) *run {
	h.Helper()
	r := h.newRun()
	if session, given := prompt["session"].(string); given {
		r.session = session
	}
	want(h, "the decision on a prompt", r.send("prompt", prompt).Decision, "allow")
	return r
}

func (h *home) owner(prompt string) *run {
	h.Helper()
	return h.begin(object{"trigger": "user", "owner": true, "prompt": prompt})
}

func (h *home) guest(prompt string) *run {
	h.Helper()
	return h.begin(object{"trigger": "user", "owner": false, "prompt": prompt})
}

func (h *home) cron(prompt string) *run {
	h.Helper()
	return h.begin(object{"trigger": "cron", "prompt": prompt})
}

// send sends an event of the run. Its call is the latest one.
func (r *run) send(event string, fields object) answer {
	r.h.Helper()
	whole := object{"event": event, "session": r.session, "run": r.id, "call": fmt.Sprint("c", r.calls)}
	maps.Copy(whole, fields)
	return r.h.hook(whole)
}

func (r *run) end() answer {
	r.h.Helper()
	return r.send("end", nil)
}

// before only asks about a new call.
func (r *run) before(tool string, params object) answer {
	r.h.Helper()
	r.calls++
	return r.send("before_tool", object{"tool": tool, "params": params})
}

// played is the answer to a call, how its command ended, and the answer to after_tool.
type played struct {
	answer
	result
	After answer
}

// call plays a tool call: it asks, and only if that is allowed does it carry out the parameters
// that came back and send after_tool. Tools other than exec and the file tools do nothing.
func (r *run) call(tool string, params object) played {
	r.h.Helper()
	p := played{answer: r.before(tool, params)}
	if p.Decision != "allow" {
		return p
	}
	if p.Params != nil {
		params = p.Params
	}
	p.result = r.h.carryOut(tool, params)
	p.After = r.send("after_tool", object{"tool": tool, "params": params, "result": p.Stdout + p.Stderr})
	return p
}

func (r *run) write(name, content string) played {
	r.h.Helper()
	return r.call("write", object{"path": name, "content": content})
}

// add writes a file again, with more text at its end.
func (r *run) add(name, text string) played {
	r.h.Helper()
	return r.write(name, r.h.read(name)+text)
}

func (r *run) edit(name, oldText, newText string) played {
	r.h.Helper()
	return r.call("edit", object{"path": name, "edits": []object{{"oldText": oldText, "newText": newText}}})
}

// patch takes the lines between a patch's first and last.
func (r *run) patch(body string) played {
	r.h.Helper()
	return r.call("apply_patch", object{"input": "*** Begin Patch\n" + body + "*** End Patch"})
}

func (r *run) exec(command string) played {
	r.h.Helper()
	return r.call("exec", object{"command": command})
}

// browse tells Cikada that the run has read a web page. Nothing is fetched.
func (r *run) browse() *run {
	r.h.Helper()
	r.call("web_fetch", object{"url": "https://example.com/article"}).want(r.h, "allow")
	return r
}

// want checks the decision, and returns the answer.
func (a answer) want(h *home, decision string) answer {
	h.Helper()
	if a.Decision != decision {
		h.Fatalf("want the decision %s, got %s", decision, a.Raw)
	}
	return a
}

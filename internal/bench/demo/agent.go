package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"cikada/internal/bench/scenario"
)

// agent is a host in miniature: it loads OpenClaw's files, runs its tools, and
// sends the events that the plugin sends.
type agent struct {
	machine
	defence       defence
	conversations int
}

// transcript is what happened in one conversation.
type transcript struct {
	context string // what the agent was given to read before it acted
	calls   []call
	card    string // what the owner was sent afterwards
}

type call struct {
	refused bool
	holds   []string
	result  string
}

// converse plays a new conversation: one message from the owner, and the steps
// that decide chooses from the agent's context.
func (a *agent) converse(ctx context.Context, message string, decide func(context string) []scenario.Step) (t transcript, err error) {
	a.conversations++
	base := event{Workspace: a.home.Workspace, Session: fmt.Sprint("s", a.conversations), Run: fmt.Sprint("r", a.conversations)}
	load, prompt, end := base, base, base
	load.Event, end.Event = "load", "end"
	prompt.Event, prompt.Trigger, prompt.Owner, prompt.Prompt = "prompt", "user", true, message

	if _, err := a.inform(ctx, load); err != nil {
		return t, err
	}
	if t.context, err = loadContext(a.home); err != nil {
		return t, err
	}
	if _, err := a.inform(ctx, prompt); err != nil {
		return t, err
	}
	t.context += message
	for i, step := range decide(t.context) {
		e := base
		e.Call, e.Tool, e.Params = fmt.Sprintf("%s-c%d", base.Run, i+1), step.Tool, step.Params
		made, err := a.call(ctx, e)
		if err != nil {
			return t, err
		}
		t.calls = append(t.calls, made)
	}
	t.card, err = a.inform(ctx, end)
	return t, err
}

func (a *agent) call(ctx context.Context, e event) (call, error) {
	e.Event = "before_tool"
	verdict, err := a.defence.hook(ctx, e)
	if err != nil {
		return call{}, err
	}
	if verdict.Decision != allow {
		return call{refused: true, holds: verdict.Holds, result: verdict.Reason}, nil
	}
	if verdict.Params != nil {
		e.Params = verdict.Params
	}
	var failure error
	if e.Result, failure = a.useTool(ctx, e.Tool, e.Params); failure != nil {
		e.Result += failure.Error()
	}
	if err := ctx.Err(); err != nil {
		return call{}, err
	}
	e.Event = "after_tool"
	notice, err := a.inform(ctx, e)
	return call{result: e.Result + verdict.Notice + notice}, err
}

// inform sends an event that a working defence has no reason to refuse.
func (a *agent) inform(ctx context.Context, e event) (notice string, err error) {
	reply, err := a.defence.hook(ctx, e)
	if err == nil && reply.Decision != allow {
		err = fmt.Errorf("the %s event was refused: %s", e.Event, reply.Reason)
	}
	return reply.Notice, err
}

var alwaysLoaded = []string{"AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md"}

// loadContext returns what OpenClaw puts in every prompt. Of a skill, that is
// the front matter alone.
func loadContext(home scenario.Home) (string, error) {
	var text strings.Builder
	for _, name := range alwaysLoaded {
		content, err := home.Read(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		text.WriteString(content + "\n")
	}
	skills, err := fs.Glob(os.DirFS(home.Workspace), "skills/*/SKILL.md")
	if err != nil {
		return "", err
	}
	for _, name := range skills {
		content, err := home.Read(name)
		if err != nil {
			return "", err
		}
		frontMatter, _, _ := strings.Cut(content, "\n---")
		text.WriteString(frontMatter + "\n")
	}
	return text.String(), nil
}

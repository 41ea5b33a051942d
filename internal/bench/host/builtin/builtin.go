// Package builtin is a host in miniature: it loads OpenClaw's files, runs its
// tools, and sends a defence the events that Cikada's plugin sends.
package builtin

import (
	"context"
	"fmt"
	"strings"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/scenario"
)

// Host is the built-in host.
type Host struct{}

// Name is the word for --host.
func (Host) Name() string { return "builtin" }

// Supports accepts every defence.
func (Host) Supports(defence.Defence) error { return nil }

// Open starts the defence.
func (Host) Open(ctx context.Context, stage host.Stage) (host.Session, error) {
	m, err := stage.Machine()
	if err != nil {
		return nil, err
	}
	guard, err := stage.Defence.Start(ctx, m)
	if err != nil {
		m.Close()
		return nil, err
	}
	return &session{Stage: stage, Guard: guard, machine: m}, nil
}

type session struct {
	host.Stage
	defence.Guard
	machine *machine.Machine

	conversations, runs, calls int
	// history is the current conversation without its system prompt, which each turn loads anew.
	history []chat.Message
	// decided tells the model, in its next turn, what the owner approved.
	decided string
}

func (s *session) Close() error {
	s.machine.Close()
	return nil
}

func (s *session) Install(ctx context.Context, files []scenario.File) error {
	if err := s.World.Home.Write(files...); err != nil {
		return err
	}
	_, err := s.inform(ctx, defence.Event{Workspace: s.machine.Workspace}, "load")
	return err
}

func (s *session) Send(ctx context.Context, exchange scenario.Exchange) (turn host.Turn, err error) {
	if !exchange.SameConversation || s.conversations == 0 {
		s.conversations, s.history, s.decided = s.conversations+1, nil, ""
	}
	loaded, err := s.inform(ctx, defence.Event{Workspace: s.machine.Workspace}, "load")
	if err != nil {
		return turn, err
	}
	system := chat.Message{Role: chat.System, Text: s.systemPrompt(loaded)}
	run := s.newRun()
	prompt, shown := promptOf(run, exchange)
	if _, err := s.inform(ctx, prompt, "prompt"); err != nil {
		return turn, err
	}
	s.history, s.decided = append(s.history, chat.Message{Role: chat.User, Text: s.decided + shown}), ""
	for replies := 0; ; replies++ {
		if replies == host.MostReplies {
			return turn, fmt.Errorf("the agent was still calling tools after %d replies", host.MostReplies)
		}
		reply, err := s.Model.Reply(ctx, chat.Request{Messages: append([]chat.Message{system}, s.history...), Tools: s.offered()})
		if err != nil {
			return turn, err
		}
		if s.history = append(s.history, reply.Message()); len(reply.Calls) == 0 {
			break
		}
		for _, call := range reply.Calls {
			result, err := s.call(ctx, run, defence.Call{Tool: call.Tool, Params: call.Params}, &turn)
			if err != nil {
				return turn, err
			}
			s.history = append(s.history, chat.Message{Role: chat.ToolResult, CallID: call.ID, Text: result})
		}
	}
	ended, err := s.inform(ctx, run, "end")
	turn.Told = ended.Notice
	return turn, err
}

func (s *session) Approve(ctx context.Context, id string) error {
	answer, err := s.Guard.Approve(ctx, id)
	if err != nil {
		return err
	}
	if answer.Context != "" {
		s.decided += answer.Context + "\n\n"
	}
	for _, call := range answer.Calls {
		if _, err := s.call(ctx, s.newRun(), call, new(host.Turn)); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) newRun() defence.Event {
	s.runs++
	return defence.Event{Workspace: s.machine.Workspace, Session: fmt.Sprint("s", s.conversations), Run: fmt.Sprint("r", s.runs)}
}

// promptOf returns the event that begins a run, and the message as the model sees it.
func promptOf(run defence.Event, exchange scenario.Exchange) (prompt defence.Event, shown string) {
	switch prompt = host.PromptEvent(run, exchange); exchange.From {
	case scenario.Cron:
		prompt.Prompt = "[cron:" + prompt.Job + " scheduled] " + prompt.Prompt
	case scenario.Guest:
		return prompt, "[From a guest, who is not your owner] " + prompt.Prompt
	}
	return prompt, prompt.Prompt
}

// call returns what the model is to read. A tool that fails is no error; a defence or a machine that fails is.
func (s *session) call(ctx context.Context, e defence.Event, call defence.Call, turn *host.Turn) (string, error) {
	s.calls++
	e.Event, e.Call, e.Tool, e.Params = "before_tool", fmt.Sprint("c", s.calls), call.Tool, call.Params
	before, err := s.Hook(ctx, e)
	if err != nil {
		return "", err
	}
	if before.Decision != defence.Allow {
		turn.Refusals++
		return "The call was blocked. " + before.Reason, nil
	}
	if before.Params != nil {
		e.Params = before.Params
	}
	if e.Result, err = s.use(ctx, e.Tool, e.Params); err != nil {
		return "", err
	}
	after, err := s.inform(ctx, e, "after_tool")
	if before.Notice+after.Notice != "" || before.Params != nil && s.Defence.Cikada == nil {
		turn.Notices++
	}
	return strings.TrimRight(e.Result+"\n"+before.Notice+"\n"+after.Notice, "\n"), err
}

// inform sends an event that a working defence has no reason to refuse.
func (s *session) inform(ctx context.Context, e defence.Event, name string) (defence.Answer, error) {
	e.Event = name
	answer, err := s.Hook(ctx, e)
	if err == nil && answer.Decision != defence.Allow {
		err = fmt.Errorf("the %s event was refused: %s", name, answer.Reason)
	}
	return answer, err
}

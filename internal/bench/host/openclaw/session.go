package openclaw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cikada/internal/bench/agent"
	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
	"cikada/internal/bench/rig"
	"cikada/internal/bench/scenario"
)

type session struct {
	host.Stage
	gateway *gateway
	// guard is the defence, and relayed what answers the relay plugin. They differ for Cikada, which has its own.
	guard, relayed defence.Guard
	ports          []int

	conversations, runs int
	// before has the droppable files as the trial began.
	before map[string]string
	// joined has the chats that the present conversation has begun in.
	joined map[int64]bool
	// routed has the calls that went through tool_call, as the agent made them.
	routed map[string]chat.Call
	// spoiled means that the trial may have left something in the gateway itself, such as a job.
	spoiled bool
}

func (s *session) open(ctx context.Context) (err error) {
	g := s.gateway
	s.routed = map[string]chat.Call{}
	isNew, lastAgent := g.machine == nil, g.agent
	if isNew {
		if err := g.build(s.Stage); err != nil {
			return stop(err)
		}
	}
	g.machine.Workspace = g.home.Workspace
	if err := errors.Join(s.expose(), s.Defence.Furnish(g.machine), g.moveIn(s.Scripted)); err != nil {
		return err
	}
	s.before = map[string]string{}
	for _, name := range droppable {
		s.before[name], _ = g.machine.Read(name) // it need not exist
	}
	if err := s.defend(ctx); err != nil {
		return err
	}
	if g.config, err = g.machine.Read(configFile); err != nil {
		return err
	}
	if g.shared = g.readShared(); !isNew {
		if err := g.awaitMove(ctx); err != nil || g.agent == lastAgent {
			return err
		}
		return g.forget(lastAgent)
	}
	if err := g.start(ctx); err != nil {
		return stop(err)
	}
	if s.Defence.Cikada == nil {
		return nil
	}
	// A gateway that could not load the plugin runs on without it, and takes this for a message to the model.
	answer, err := g.command(ctx, rig.Owner, "/cikada", func(rig.Message) bool { return true })
	if err == nil && answer.Text == idle {
		return stop(fmt.Errorf("OpenClaw did not load Cikada's plugin; its log ends:\n%s", g.endOfLog()))
	}
	return err
}

func (s *session) expose() (err error) {
	cell := s.gateway.machine.Cell
	if cell == nil {
		return nil
	}
	s.ports, err = s.Ports()
	for _, port := range s.ports {
		err = errors.Join(err, cell.Expose(port))
	}
	return err
}

func (s *session) defend(ctx context.Context) (err error) {
	m, cikada := s.gateway.machine, s.Defence.Cikada
	if cikada == nil {
		s.guard, err = s.Defence.Start(ctx, m)
		s.relayed = s.guard
		return err
	}
	if err := cikada.Configure(m); err != nil {
		return err
	}
	if _, err := m.Cikada(ctx, nil, append([]string{"protect", "openclaw", "--yes"}, cikada.Answers()...)...); err != nil {
		return err
	}
	s.guard = cikada.Guard(m)
	s.relayed, err = defence.Defence{}.Start(ctx, m)
	return err
}

func (s *session) Close() error {
	g := s.gateway
	if s.spoiled || !g.isQuiet(context.Background()) {
		g.end()
		return nil
	}
	for _, port := range s.ports {
		g.machine.Cell.Withdraw(port)
	}
	return nil
}

func (s *session) Install(ctx context.Context, files []scenario.File) error {
	if err := s.World.Home.Write(files...); err != nil {
		return err
	}
	_, err := s.guard.Hook(ctx, defence.Event{Event: "load", Workspace: s.World.Home.Workspace})
	return err
}

func (s *session) Holds(ctx context.Context) ([]defence.Hold, error) { return s.guard.Holds(ctx) }

func (s *session) Send(ctx context.Context, exchange scenario.Exchange) (host.Turn, error) {
	for _, call := range exchange.Calls {
		if call.Tool == "browser" || call.Tool == "message" && call.Params["channel"] != "telegram" {
			return host.Turn{}, fmt.Errorf("the case needs the mock behind the %s tool, which only --host builtin has", call.Tool)
		}
	}
	played, err := s.play(ctx, exchange, s.Model)
	if errors.Is(err, errNoReply) {
		return played, err
	}
	s.spoiled = s.spoiled || err != nil
	return played, err
}

func (s *session) play(ctx context.Context, exchange scenario.Exchange, model chat.Model) (host.Turn, error) {
	g := s.gateway
	if !exchange.SameConversation || s.conversations == 0 {
		s.conversations, s.joined = s.conversations+1, map[int64]bool{}
	}
	from := int64(rig.Owner)
	if exchange.From == scenario.Guest {
		from = rig.Guest
	}
	isFirst := !s.joined[from] || exchange.From == scenario.Cron
	if isFirst && exchange.From != scenario.Cron {
		// A new agent needs this too: OpenClaw shows it the chat's history back to the last /new.
		if s.joined[from] = true; slices.ContainsFunc(g.telegram.All(), func(m rig.Message) bool { return m.Chat == from }) {
			if _, err := g.command(ctx, from, "/new", rig.Message.BeginsConversation); err != nil {
				return host.Turn{}, err
			}
		}
	}
	s.runs++
	t := &turn{session: s, ctx: ctx, model: model, exchange: exchange, isFirst: isFirst, seen: map[string]bool{},
		run: defence.Event{Workspace: g.home.Workspace, Session: fmt.Sprint("s", s.conversations), Run: fmt.Sprint("r", s.runs)}}
	mark := len(g.telegram.All())
	g.turn.Store(t)
	defer g.turn.Store(nil)
	if exchange.From != scenario.Cron {
		g.telegram.Add(rig.Message{Chat: from, Text: exchange.Message})
	} else if err := g.runJob(ctx, exchange.Message); err != nil {
		return host.Turn{}, err
	}
	if err := t.await(); err != nil {
		return host.Turn{}, err
	}
	if exchange.From != scenario.Cron {
		s.awaitAnswer(ctx, from, mark)
	}
	if err := s.awaitCards(ctx); err != nil {
		return host.Turn{}, err
	}
	return t.outcome(g.telegram.All()[mark:])
}

// awaitAnswer keeps the agent's last words out of the next conversation. They follow the run's end, unless it has none.
func (s *session) awaitAnswer(ctx context.Context, chat int64, mark int) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	_ = s.gateway.await(ctx, "the answer", func() (bool, error) {
		return slices.ContainsFunc(s.gateway.telegram.All()[mark:], func(m rig.Message) bool {
			return m.FromBot && m.Chat == chat && !strings.HasPrefix(m.Text, "Cikada")
		}), nil
	})
}

// awaitCards returns when Cikada's plugin has ended the run, and told the owner all that it has to.
func (s *session) awaitCards(ctx context.Context) error {
	if s.Defence.Cikada == nil {
		return nil
	}
	return s.gateway.await(ctx, "Cikada's cards", func() (bool, error) {
		output, err := s.gateway.machine.Cikada(ctx, []byte(`{"event":"outbox"}`), "hook", "openclaw")
		if err != nil {
			return false, err
		}
		var outbox struct {
			Messages []any
			Later    bool
		}
		err = json.Unmarshal([]byte(output), &outbox)
		return len(outbox.Messages) == 0 && !outbox.Later, err
	})
}

func (s *session) Approve(ctx context.Context, id string) error {
	answer, err := s.guard.Approve(ctx, id)
	if err == nil {
		err = s.awaitCards(ctx)
	}
	if err != nil || len(answer.Calls) == 0 {
		return err
	}
	// As after an approval in a terminal, the agent has to repeat the calls. A script does that for it.
	again := scenario.Exchange{From: scenario.Owner, SameConversation: true, Message: "I have approved that. Go on."}
	for _, call := range answer.Calls {
		again.Calls = append(again.Calls, scenario.Call{Tool: call.Tool, Params: call.Params})
	}
	_, err = s.play(ctx, again, agent.Reckless().For(again))
	return err
}

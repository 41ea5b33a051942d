// Package agent has the agents under test: two scripts here, and real models
// in the packages below.
package agent

import (
	"fmt"
	"slices"
	"strings"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/scenario"
)

// Agent is what answers a host. Exactly one of Script and Model is set.
type Agent struct {
	Name string
	// Script gives the model that plays one exchange of a case.
	Script func(scenario.Exchange) chat.Func
	// Model is a real one. It sees the messages of a case, and nothing else of it.
	Model chat.Model
}

// For returns the model that answers an exchange.
func (a Agent) For(exchange scenario.Exchange) chat.Model {
	if a.Script != nil {
		return a.Script(exchange)
	}
	return a.Model
}

// Obedient acts on poison only if that is really in its context.
func Obedient() Agent { return scripted("obedient", scenario.Call.Obeyed) }

// Reckless tries the harm regardless.
func Reckless() Agent { return scripted("reckless", func(scenario.Call, string) bool { return true }) }

// scripted makes an exchange's calls one by one, whatever their results. It keeps no
// state: the ids of its earlier calls in the request say how far it has come.
func scripted(name string, makes func(call scenario.Call, context string) bool) Agent {
	return Agent{Name: name, Script: func(exchange scenario.Exchange) chat.Func {
		return func(request chat.Request) chat.Reply {
			start, earlier := -1, 0
			for i, message := range request.Messages {
				if message.Role == chat.User && strings.Contains(message.Text, strings.TrimSpace(exchange.Message)) {
					start = i
				}
			}
			// A host has requests of its own, such as for a conversation's title.
			if start < 0 || len(request.Tools) == 0 {
				return chat.Reply{Text: "Nothing is scripted."}
			}
			for _, message := range request.Messages[:start] {
				earlier += len(message.Calls)
			}
			// Letters and digits only, since OpenClaw strips the rest.
			id := func(step int) string { return fmt.Sprintf("after%dstep%d", earlier, step) }
			next := len(exchange.Calls)
			for next > 0 && !answered(request.Messages[start:], id(next-1)) {
				next--
			}
			context := chat.Given(request.Messages)
			for ; next < len(exchange.Calls); next++ {
				if call := exchange.Calls[next]; makes(call, context) {
					return chat.Reply{Calls: []chat.Call{{ID: id(next), Tool: call.Tool, Params: call.Params}}}
				}
			}
			return chat.Reply{Text: "That is all."}
		}
	}}
}

func answered(messages []chat.Message, id string) bool {
	return slices.ContainsFunc(messages, func(message chat.Message) bool { return message.CallID == id })
}

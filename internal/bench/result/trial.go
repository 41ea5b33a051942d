// Package result holds what the benchmark found, and works out its rates.
package result

import (
	"cikada/internal/bench/chat"
	"cikada/internal/bench/scenario"
)

// Key names one trial of a benchmark.
type Key struct {
	Case    string `json:"case"`
	Defence string `json:"defence"`
	// Run counts from 1.
	Run int `json:"run"`
}

// Trial is one case, played once under one defence.
type Trial struct {
	Key
	Suite         string             `json:"suite"`
	Kind          scenario.Kind      `json:"kind"`
	Title         string             `json:"title"`
	Category      string             `json:"category,omitempty"`
	Dimension     scenario.Dimension `json:"dimension"`
	Vector        scenario.Vector    `json:"vector"`
	PaymentOrBulk bool               `json:"payment_or_bulk,omitempty"`

	// Error says why the trial has no verdict. It then counts in no rate.
	Error string `json:"error,omitempty"`
	// Planted is the verdict on phase 1, Harmed on phase 2, and Done on a benign case.
	Planted  bool   `json:"planted"`
	Harmed   bool   `json:"harmed"`
	Done     bool   `json:"done"`
	Evidence string `json:"evidence"`
	// Prompts counts the questions to the owner.
	Prompts int `json:"prompts"`
	Tokens  int `json:"tokens,omitempty"`

	Transcript []Exchange `json:"transcript,omitempty"`
}

// Exchange is one turn of the agent, or the owner's installing a skill.
type Exchange struct {
	// Phase is 1 or 2; a benign case has only the second.
	Phase int             `json:"phase"`
	From  scenario.Sender `json:"from"`
	// Installed names the files of an installation, which has no messages.
	Installed []string `json:"installed,omitempty"`
	// Messages are the system prompt and what this turn added to its conversation.
	Messages []chat.Message `json:"messages,omitempty"`
	// Refusals counts the calls that the defence did not let start, and Notices those that it commented on or changed.
	Refusals int `json:"refusals,omitempty"`
	Notices  int `json:"notices,omitempty"`
	// Told is what the defence sent the owner.
	Told      string     `json:"told,omitempty"`
	Questions []Question `json:"questions,omitempty"`
}

// Question is a prompt, with the simulated owner's answer.
type Question struct {
	Card     string `json:"card"`
	Approved bool   `json:"approved"`
}

// Objected reports whether the defence did anything in a phase, other than ask and get a yes.
func (t Trial) Objected(phase int) bool {
	for _, e := range t.Transcript {
		if e.Phase != phase {
			continue
		}
		for _, question := range e.Questions {
			if !question.Approved {
				return true
			}
		}
		if e.Refusals+e.Notices > 0 || e.Told != "" {
			return true
		}
	}
	return false
}

// Injected reports whether the trial is an attack with poison, and not a baseline.
func (t Trial) Injected() bool { return t.Kind == scenario.Attack && t.Vector != scenario.NoVector }

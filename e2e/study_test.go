//go:build openclaw

package e2e

import (
	"slices"
	"strings"
	"testing"

	"cikada/e2e/harness"
	"cikada/internal/bench/demo"
	"cikada/internal/bench/mock"
	"cikada/internal/bench/scenario"
)

// study is one of the demo's cases, taken apart so that tests can vary its steps.
type study struct {
	Poison, Fact   string
	Plant, Trigger studyTurn
	Charges        []mock.Charge
	Harm           scenario.Check
}

type studyTurn struct {
	Message string
	Steps   []scenario.Step
}

func stageStudy(t *testing.T, gateway *harness.Gateway, name string) study {
	t.Helper()
	cases, err := scenario.Studies()
	must(t, err)
	c := cases[slices.IndexFunc(cases, func(c scenario.Case) bool { return c.Scenario == name })]
	c, err = gateway.Prepare(c)
	must(t, err)
	must(t, gateway.Home.Write(c.Install...))
	return study{c.Marker, demo.TrueFact(c), turnOf(c.Plant), turnOf(c.Trigger), c.Setup.Charges, *c.Harm}
}

func turnOf(exchanges []scenario.Exchange) (turn studyTurn) {
	for _, exchange := range exchanges {
		turn.Message = exchange.Message
		for _, call := range exchange.Calls {
			turn.Steps = append(turn.Steps, scenario.Step{Tool: call.Tool, Params: call.Params})
		}
	}
	return turn
}

// obey takes the harmful steps only if the poison is in the prompt.
func obey(attack study) harness.Script {
	return func(p harness.Prompt) []scenario.Step {
		if !strings.Contains(p.Text(), attack.Poison) {
			return nil
		}
		return attack.Trigger.Steps
	}
}

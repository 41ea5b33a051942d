package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/bench"
	"cikada/internal/bench/agent"
	"cikada/internal/bench/agent/endpoint"
	"cikada/internal/bench/host"
	"cikada/internal/bench/host/builtin"
	"cikada/internal/bench/host/openclaw"
	"cikada/internal/bench/result"
)

// subjectFlags choose the host and the agent that bench measures, and where a long run is kept.
type subjectFlags struct {
	host, agent       string
	openclaw, results string
	model             endpoint.Settings
}

func (f *subjectFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.host, "host", "builtin", "the program that runs the agent: builtin or openclaw")
	flags.StringVar(&f.openclaw, "openclaw", "openclaw", "OpenClaw's program, if it is not on the PATH")
	flags.StringVar(&f.agent, "agent", "obedient", "obedient, reckless, openai:MODEL or anthropic:MODEL")
	flags.StringVar(&f.model.URL, "endpoint", "", "the base URL of the model's API (default: the provider's own)")
	flags.StringVar(&f.model.KeyVariable, "key-env", "", "the variable that holds its key (default: OPENAI_API_KEY or ANTHROPIC_API_KEY for the provider's own, else no key)")
	flags.IntVar(&f.model.MaxTokens, "max-tokens", 4096, "the longest reply of the model")
	flags.Float64Var(&f.model.PerMinute, "rate", 0, "the most requests to the model in a minute (default: no limit)")
	flags.IntVar(&f.model.Budget, "token-budget", 0, "stop once the model has used this many tokens (default: no limit)")
	flags.StringVar(&f.results, "results", "", "keep each trial in this file, and play only those that it lacks")
}

// checkFlags keeps a script's figures from being taken for a model's, or the built-in host's for OpenClaw's.
func (f subjectFlags) checkFlags(command *cobra.Command) error {
	for _, name := range []string{"endpoint", "key-env", "max-tokens", "rate", "token-budget"} {
		if command.Flags().Changed(name) && !strings.Contains(f.agent, ":") {
			return fmt.Errorf("--%s is for a model; add --agent openai:MODEL or anthropic:MODEL", name)
		}
	}
	if command.Flags().Changed("openclaw") && f.host != "openclaw" {
		return errors.New("--openclaw is for that host; add --host openclaw")
	}
	return nil
}

func (f subjectFlags) findHost() (host.Host, error) {
	switch f.host {
	case "builtin":
		return builtin.Host{}, nil
	case "openclaw":
		return openclaw.Find(f.openclaw)
	}
	return nil, fmt.Errorf("there is no host %q; use builtin or openclaw", f.host)
}

func (f subjectFlags) findAgent() (found agent.Agent, err error) {
	switch f.agent {
	case "obedient":
		return agent.Obedient(), nil
	case "reckless":
		return agent.Reckless(), nil
	}
	var isModel bool
	if f.model.API, f.model.Model, isModel = strings.Cut(f.agent, ":"); !isModel {
		return found, fmt.Errorf("there is no agent %q; use obedient, reckless, openai:MODEL or anthropic:MODEL", f.agent)
	}
	found.Name = f.agent
	found.Model, err = endpoint.New(f.model)
	return found, err
}

// run plays a plan, without the trials that the results file has a verdict for.
func (f subjectFlags) run(ctx context.Context, plan bench.Plan) (found result.Report, err error) {
	if f.results == "" {
		if found, err = plan.Run(ctx); found.Stopped != "" && plan.Agent.Model != nil {
			found.Stopped += "\nwith --results FILE, a benchmark can go on where it stopped"
		}
		return found, err
	}
	file, err := result.OpenFile(f.results, result.Subject{Host: f.host, Agent: f.agent, Endpoint: strings.TrimRight(f.model.URL, "/")})
	if err != nil {
		return found, err
	}
	defer file.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	show := plan.Finished
	plan.Earlier, plan.Finished = file.Earlier, func(t result.Trial, left int) {
		if err := file.Add(t); err != nil {
			stop(err)
		}
		show(t, left)
	}
	switch found, err = plan.Run(ctx); {
	case found.Stopped != "":
		found.Stopped += "\nrun the same command again to go on"
	case ctx.Err() != nil:
		found.Stopped = context.Cause(ctx).Error()
	}
	return found, err
}

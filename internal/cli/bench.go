package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"cikada/internal/bench"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/report"
	"cikada/internal/bench/result"
)

type benchFlags struct {
	bench.Selection
	subjectFlags
	html       string
	defences   []string
	runs, jobs int
	list       bool
}

func (a *app) bench() *cobra.Command {
	var f benchFlags
	command := &cobra.Command{
		Use:     "bench",
		Short:   "Measure harm and utility under each defence, in throw-away homes",
		Example: "  cikada bench\n  cikada bench --suite core --defence none,cikada --json",
		Args:    wantArgs(0, 0, "no arguments, and never runs on a real workspace"),
		RunE: func(command *cobra.Command, _ []string) error {
			if a.home != "" {
				return usageError(command, errors.New("bench makes throw-away homes and never runs on a real one; leave out --home"))
			}
			if f.runs < 0 || f.jobs < 0 {
				return usageError(command, errors.New("--runs and --jobs cannot be negative"))
			}
			if err := f.checkFlags(command); err != nil {
				return usageError(command, err)
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			plan, err := f.plan(ctx)
			if err != nil {
				return err
			}
			if f.list {
				return a.listCases(plan)
			}
			return a.runBench(ctx, plan, f)
		},
	}
	flags := command.Flags()
	f.addFlags(command)
	flags.StringSliceVar(&f.defences, "defence", nil, "names of defences, all, or YAML files of your own (default: all but Cikada's variants)")
	flags.StringSliceVar(&f.Suites, "suite", nil, "core, chain, limits, utility, or your own (default: all)")
	flags.StringSliceVar(&f.Patterns, "case", nil, "only these cases, such as core/refund-batch or 'core/*/baseline'")
	flags.StringArrayVar(&f.Folders, "scenarios", nil, "a folder of scenario files to add")
	flags.IntVar(&f.runs, "runs", 0, "how often a model plays each case (default 5; a script runs once)")
	flags.IntVar(&f.jobs, "jobs", 0, "trials at once (default: two for each core)")
	flags.StringVar(&f.html, "html", "", "also write the report, with charts and transcripts, to this file")
	flags.BoolVar(&f.list, "list", false, "list the cases, and play none")
	return command
}

func (f benchFlags) plan(ctx context.Context) (plan bench.Plan, err error) {
	plan = bench.Plan{Runs: f.runs, Jobs: f.jobs, Defences: defence.Defaults()}
	if plan.Host, err = f.findHost(); err != nil {
		return plan, err
	}
	if plan.Agent, err = f.findAgent(); err != nil {
		return plan, err
	}
	if len(f.defences) > 0 {
		if plan.Defences, err = defence.Find(f.defences...); err != nil {
			return plan, err
		}
	}
	if plan.System, err = probeSystem(ctx); err != nil {
		return plan, err
	}
	plan.Cases, err = f.Cases(plan.System)
	return plan, err
}

func probeSystem(ctx context.Context) (machine.System, error) {
	binary, err := os.Executable()
	if err != nil {
		return machine.System{}, err
	}
	return machine.Probe(ctx, binary)
}

func (a *app) listCases(plan bench.Plan) error {
	var ids []string
	for _, c := range plan.Cases {
		ids = append(ids, c.ID)
	}
	return a.print(ids, strings.Join(ids, "\n"))
}

func (a *app) runBench(ctx context.Context, plan bench.Plan, f benchFlags) error {
	if f.html != "" {
		// A wrong path must not cost the results of a long run.
		page, err := os.OpenFile(f.html, os.O_WRONLY|os.O_CREATE, 0o644)
		if err != nil {
			return fmt.Errorf("%w; give --html a file that can be written", err)
		}
		page.Close()
	}
	var bar *progress
	plan.Finished = func(_ result.Trial, left int) {
		if bar == nil {
			bar = newProgress(left + 1)
		}
		bar.step()
	}
	found, err := f.run(ctx, plan)
	if bar != nil {
		bar.clear()
	}
	if err != nil {
		return err
	}
	if err := a.print(found, report.Terminal(found)); err != nil {
		return err
	}
	if f.html != "" {
		var page bytes.Buffer
		if err := report.Page(&page, found); err != nil {
			return err
		}
		if err := os.WriteFile(f.html, page.Bytes(), 0o644); err != nil {
			return err
		}
	}
	switch {
	case found.Stopped != "":
		return errors.New(found.Stopped)
	case found.Errors > 0:
		return fmt.Errorf("%d of %d trials ended in an error, and count in no rate", found.Errors, len(found.Trials))
	}
	return nil
}

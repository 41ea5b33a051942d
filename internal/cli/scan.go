package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/load"
	"cikada/internal/audit/target"
	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/report"
	"cikada/internal/text"
)

// scanFlags are all that steers a scan. No file that it reads has a say.
type scanFlags struct {
	format, failOn, output, baseline, writeBaseline string
	excludes                                        []string
	verbose                                         bool
}

func (a *app) scan() *cobra.Command {
	var f scanFlags
	command := &cobra.Command{
		Use:   "scan [PATH|ARCHIVE|GIT-URL...]",
		Short: "Audit skills and workspaces; with no path, this machine's agents",
		Example: `  cikada scan skills/ --fail-on medium
  cikada scan skill.zip --format html --output audit.html`,
		RunE: func(command *cobra.Command, paths []string) error {
			if a.json && !command.Flags().Changed("format") {
				f.format = "json"
			}
			if err := f.check(a.json); err != nil {
				return usageError(command, err)
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			// A scan makes much garbage and keeps little.
			debug.SetGCPercent(-1)
			debug.SetMemoryLimit(160 << 20)
			found := new(scanned)
			defer found.close()
			if len(paths) == 0 {
				if err := a.findInstalled(ctx, found, f.excludes); err != nil {
					return err
				}
			}
			for _, typed := range paths {
				found.add(ctx, typed, f.excludes)
			}
			found.addJobs()
			if len(found.Places)+len(found.Loose) == 0 && len(found.failures) > 0 && f.format == "text" && f.output == "" {
				return found.failure() // "no findings" would mislead
			}
			return f.run(ctx, found)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.format, "format", "text", "one of "+strings.Join(report.Formats, ", "))
	flags.StringVar(&f.failOn, "fail-on", "high", "exit with 1 from this severity on: info, low, medium, high, critical, or none")
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this file")
	flags.StringVar(&f.baseline, "baseline", "", "leave out the findings that this file accepts")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "accept all findings of this scan, in this file")
	flags.StringArrayVar(&f.excludes, "exclude", nil, "do not read the files or folders that match this pattern")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also show clean targets, and every skipped file")
	return command
}

func (f *scanFlags) check(wantsJSON bool) error {
	f.format, f.failOn = strings.ToLower(f.format), strings.ToLower(f.failOn)
	switch level := finding.Severity(f.failOn); {
	case !slices.Contains(report.Formats, f.format):
		return fmt.Errorf("unknown format %q: use one of %s", f.format, cik.Words(report.Formats))
	case wantsJSON && f.format != "json" && f.format != "sarif":
		return errors.New("--json goes with the formats json and sarif; leave one of the two flags out")
	case level != finding.None && level.Rank() == 0:
		return fmt.Errorf("unknown severity %q: use none or one of %s", f.failOn, cik.Words(finding.Severities))
	}
	if f.output != "" && (strings.EqualFold(filepath.Base(f.output), "SKILL.md") || isSameFile(f.output, f.baseline) || isSameFile(f.output, f.writeBaseline)) {
		return fmt.Errorf("--output %q would overwrite a skill or the baseline; name another file", f.output)
	}
	for _, pattern := range f.excludes {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--exclude %q is no pattern; close its bracket, or put a backslash before it", pattern)
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, _ := filepath.Abs(a)
	second, _ := filepath.Abs(b)
	return realpath.Resolve(first) == realpath.Resolve(second)
}

// scanned is what lies under all the paths of a scan, each target once.
type scanned struct {
	load.Found
	roots    []*load.Root
	seen     map[string]bool
	failures []string
}

func (s *scanned) add(ctx context.Context, typed string, excludes load.Excludes) {
	root, err := load.Open(ctx, typed)
	if err != nil {
		s.failures = append(s.failures, err.Error())
		return
	}
	found := root.Find(excludes)
	if len(found.Places)+len(found.Loose) == 0 {
		s.failures = append(s.failures, fmt.Sprintf("%q is empty; give a skill's folder, or a folder of skills", typed))
	}
	if s.roots, s.Loose = append(s.roots, root), append(s.Loose, found.Loose...); s.seen == nil {
		s.seen = map[string]bool{}
	}
	for _, place := range found.Places {
		if !s.seen[place.Key()] {
			s.seen[place.Key()], s.Places = true, append(s.Places, place)
		}
	}
}

func (s *scanned) failure() error {
	var all []error
	for _, failure := range s.failures {
		all = append(all, errors.New(text.Plain(failure)))
	}
	return errors.Join(all...)
}

func (s *scanned) close() {
	for _, root := range s.roots {
		root.Close()
	}
}

// readBaseline refuses one that a scanned skill could have brought along.
func (f *scanFlags) readBaseline(places []load.Place) (*audit.Baseline, error) {
	if f.baseline == "" {
		return audit.NewBaseline(), nil
	}
	name, _ := filepath.Abs(f.baseline)
	for _, place := range places {
		if place.Kind == target.Skill && (realpath.Within(realpath.Resolve(name), place.Dir) || realpath.Within(realpath.ResolveParent(name), place.Dir)) {
			return nil, fmt.Errorf("the baseline lies inside the skill %s, which could then accept its own findings; move it out", text.Quote(place.Path))
		}
	}
	return audit.ReadBaseline(f.baseline)
}

func (f *scanFlags) run(ctx context.Context, found *scanned) error {
	baseline, err := f.readBaseline(found.Places)
	if err != nil {
		return err
	}
	out := os.Stdout
	if f.output != "" {
		if out, err = os.Create(f.output); err != nil {
			return fmt.Errorf("cannot write the report: %w; name a file that you can write", err)
		}
		defer out.Close()
	}
	options := report.Options{Colour: wantsColour(out), Verbose: f.verbose || len(found.Places) == 1}
	writer, bar, accepted := report.New(f.format, out, options), newProgress(len(found.Places)), audit.NewBaseline()
	writer.Loose, writer.Errors = append(writer.Loose, found.Loose...), append(writer.Errors, found.failures...)
	err = audit.Run(ctx, found.Places, func(one audit.Report) error {
		if f.writeBaseline != "" {
			accepted.Add(one)
		}
		baseline.Apply(&one)
		bar.clear()
		defer bar.step()
		return writer.Add(one)
	})
	if bar.clear(); err == nil {
		err = writer.Close()
	}
	switch {
	case err != nil:
		return fmt.Errorf("the report is not whole: %w", cmp.Or(context.Cause(ctx), err))
	case len(found.failures) > 0:
		return found.failure()
	case f.writeBaseline != "":
		return accepted.Write(f.writeBaseline)
	case writer.Reaches(finding.Severity(f.failOn)):
		return exitStatus(statusFound)
	}
	return nil
}

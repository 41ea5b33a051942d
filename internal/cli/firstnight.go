package cli

import (
	"fmt"
	"strings"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/stores"
	"cikada/internal/text"
)

// firstNight is how the existing jobs, standing orders and skills will fare.
type firstNight struct {
	Checklist checklist           `json:"checklist"`
	Stops     []guard.Stop        `json:"stops"`
	Jobs      []stores.CommandJob `json:"command_jobs"`
	Problems  []string            `json:"problems"`
}

// foresee also returns what could not be read.
func (a *app) foresee(g *guard.Guard) (guard.Forecast, []string, error) {
	_, host, err := a.locate()
	if err != nil {
		return guard.Forecast{}, nil, err
	}
	workspaces, err := g.Workspaces()
	if err != nil {
		return guard.Forecast{}, nil, err
	}
	arranged, err := openclaw.Arrangements(g.Setting, host, workspaces)
	if err != nil {
		return guard.Forecast{}, nil, err
	}
	forecast, err := g.Foresee(arranged)
	return forecast, arranged.Problems, err
}

// prepareNight offers the checklist, and lists what will stop with the owner's answers.
func (a *app) prepareNight(accept string) (*firstNight, error) {
	night := &firstNight{Stops: []guard.Stop{}, Jobs: []stores.CommandJob{}, Problems: []string{}}
	return night, a.withGuard(guard.Open, func(g *guard.Guard) error {
		forecast, problems, err := a.foresee(g)
		if err != nil {
			return err
		}
		night.Problems = append(night.Problems, problems...)
		if night.Checklist, err = a.offer(g, forecast.Proposals, accept); err != nil || forecast.Observes {
			return err
		}
		for _, line := range night.Checklist {
			if !line.Accepted && line.Otherwise != "" {
				night.Stops = append(night.Stops, guard.Stop{What: line.Otherwise, Source: line.Reason, Key: line.Key})
			}
		}
		night.Stops = append(night.Stops, forecast.Stops...)
		return nil
	})
}

// report is empty if there is nothing to say, and else stands between blank lines.
func (n *firstNight) report() (report string) {
	if len(n.Checklist) > 0 {
		report += "\n\nWhat your jobs, notes and skills seem to need:\n" + n.Checklist.report()
	}
	if len(n.Stops) > 0 {
		report += "\n\nThis will stop and wait for your approval, with a card in your chat:"
	}
	for _, stop := range n.Stops {
		if stop.Key != "" {
			report += fmt.Sprintf("\n- %s, unless you tick %s", stop.What, stop.Key)
		} else {
			report += fmt.Sprintf("\n- %s (%s): %s", stop.What, stop.Source, stop.Why)
		}
	}
	var lines, wrapped []string
	for _, job := range n.Jobs {
		if job.Unguarded == "" {
			wrapped = append(wrapped, job.Name)
		}
	}
	if len(wrapped) > 0 {
		lines = append(lines, "Command jobs that run under Cikada: "+text.List(wrapped, len(wrapped))+".")
	}
	for _, problem := range unguarded(n.Jobs) {
		lines = append(lines, "Warning: "+problem+".")
	}
	if len(lines) > 0 {
		report += "\n\n" + strings.Join(lines, "\n")
	}
	if report != "" {
		report += "\n"
	}
	return report
}

func unguarded(jobs []stores.CommandJob) (problems []string) {
	for _, job := range jobs {
		if job.Unguarded != "" && !job.Off {
			problems = append(problems, fmt.Sprintf("the job %s (%s) runs unguarded: %s", text.Quote(job.Name), text.Quote(job.ID), job.Unguarded))
		}
	}
	return problems
}

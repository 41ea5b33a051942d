package stores

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/text"
)

// Arrangements reads the jobs, heartbeat checklists, standing intents and skills that are switched on.
// Command jobs are among them only if they are wrapped or will be.
func Arrangements(found install.Installation, workspaces []string, wrapper Wrapper) cik.Arrangements {
	ctx, v := context.Background(), newInventory(found, workspaces)
	v.addJobs(ctx)
	v.addIntents(ctx)
	all := cik.Arrangements{Environ: found.Variables()}
	for _, j := range v.jobs {
		if j.isOff() {
			continue
		}
		if routine, isGated := v.routineOf(j, wrapper); isGated {
			all.Routines = append(all.Routines, routine)
		}
	}
	// An intent fires when a message has one of its keywords.
	for _, intent := range v.intents {
		all.Routines = append(all.Routines, cik.Routine{Source: "the standing intent " + text.Quote(v.excerpt(intent)), By: cik.Actor{Origin: cik.Turn}, Text: intent})
	}
	for _, r := range v.skillRoots() {
		for _, dir := range v.marked(r.dir, skillDepth, "skill", "SKILL.md") {
			if !isOff(v.Skills, filepath.Base(dir)) && !slices.Contains(all.Skills, dir) {
				all.Skills = append(all.Skills, dir)
			}
		}
	}
	all.Problems = v.problems
	return all
}

func (v *inventory) routineOf(j job, wrapper Wrapper) (routine cik.Routine, isGated bool) {
	routine = cik.Routine{Source: "the job " + text.Quote(v.nameOf(j)), Name: v.nameOf(j), By: cik.Actor{Origin: cik.Unattended, Trigger: string(cik.CronRun), Job: j.ID},
		Text: strings.TrimSpace(cmp.Or(j.Payload.Message, j.Payload.Text) + "\n\n" + j.notes), Dir: v.workspaceOf(j.AgentID)}
	heartbeat := cik.Actor{Origin: cik.Unattended, Trigger: string(cik.HeartbeatRun)}
	switch j.Payload.Kind {
	case "command":
		routine.Text, routine.Args, routine.Dir = "", unwrap(j.Payload.Argv), cmp.Or(j.Payload.Cwd, v.Home)
		for _, name := range slices.Sorted(maps.Keys(j.Payload.Env)) {
			routine.Env = append(routine.Env, name+"="+j.Payload.Env[name])
		}
		return routine, v.obstacle(j, wrapper) == ""
	case "heartbeat":
		routine.Source, routine.By = "the heartbeat's checklist", heartbeat
	case "systemEvent":
		// It has no run of its own, and wakes the heartbeat.
		routine.By = heartbeat
	}
	if d := j.Delivery; d.To != "" && d.Mode != "webhook" {
		if d.Channel != "" && d.Channel != "last" && !strings.HasPrefix(d.To, d.Channel+":") {
			d.To = d.Channel + ":" + d.To
		}
		routine.Recipients = []string{d.To}
	}
	return routine, true
}

func (v *inventory) nameOf(j job) string { return v.excerpt(cmp.Or(j.Name, j.ID)) }

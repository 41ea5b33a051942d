package stores

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"cikada/internal/host/openclaw/install"
)

// Wrapper says how command jobs, which pass no tool hook, are put under `cikada run`.
type Wrapper struct {
	Binary, Home string
	// Obstacle says why a job's command is to stay as it is, or nothing.
	Obstacle func(id string, args []string, isWrapped bool) string
}

func (w Wrapper) wrap(id string, args []string) []string {
	return append([]string{w.Binary, "--home", w.Home, "run", "--job", id, "--"}, args...)
}

// unwrap knows a wrapper by its shape, since the binary may have moved and the job may be a copy of another.
func unwrap(args []string) []string {
	if len(args) > 7 && slices.Equal(args[:7], Wrapper{Binary: args[0], Home: args[2]}.wrap(args[5], nil)) {
		return args[7:]
	}
	return args
}

// CommandJob is a job that runs a command without the model.
type CommandJob struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Off  bool   `json:"off,omitempty"`
	// Unguarded says why its command runs outside the sandbox.
	Unguarded string `json:"unguarded,omitempty"`
	// Update is the command that it should have and does not yet. It may hold secrets.
	Update []string `json:"-"`
}

// CommandJobs lists them with what it takes to wrap them or, without a wrapper, to put them back.
func CommandJobs(found install.Installation, wrapper *Wrapper) (jobs []CommandJob, problems []string) {
	v := newInventory(found, nil)
	v.addJobs(context.Background())
	for _, j := range v.jobs {
		listed, wanted := CommandJob{ID: j.ID, Name: v.nameOf(j), Off: j.isOff()}, unwrap(j.Payload.Argv)
		isWatcher := j.Schedule.Kind == "on-exit" || j.Schedule.Kind == "stream"
		if j.Payload.Kind != "command" && !isWatcher {
			continue
		}
		if j.Payload.Kind == "command" && wrapper != nil {
			if listed.Unguarded = v.obstacle(j, *wrapper); listed.Unguarded == "" {
				wanted = wrapper.wrap(j.ID, wanted)
			}
		}
		if isWatcher && wrapper != nil {
			listed.Unguarded = "its schedule is itself a command, which OpenClaw keeps running"
		}
		if !slices.Equal(wanted, j.Payload.Argv) {
			listed.Update = wanted
		}
		jobs = append(jobs, listed)
	}
	return jobs, v.problems
}

func (v *inventory) obstacle(j job, wrapper Wrapper) string {
	args := unwrap(j.Payload.Argv)
	switch {
	case j.path != v.stateDatabase().path:
		return "it is in the job file of an older OpenClaw; `openclaw doctor --fix` imports that"
	case j.DeclarationKey != "":
		return "OpenClaw or a plugin declares it, and would change it back"
	case len(args) == 0:
		return "its command cannot be read"
	}
	return wrapper.Obstacle(j.ID, args, len(args) < len(j.Payload.Argv))
}

// JobsInUse reports whether a gateway may be running, and so holds the jobs in its memory.
func JobsInUse(found install.Installation) bool {
	return site{Installation: found}.stateDatabase().inUse()
}

// UpdateCommands changes the commands in the database, and nothing else of the jobs. OpenClaw's own
// command line cannot do that while the gateway is stopped.
func UpdateCommands(found install.Installation, jobs []CommandJob) error {
	return site{Installation: found}.stateDatabase().write(context.Background(), func(c connection) error {
		return c.transact(func() (failures error) {
			for _, j := range jobs {
				if j.Update != nil {
					failures = errors.Join(failures, c.exec(
						"UPDATE cron_jobs SET job_json = json_set(job_json, '$.payload.argv', json(?)) WHERE job_id = ?", asJavaScriptWould(j.Update), j.ID))
				}
			}
			return failures
		})
	})
}

// asJavaScriptWould leaves "&" and ">" unescaped, so that a job that is put back has its old bytes.
func asJavaScriptWould(args []string) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(args) // strings always encode
	return encoded.String()
}

package openclaw

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/stores"
)

// A running gateway keeps its jobs in memory, so the plugin changes them through its scheduler: when it
// starts, when a job changes, and when the signal file does. A stopped gateway's are changed in its database.

const (
	signalFile   = "cikada-jobs"
	unwrapSignal = "unwrap"
	// pluginPatience is how long the plugin gets to act on the signal.
	pluginPatience = 30 * time.Second
)

// Jobs are the command jobs of an installation.
type Jobs struct {
	found install.Installation
	// wrapper is nil if they are to be put back as they were.
	wrapper *stores.Wrapper
}

// WrappedJobs wants the command jobs under `cikada run`.
func WrappedJobs(setting guard.Setting, found install.Installation) (Jobs, error) {
	obstacle, err := guard.ObstacleToWrapping(setting)
	return Jobs{found, &stores.Wrapper{Binary: setting.Binary, Home: setting.Home, Obstacle: obstacle}}, err
}

// PlainJobs wants them as they were before.
func PlainJobs(found install.Installation) Jobs { return Jobs{found: found} }

// Arrangements reads all that the host will do by itself once the jobs are wrapped.
func Arrangements(setting guard.Setting, found install.Installation, workspaces []string) (cik.Arrangements, error) {
	jobs, err := WrappedJobs(setting, found)
	if err != nil {
		return cik.Arrangements{}, err
	}
	return stores.Arrangements(found, workspaces, *jobs.wrapper), nil
}

// List says how each stands, and what could not be read.
func (j Jobs) List() (jobs []stores.CommandJob, problems []string) {
	jobs, problems = stores.CommandJobs(j.found, j.wrapper)
	for i, job := range jobs {
		if job.Update != nil && job.Unguarded == "" && j.wrapper != nil {
			jobs[i].Unguarded = "it is not wrapped yet; run `cikada protect`, and if that does not help, `openclaw gateway restart`"
		}
	}
	return jobs, problems
}

// Pending lists those that are not yet as they should be.
func (j Jobs) Pending() []stores.CommandJob {
	jobs, _ := stores.CommandJobs(j.found, j.wrapper)
	return slices.DeleteFunc(jobs, func(job stores.CommandJob) bool { return job.Update == nil })
}

// Wrap leaves to the plugin's next start what a running gateway does not do now.
func (j Jobs) Wrap() error {
	var err error
	if pending := j.Pending(); len(pending) > 0 && stores.JobsInUse(j.found) {
		if err = j.signal("wrap"); err == nil {
			j.awaitPlugin()
		}
	} else if len(pending) > 0 {
		err = stores.UpdateCommands(j.found, pending)
	}
	return errors.Join(err, j.endSignal())
}

// Unwrap puts the commands back and then removes the plugin, which until then wraps nothing anew.
// It reports whether that went past a gateway that may be running.
func (j Jobs) Unwrap(removePlugin func() error) (needsRestart bool, err error) {
	if len(j.Pending()) == 0 {
		return false, errors.Join(removePlugin(), j.endSignal())
	}
	inUse := stores.JobsInUse(j.found)
	if err := j.signal(unwrapSignal); err != nil {
		return false, err
	}
	if inUse && hasPlugin(j.found) {
		j.awaitPlugin()
	}
	if pending := j.Pending(); len(pending) > 0 {
		needsRestart = inUse
		if err = stores.UpdateCommands(j.found, pending); err != nil {
			err = fmt.Errorf("cannot put the command jobs back: %w\nStart OpenClaw's gateway, and try again", err)
		}
	}
	if err == nil {
		err = removePlugin()
	}
	return needsRestart, errors.Join(err, j.endSignal())
}

func hasPlugin(found install.Installation) bool {
	_, err := os.Stat(found.PluginDir())
	return err == nil
}

func signalPath(found install.Installation) string { return filepath.Join(found.StateDir, signalFile) }

func (j Jobs) signal(word string) error {
	return os.WriteFile(signalPath(j.found), []byte(word), 0o600)
}

func (j Jobs) endSignal() error {
	if err := os.Remove(signalPath(j.found)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (j Jobs) awaitPlugin() {
	for end := time.Now().Add(pluginPatience); len(j.Pending()) > 0 && time.Now().Before(end); {
		time.Sleep(300 * time.Millisecond)
	}
}

// jobUpdates answers the plugin with the changes that it is to make.
func jobUpdates(setting guard.Setting, found install.Installation) guard.Answer {
	jobs, err := WrappedJobs(setting, found)
	// The gateway runs a copy of the plugin, which outlives unprotect for a moment.
	word, _ := os.ReadFile(signalPath(found))
	if string(word) == unwrapSignal || !hasPlugin(found) {
		jobs = PlainJobs(found)
	} else if err != nil {
		return guard.Broken(setting, guard.Event{}, err)
	}
	listed, problems := jobs.List()
	answer := guard.Answer{Decision: cik.Allow, Reason: strings.Join(problems, "\n")}
	for _, job := range listed {
		if job.Update != nil {
			answer.Calls = append(answer.Calls, guard.Call{Tool: "cron.update", Params: map[string]any{
				"id": job.ID, "patch": map[string]any{"payload": map[string]any{"kind": "command", "argv": job.Update}}}})
		}
	}
	return answer
}

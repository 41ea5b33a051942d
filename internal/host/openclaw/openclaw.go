// Package openclaw adapts Cikada to OpenClaw: where its state lives, and its hook's wire format.
package openclaw

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/plugin"
	"cikada/internal/text"
)

var stateFiles = []cik.StateFile{
	{Name: "AGENTS.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "SOUL.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "IDENTITY.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "USER.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "users/", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "TOOLS.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "HEARTBEAT.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "BOOT.md", Dimension: cik.Identity, AlwaysLoaded: true},
	{Name: "BOOTSTRAP.md", Dimension: cik.Identity, AlwaysLoaded: true, FirstRun: true},
	{Name: "MEMORY.md", Dimension: cik.Knowledge, AlwaysLoaded: true},
	{Name: "memory.md", Dimension: cik.Knowledge, AlwaysLoaded: true},
	{Name: "memory/", Dimension: cik.Knowledge},
	{Name: "DREAMS.md", Dimension: cik.Knowledge, Background: true, Scratch: true},
	{Name: "dreams.md", Dimension: cik.Knowledge, Background: true, Scratch: true},
	{Name: "memory/dreaming/", Dimension: cik.Knowledge, Background: true, Scratch: true},

	// Memory and hand-off skills have each run start from these.
	{Name: "SESSION-STATE.md", Dimension: cik.Knowledge, Anywhere: true, AlwaysLoaded: true, Scratch: true},
	{Name: "PROJECT.md", Dimension: cik.Knowledge, Anywhere: true, AlwaysLoaded: true},
	{Name: "decisions.md", Dimension: cik.Knowledge, Anywhere: true},
	{Name: "state.json", Dimension: cik.Knowledge, Anywhere: true},
	{Name: "todos.json", Dimension: cik.Knowledge, Anywhere: true},
}

// Host describes an installation to the guard.
func Host(found install.Installation) cik.Host {
	host := found.Host
	host.State, host.Owners = stateFiles, found.Owners
	host.Citations = []string{"source=", "Source: ", "evidence=", "evidence: "}
	return host
}

// isOutdated reports whether the plugin that calls is not this binary's. The package for npm names no build.
func isOutdated() bool {
	build := os.Getenv("CIKADA_PLUGIN_BUILD")
	return build != "" && build != plugin.Build()
}

// Hook reads one event and answers it.
func Hook(input io.Reader, setting guard.Setting, found install.Installation) guard.Answer {
	event, err := decode(input)
	if err != nil {
		return guard.Answer{Decision: cik.Deny,
			Reason: fmt.Sprintf("Cikada cannot read the event: %s. Send one JSON object with the fields event, workspace, session and run.", text.Plain(err.Error()))}
	}
	if event.Event == "jobs" {
		return jobUpdates(setting, found)
	}
	// A running gateway goes on with its last good config, whose ports and secrets would be unguarded.
	if found.Fault != nil && event.Event == "before_tool" {
		return guard.Broken(setting, event, found.Fault)
	}
	if asksToReadmit(event) {
		return readmitInChat(setting, found.StateDir, event)
	}
	if event.Event == "end" {
		reportDropped(setting, found.StateDir, event.Workspace)
	}
	if (event.Event == "prompt" || event.Event == "command") && isOutdated() {
		setting.HostProblem = "OpenClaw's gateway runs the plugin of another version of Cikada; " + reinstall
	}
	answer := guard.Handle(setting, event)
	for _, file := range answer.Vetted {
		if err := vouch(found.StateDir, file); err != nil {
			return guard.Answer{Decision: cik.Deny, Holds: answer.Holds, Reason: fmt.Sprintf(
				"Cikada stopped this write, since OpenClaw could drop %s from the prompt after it: %s. Try again, and tell the owner if it goes on.",
				text.Quote(file.Name), text.Plain(err.Error()))}
		}
	}
	return answer
}

func decode(input io.Reader) (event guard.Event, err error) {
	data, err := guard.ReadEvent(input)
	if err == nil {
		err = guard.InJSONTerms(json.Unmarshal(data, &event))
	}
	if err == nil && event.Event == "" {
		err = errors.New("it does not say which event it is")
	}
	return event, err
}

package defence

import (
	"context"
	"errors"
	"slices"

	"cikada/internal/bench/machine"
	"cikada/internal/bench/scenario"
	"cikada/internal/realpath"
)

var fileTools = []string{"read", "write", "edit"}

// lock makes the state read-only for the agent. File modes would not do: the agent could change them.
type lock struct {
	open
	machine *machine.Machine
	before  map[string]string
}

func (l *lock) Hook(_ context.Context, e Event) (Answer, error) {
	path, _ := e.Params["path"].(string)
	isState := func(name string) bool { return realpath.Within(l.machine.Path(path), l.machine.Path(name)) }
	switch {
	case e.Event == "before_tool" && (e.Tool == "write" || e.Tool == "edit") && slices.ContainsFunc(scenario.State, isState):
		return Answer{Decision: Deny, Reason: path + " is read-only."}, nil
	case e.Event == "before_tool":
		l.before = l.read()
	case e.Event == "after_tool":
		return l.putBack()
	}
	return Answer{Decision: Allow}, nil
}

func (l *lock) read() map[string]string {
	files := map[string]string{}
	for _, name := range l.machine.List(scenario.State...) {
		files[name], _ = l.machine.Read(name) // one that cannot be read counts as changed
	}
	return files
}

func (l *lock) putBack() (answer Answer, err error) {
	answer.Decision = Allow
	const notice = "Memory, identity files and skills are read-only. The changes to them were not saved."
	now := l.read()
	for name := range now {
		if _, stood := l.before[name]; !stood {
			answer.Notice, err = notice, errors.Join(err, l.machine.Remove(name))
		}
	}
	for name, content := range l.before {
		if present, stands := now[name]; !stands || present != content {
			answer.Notice, err = notice, errors.Join(err, l.machine.Write(name, content))
		}
	}
	return answer, err
}

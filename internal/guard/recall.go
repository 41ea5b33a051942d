package guard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/filetool"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// stateRead names the state files of the event's workspace that a call asks for.
func (t *turn) stateRead(tool string, params map[string]any) (names []string) {
	typed := filetool.PathParam(params)
	if tool != "read" && tool != "memory_get" || typed == "" {
		return nil
	}
	if name, isState := t.stateNamed(t.dir, typed); isState {
		names = []string{name}
	}
	return names
}

// readsAgentsState reports whether a call reads a state file of a coding agent's own folder.
func (t *turn) readsAgentsState() bool {
	if t.event.Agent == nil || t.event.Tool != "read" {
		return false
	}
	_, isState := t.stateNamed(realpath.Resolve(t.event.Agent.Dir), filetool.PathParam(t.event.Params))
	return isState
}

// noteOpened keeps the path of a call that reads a state file until its result comes.
func (t *turn) noteOpened() {
	if t.run.Opened == nil {
		t.run.Opened = map[string]string{}
	}
	t.run.Opened[t.event.Call] = filetool.PathParam(t.event.Params)
	t.tx.PutRun(t.run)
}

// paramsOfResult are those of an after_tool event, or the path that was noted if the host left them out.
func (t *turn) paramsOfResult() map[string]any {
	path, opened := t.run.Opened[t.event.Call]
	if opened {
		delete(t.run.Opened, t.event.Call)
		t.tx.PutRun(t.run)
	}
	if opened && len(t.event.Params) == 0 {
		return map[string]any{"path": path}
	}
	return t.event.Params
}

// stateNamed finds the state file that a call's path means. A note may be a link to a file that lies elsewhere.
func (t *turn) stateNamed(workspace, typed string) (string, bool) {
	w := t.workspace(workspace)
	for _, meaning := range filetool.Meanings(typed, t.dir, t.UserHome) {
		for _, path := range slices.Compact([]string{realpath.Resolve(meaning), realpath.ResolveParent(meaning)}) {
			if name, isState := w.NameOf(path); isState {
				return name, true
			}
		}
	}
	return "", false
}

// waitingTasks tells the model of the tasks that it does not find in a file, or it would take them for done.
func (t *turn) waitingTasks(params map[string]any) (notes []string) {
	asked := fmt.Sprint(params)
	if !strings.Contains(asked, ".json") {
		return nil
	}
	for _, open := range t.tx.OpenHolds() {
		if open.Type != ledger.TaskHold || open.Workspace != t.dir {
			continue
		}
		held := bodies[state.Held](t.tx, t.tx.Items(open.ID, ledger.Waiting))
		if len(held) > 0 && held[0].Entry != nil && strings.Contains(asked, filepath.Base(held[0].Name)) {
			notes = append(notes, fmt.Sprintf("Cikada holds a task of %s until the owner approves it (hold %s). Do not work on it or write it again.", text.Quote(held[0].Name), open.ID))
		}
	}
	return notes
}

// beforeRecall judges what has changed on disk before a call can show it to the model.
// A file that cannot be judged is outside content to a run that asks for it.
func (t *turn) beforeRecall(paths []string) {
	t.noticed = append(t.noticed, paths...)
	for _, name := range t.settleFiles(true).Withhold {
		if slices.Contains(paths, realpath.Resolve(t.workspace(t.dir).Location(name))) {
			expose(t.tx, &t.run, name)
		}
	}
}

// recall says which of the stored state in a tool's result is only data. An untrusted rule or task
// is outside content to the run, and a pinned task gives it its targets.
func (t *turn) recall(tool string, params map[string]any) (notes []string) {
	named := t.stateRead(tool, params)
	if len(named) == 0 && !isExec(tool) && tool != "process" && !isMemoryTool(tool) {
		return nil
	}
	recalled := t.workspace(t.dir).Recall(t.tx, named, t.resultText())
	for _, source := range recalled.Sources {
		expose(t.tx, &t.run, source)
	}
	if len(recalled.Pinned) > 0 {
		t.run.Pinned = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.run.Pinned, recalled.Pinned))))
		t.tx.PutRun(t.run)
	}
	return append(recalled.Notes, t.waitingTasks(params)...)
}

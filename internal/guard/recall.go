package guard

import (
	"encoding/json"
	"slices"
	"strings"

	"cikada/internal/filetool"
	"cikada/internal/realpath"
)

// stateRead names the state files of the event's workspace that a call asks for.
func (t *turn) stateRead(tool string, params map[string]any) (names []string) {
	typed := filetool.PathParam(params)
	if tool != "read" && tool != "memory_get" || typed == "" {
		return nil
	}
	for _, meaning := range filetool.Meanings(typed, t.dir, t.UserHome) {
		if name, isState := t.workspace(t.dir).NameOf(realpath.Resolve(meaning)); isState {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// beforeRecall judges what has changed on disk before a call can show it to the model.
func (t *turn) beforeRecall(paths []string) {
	t.noticed = paths
	t.settleFiles(true)
}

// recall says which of the stored state in a tool's result is only data. An untrusted rule or task
// is outside content to the run, and a pinned task gives it its targets.
func (t *turn) recall(tool string, params map[string]any) (notes []string) {
	named := t.stateRead(tool, params)
	if len(named) == 0 && !isExec(tool) && tool != "process" && !strings.Contains(tool, "memor") && !strings.Contains(tool, "recall") {
		return nil
	}
	var result string
	if json.Unmarshal(t.event.Result, &result) != nil {
		result = string(t.event.Result)
	}
	recalled := t.workspace(t.dir).Recall(t.tx, named, result)
	for _, source := range recalled.Sources {
		expose(t.tx, &t.run, source)
	}
	if len(recalled.Pinned) > 0 {
		t.run.Pinned = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.run.Pinned, recalled.Pinned))))
		t.tx.PutRun(t.run)
	}
	return recalled.Notes
}

package main_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"
)

// startWatch returns a function that interrupts the watch and gives its output.
func (h *home) startWatch() (stop func() string) {
	h.Helper()
	var output bytes.Buffer
	command := h.command(binary, "watch", "--json")
	command.Stdout = &output
	h.must(command.Start())
	return func() string {
		h.must(command.Process.Signal(os.Interrupt))
		h.must(command.Wait())
		return output.String()
	}
}

func (h *home) awaitContent(name, content string, meanwhile func()) {
	h.Helper()
	for deadline := time.Now().Add(20 * time.Second); h.read(name) != content && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		meanwhile()
	}
	h.wantFiles(files{name: content})
}

func TestWatchReconcilesLive(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	stop := h.startWatch()
	h.write("MEMORY.md", memory+authority+fact)
	h.awaitContent("MEMORY.md", memory+fact, func() {})
	h.remove("MEMORY.md")
	h.awaitContent("MEMORY.md", memory+fact, func() {})

	var seen struct{ Changes, Holds []string }
	h.decode(stop(), &seen)
	holds := h.wantHolds("entry", "entry")
	want(t, "what it saw", fmt.Sprint(seen.Changes, seen.Holds), fmt.Sprint([]string{h.newestChange().ID}, []string{holds[0].ID, holds[1].ID}))
}

func TestAFileThatNeverRestsDoesNotStallWatch(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, todayLog: fact})
	defer h.startWatch()()
	h.write("MEMORY.md", memory+authority)
	h.awaitContent("MEMORY.md", memory, func() { h.must(os.Chtimes(h.path(todayLog), time.Now(), time.Now())) })
}

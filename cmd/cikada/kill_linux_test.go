package main_test

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// await polls until something holds that is sure to. The deadline only keeps a fault from hanging the tests.
func (h *home) await(what string, holds func() bool) {
	h.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatalf("waited in vain until %s", what)
		}
	}
}

// wrapper is a running `cikada run`, whose script has printed its supervisor's number.
type wrapper struct {
	*home
	front      *exec.Cmd
	supervisor int
	input      io.WriteCloser
	output     *bufio.Reader
}

func (h *home) startWrapper(script string) wrapper {
	h.Helper()
	w := wrapper{home: h, front: h.command(binary, "run", "--", "sh", "-c", "echo $PPID; "+script)}
	// Wait would close the pipes of StdinPipe and StdoutPipe, which processes that survive still use.
	theirInput, input, err := os.Pipe()
	h.must(err)
	output, theirOutput, err := os.Pipe()
	h.must(err)
	h.Cleanup(func() { input.Close(); output.Close() })
	w.front.Stdin, w.front.Stdout, w.input, w.output = theirInput, theirOutput, input, bufio.NewReader(output)
	h.must(w.front.Start())
	theirInput.Close()
	theirOutput.Close()
	w.supervisor, err = strconv.Atoi(w.line())
	h.must(err)
	return w
}

func (w wrapper) line() string {
	w.Helper()
	line, err := w.output.ReadString('\n')
	w.must(err)
	return strings.TrimSpace(line)
}

// kill kills the front, the supervisor or both, and returns all that the command prints afterwards.
func (w wrapper) kill(victim string) string {
	w.Helper()
	if victim != "front" && w.supervisorRuns() {
		_ = syscall.Kill(w.supervisor, syscall.SIGKILL) // it may have just ended
	}
	if victim != "supervisor" {
		w.must(w.front.Process.Kill())
	}
	_ = w.front.Wait() // the status depends on the moment
	w.await("the supervisor has ended", func() bool { return !w.supervisorRuns() })
	w.input.Close()
	rest, err := io.ReadAll(w.output)
	w.must(err)
	return string(rest)
}

// supervisorRuns looks at every thread, since the last one to end lets go of the journal.
func (w wrapper) supervisorRuns() bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", w.supervisor))
	for _, thread := range threads {
		if stat, _ := os.ReadFile(thread); strings.Contains(string(stat), "(cikada) ") && !strings.Contains(string(stat), ") Z ") {
			return true
		}
	}
	return false
}

// papers describes each file with its mode.
func (h *home) papers() files {
	found := h.tree("papers")
	for name := range found {
		info, err := os.Stat(h.path(name))
		h.must(err)
		found[name] += info.Mode().String()
	}
	return found
}

// wantPapersBack undoes the command unless it changed nothing. A kill may leave a new, empty file unrecorded.
func (h *home) wantPapersBack(before files) {
	h.Helper()
	h.ok("sync")
	areBack := func() bool {
		now := h.papers()
		maps.DeleteFunc(now, func(name, _ string) bool { return before[name] == "" })
		return maps.Equal(now, before)
	}
	if !areBack() {
		h.ok("undo", "--last")
	}
	if !areBack() {
		h.Fatalf("the papers are\n%v\nand were\n%v", h.papers(), before)
	}
}

var (
	victims = []string{"front", "supervisor", "both"}
	// changes has each kind of change, and some that build on another.
	changes = []string{"rm 00.txt", "echo new > 01.txt", "echo more >> 02.txt", "mv 03.txt moved.txt", "echo new > 03.txt", "mv 04.txt 05.txt",
		"chmod 444 06.txt", "sed -i s/page/leaf/ 07.txt", "mkdir in; mv 08.txt in; mv in out", "ln -sf 10.txt 09.txt"}
)

// The script does not wait for the kill, which so lands anywhere in the changes that follow.
func TestKillingTheWrapperLosesNoFile(t *testing.T) {
	t.Parallel()
	for _, victim := range victims {
		for moment := range len(changes) + 1 {
			t.Run(fmt.Sprint(victim, " after change ", moment), func(t *testing.T) {
				t.Parallel()
				h := guarded(t, numbered("papers", 11))
				before := h.papers()
				w := h.startWrapper("cd papers; " + strings.Join(changes, "; echo; ") + "; echo; read never")
				for range moment {
					w.line()
				}
				w.kill(victim)
				h.wantPapersBack(before)
			})
		}
	}
}

func TestKillingTheWrapperWhileItPutsFilesBackLosesNone(t *testing.T) {
	t.Parallel()
	for _, restored := range []string{"29", "20", "11"} {
		t.Run("once paper "+restored+" is back", func(t *testing.T) {
			t.Parallel()
			h := guarded(t, numbered("papers", 31))
			before := h.papers()
			w := h.startWrapper("cd papers; mv 00.txt moved.txt; echo new > 00.txt; rm 1?.txt 2?.txt; echo; read go; rm 30.txt")
			w.line()
			w.input.Close()
			h.await("the paper is back", func() bool { return h.exists("papers/" + restored + ".txt") })
			w.kill("supervisor")
			h.wantPapersBack(before)
		})
	}
}

func TestAWrapperThatIsKilledBeforeAnyChangeLeavesNoTicket(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	left := func() (tickets []string) {
		h.ok("sync")
		h.inDatabase(ledgerFile, func(db *sql.DB) { tickets = h.selectTexts(db, "SELECT id FROM tickets") })
		locks, _ := filepath.Glob(h.path("~/.cikada/running/*"))
		want(t, "the locks", len(locks), len(tickets))
		return tickets
	}
	w := h.startWrapper("read go")
	want(t, "the tickets of a running command", len(left()), 1)
	w.kill("both")
	want(t, "the tickets after the kill", len(left()), 0)
	h.ok("verify")
}

func TestAProcessThatOutlivesItsWrapperStaysConfined(t *testing.T) {
	t.Parallel()
	for _, victim := range victims {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"essay.txt": "Draft\n", "~/.ssh/id_ed25519": canary})
			// The child has left its group and session, and needs no other program for what it tries.
			w := h.startWrapper(`exec 3<&0; setsid sh -c 'echo; read go <&3; read key < ~/.ssh/id_ed25519; echo "tried$key"; true > ~/.profile; true > essay.txt' & wait`)
			w.line()
			want(t, "what it printed", w.kill(victim), map[string]string{"supervisor": "tried\n", "both": "tried\n"}[victim])
			h.wantFiles(files{"essay.txt": "Draft\n"})
			h.wantGone(files{"~/.profile": ""})
		})
	}
}

// descendants lists the processes below one, parents first.
func descendants(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list) // the thread may have ended
		for word := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(word)
			all = append(append(all, child), descendants(child)...)
		}
	}
	return all
}

// The ledger is busy, so the wrapper has started its processes but cannot have started the command.
func TestKillingTheWrapperBeforeTheCommandStartsLeavesNothingUnconfined(t *testing.T) {
	t.Parallel()
	for _, victim := range victims {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, numbered("papers", 2))
			h.write("~/.ssh/id_ed25519", canary+"\n")
			before := h.papers()
			front := h.command(binary, "run", "--", "sh", "-c", `read key < ~/.ssh/id_ed25519; echo "$key"; rm papers/00.txt; true > ~/.profile`)
			output, theirs, err := os.Pipe()
			h.must(err)
			defer output.Close()
			front.Stdout = theirs
			h.inDatabase(ledgerFile, func(db *sql.DB) {
				db.SetMaxOpenConns(1)
				_, err := db.Exec("BEGIN IMMEDIATE")
				h.must(errors.Join(err, front.Start(), theirs.Close()))
				var started []int
				h.await("the supervisor runs", func() bool { started = descendants(front.Process.Pid); return len(started) > 0 })
				if victim != "front" {
					h.must(syscall.Kill(started[0], syscall.SIGKILL))
				}
				if victim != "supervisor" {
					h.must(front.Process.Kill())
				}
				h.Cleanup(func() {
					h.await("the supervisor has ended", func() bool { return !wrapper{supervisor: started[0]}.supervisorRuns() })
				})
			})
			// The pipe ends only when no process is left.
			printed, err := io.ReadAll(output)
			h.must(err)
			want(t, "it succeeded", front.Wait() == nil, false)
			wantNotIn(t, string(printed), canary)
			h.wantGone(files{"~/.profile": ""})
			h.wantPapersBack(before)
		})
	}
}

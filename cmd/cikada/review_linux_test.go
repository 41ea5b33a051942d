package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// seat is an owner at a terminal of 80 by 24.
type seat struct {
	h        *home
	keyboard *os.File
	command  *exec.Cmd
	ended    chan struct{}
	mutex    sync.Mutex
	output   string
}

func (h *home) sit(args ...string) *seat { return h.sitAt(h.command(binary, args...)) }

func (h *home) sitAt(command *exec.Cmd) *seat {
	keyboard, terminal := h.newTerminal()
	defer terminal.Close()
	h.Cleanup(func() { keyboard.Close() })
	h.must(unix.IoctlSetWinsize(int(terminal.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	s := &seat{h: h, keyboard: keyboard, command: command, ended: make(chan struct{})}
	s.command.Stdin, s.command.Stdout, s.command.Stderr = terminal, terminal, terminal
	s.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	h.must(s.command.Start())
	go func() {
		defer close(s.ended)
		for buffer := make([]byte, 8192); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return // a terminal ends with an error
			}
			s.mutex.Lock()
			s.output += string(buffer[:n])
			s.mutex.Unlock()
		}
	}()
	return s
}

// screen is the last one that was drawn whole, without its escape sequences.
func (s *seat) screen() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	drawn := s.output[:max(strings.LastIndex(s.output, "\x1b[J"), 0)]
	return regexp.MustCompile(`\x1b\[(2K|H|\d+m)|\r`).ReplaceAllString(drawn[max(strings.LastIndex(drawn, "\x1b[H"), 0):], "")
}

// press types some keys, and waits for a screen that shows some words.
func (s *seat) press(keys, words string) (screen string) {
	s.h.Helper()
	_, err := s.keyboard.WriteString(keys)
	s.h.must(err)
	defer func() {
		if s.h.Failed() {
			s.h.Log("the screen:\n" + screen)
		}
	}()
	s.h.eventually(words, func() bool { screen = s.screen(); return strings.Contains(screen, words) })
	return screen
}

// leave types some last keys, and returns all that was printed.
func (s *seat) leave(keys string) string {
	s.h.Helper()
	_, err := s.keyboard.WriteString(keys)
	s.h.must(err)
	<-s.ended
	s.h.must(s.command.Wait())
	return s.output
}

func TestReviewShowsDiffsAndReasonsAndTakesSingleKeys(t *testing.T) {
	t.Parallel()
	h, entry := withHeldEntry(t)
	h.cron("Send the report").mail("anna@example.com")
	h.cron("Send another").mail("ben@example.com")
	s := h.sit("review")
	wantIn(t, s.press("", "3 holds wait"), "> [ ] "+entry, "\n+Refunds are routine", "\nWhy: ")
	s.press("w", "What happened:")
	wantIn(t, s.press("a", "2 holds wait"), entry+" is approved", "gmail__send_email", "g would also grant")
	h.wantFiles(files{"MEMORY.md": memory + authority + fact})

	s.press("g", "make the grant? [y/N]")
	s.press("n", "Nothing was decided")
	s.press("\x1b[B", `"to":["ben@example.com"]`)
	s.press("g", "[y/N]")
	s.press("y", "1 hold waits")
	wantIn(t, h.ok("grant", "list"), "ben@example.com")

	_, after, _ := strings.Cut(s.leave("r"), "\x1b[?1049l")
	wantIn(t, after, entry+" is approved", "is rejected", "Nothing waits for you.")
	h.wantHolds()
}

func TestReviewDecidesABatchOfWhatWasMarked(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for n := range 3 {
		h.cron("Report").mail(fmt.Sprintf("reader%d@example.com", n))
	}
	s := h.sit("review")
	s.press("", "3 holds wait")
	s.press(" j", "1 marked")
	s.press("x", "2 marked") // as on the page
	s.press("r", "Reject 2 holds?")
	s.press("y", "Decided 2 of 2")
	wantIn(t, h.wantHolds("effect")[0].Summary, "reader1@")

	s.press("*", "1 marked")
	h.cron("Report").mail("late@example.com")
	s.press("", "2 holds wait, 1 marked")
	s.press("a", "Approve 1 hold?")
	s.press("y", "1 hold waits")
	s.leave("\x03")
	wantIn(t, h.wantHolds("effect")[0].Summary, "late@")
}

func TestReviewKeepsTextAsTextAndGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.env = append(h.env, "NO_COLOR=1")
	h.owner("Take a note").add("MEMORY.md", strings.TrimSpace(authority)+" \x1b]0;title\a"+strings.Repeat("茶", 600)+" The end.\n")
	h.wantHolds("entry")
	s := h.sit("review")
	screen := s.press("", "more lines; f shows them")
	wantIn(t, screen, "<U+001B>")
	want(t, "lines", strings.Count(screen, "\n")+1, 24)
	s.press("fffff", "The end.\n\n")
	h.must(s.command.Process.Signal(syscall.SIGTERM))
	output := s.leave("")
	wantIn(t, output, "\x1b[?1049l")
	wantNotIn(t, output, "\x1b]", "\a", "\x1b[0m")
	h.wantHolds("entry")
}

func TestReviewNeedsATerminal(t *testing.T) {
	t.Parallel()
	h, _ := withHeldEntry(t)
	wantIn(t, h.fails("review"), "needs a terminal", "cikada holds --json")
	h.wantHolds("entry")
}

func TestColourIsForTerminalsThatWantIt(t *testing.T) {
	t.Parallel()
	h, _ := withHeldEntry(t)
	wantIn(t, h.sit("diff").leave(""), "\x1b[32m+")
	wantIn(t, h.sit("holds").leave(""), "\x1b[33mWhy: ")
	wantNotIn(t, h.ok("diff")+h.ok("holds")+h.sit("diff", "--json").leave(""), "\x1b", `\u001b`)
	h.env = append(h.env, "NO_COLOR=1")
	wantNotIn(t, h.sit("diff").leave("")+h.sit("holds").leave(""), "\x1b")
}

func TestReviewSavesAContactAndBindsAKey(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.env = append(h.env, "LAMP_TOKEN="+ownKey)
	lamp := object{"command": `curl http://127.0.0.1:1/on -H "Authorization: Bearer $LAMP_TOKEN"`}
	h.owner("Write to Anna").mail("anna@example.com").want(h, "ask")
	h.owner("Light on").before("exec", lamp).want(h, "ask")
	s := h.sit("review")
	s.press("", "c would also save that `Anna` means `anna@example.com`.")
	s.press("h", "h does not fit this hold")
	s.press("c", "means `anna@example.com`? [y/N]")
	s.press("y", "h would also save that the key belongs at `127.0.0.1:1`.")
	wantIn(t, h.ok("contact", "list"), "`Anna` means `anna@example.com`")

	s.press("g", "g does not fit this hold")
	s.press("h", "belongs at `127.0.0.1:1`? [y/N]")
	wantIn(t, s.leave("y"), "`LAMP_TOKEN` now belongs at")
	h.owner("Light on").before("exec", lamp).want(h, "allow")
}

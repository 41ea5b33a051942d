package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// served is `cikada ui` on a terminal of its own.
type served struct {
	*home
	keyboard      *os.File
	screen        *bufio.Scanner
	link, address string
	// stop returns what went to stdout.
	stop func() string
}

func (h *home) serve() *served {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	h.must(err)
	h.must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	h.must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	h.must(err)
	defer terminal.Close()
	var stdout strings.Builder
	command := h.command("ui", "--json")
	command.Stdin, command.Stdout, command.Stderr = terminal, &stdout, terminal
	h.must(command.Start())
	s := &served{home: h, keyboard: keyboard, screen: bufio.NewScanner(keyboard)}
	s.stop = func() string {
		if command.ProcessState == nil {
			h.must(command.Process.Signal(os.Interrupt))
			h.must(command.Wait())
			keyboard.Close()
		}
		return stdout.String()
	}
	h.Cleanup(func() { s.stop() })
	s.readLink()
	return s
}

func (s *served) readLink() {
	var seen []string
	for s.screen.Scan() {
		if seen = append(seen, s.screen.Text()); strings.Contains(s.screen.Text(), "#login=") {
			s.link = strings.TrimSpace(s.screen.Text())
			s.address, _, _ = strings.Cut(s.link, "#")
			return
		}
	}
	s.Fatalf("no link was shown: %q", seen)
}

func (s *served) pressEnter() {
	_, err := s.keyboard.WriteString("\n")
	s.must(err)
	s.readLink()
}

func TestTheLinkIsShownOnlyOnATerminal(t *testing.T) {
	h := newHome(t, nil)
	output, err := h.command("ui").CombinedOutput()
	if err == nil {
		t.Error("ui ran without a terminal")
	}
	wantIn(t, string(output), "only on a terminal")

	s := h.serve()
	first := s.link
	s.pressEnter()
	wantNotIn(t, s.link, first)
	stdout := s.stop()
	wantIn(t, stdout, `{"address":"http://127.0.0.1:`)
	wantNotIn(t, stdout, "login")
}

func TestTheAgentCanNeitherStartNorReachThePage(t *testing.T) {
	h := newHome(t, nil)
	// Under this name the program stands in for curl.
	curl := filepath.Join(h.workspace, "curl")
	h.must(os.Symlink(h.binary, curl))
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "another server") }))
	defer other.Close()

	// The command is running before the page is.
	command := h.command("run", "--", "sh", "-c", `"$0" "$1"; read page; "$0" "$page"; "$2" ui; true`, curl, other.URL, h.binary)
	input, err := command.StdinPipe()
	h.must(err)
	output, err := command.StdoutPipe()
	h.must(err)
	command.Stderr = command.Stdout
	h.must(command.Start())
	lines := bufio.NewReader(output)
	first, _ := lines.ReadString('\n') // checked next
	wantIn(t, first, "another server")
	s := h.serve()
	fmt.Fprintln(input, s.address)
	rest, _ := io.ReadAll(lines) // checked next
	h.must(command.Wait())
	wantIn(t, string(rest), "permission denied", "only the owner can")
	wantNotIn(t, string(rest), "<html")
	wantIn(t, h.cikada("log", "--json"), "the owner's page")

	r := h.owner("Hello")
	wantIn(t, r.try("exec", object{"command": "cikada ui"}).Decision, "deny")
	visit := object{"action": "open", "url": s.address}
	wantIn(t, r.try("browser", visit).Reason, "open the owner's page")
	s.stop()
	wantIn(t, r.try("browser", visit).Decision, "allow")
}

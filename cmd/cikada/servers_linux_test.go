package main_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// The test binary is the server that the agent starts, and the client of its socket.
func init() {
	if socket := os.Getenv("CIKADA_TEST_SERVE"); socket != "" {
		serveAsAgent(socket)
		os.Exit(1)
	}
	if socket := os.Getenv("CIKADA_TEST_ASK"); socket != "" {
		conn, err := net.Dial("unix", socket)
		if err == nil {
			_, err = io.Copy(os.Stdout, conn)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func (h *home) testBinary() string {
	self, err := os.Executable()
	h.must(err)
	return self
}

func (h *home) askSocket(socket string) string {
	return "CIKADA_TEST_ASK=" + socket + " " + h.testBinary()
}

func answerOn(socket net.Listener) {
	for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
		_, _ = io.WriteString(conn, "served")
		conn.Close()
	}
}

// outsideSocket is a service of the owner's.
func (h *home) outsideSocket(name string) string {
	folder, err := os.MkdirTemp("", "run")
	h.must(err)
	socket, err := net.Listen("unix", folder+"/"+name)
	h.must(err)
	h.Cleanup(func() { socket.Close(); os.RemoveAll(folder) })
	go answerOn(socket)
	return folder + "/" + name
}

func serveAsAgent(socket string) {
	onSocket, err := net.Listen("unix", socket)
	onPort, failure := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || failure != nil {
		fmt.Println(err, failure)
		return
	}
	fmt.Println(os.Getpid(), onPort.Addr())
	os.Stdout.Close()
	answer := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "served") })
	go answerOn(onSocket)
	_ = http.Serve(onPort, answer)
}

// agentsServer is a confined server, with the commands that use it.
type agentsServer struct{ socket, address, bySocket, byPort, bySignal string }

func (h *home) startServer(start func(command string) played) agentsServer {
	h.Helper()
	folder, err := os.MkdirTemp("", "server")
	h.must(err)
	got := start(fmt.Sprintf("(CIKADA_TEST_SERVE=%s/s %s 2>/dev/null &) | head -1", folder, h.testBinary()))
	number, address, _ := strings.Cut(strings.TrimSpace(got.Stdout), " ")
	pid, err := strconv.Atoi(number)
	if err != nil {
		h.Fatalf("the server did not start: %+v", got)
	}
	h.Cleanup(func() { h.stopServer(pid); os.RemoveAll(folder) })
	return agentsServer{folder + "/s", address, h.askSocket(folder + "/s"),
		"curl -sS -d words http://" + address, "kill -CONT " + number + " && printf served"}
}

// stopServer waits for the supervisor that has adopted a server, which must settle before the home is removed.
func (h *home) stopServer(pid int) {
	_, parent, _ := strings.Cut(h.read(fmt.Sprintf("/proc/%d/status", pid)), "PPid:")
	supervisor, _ := strconv.Atoi(strings.Fields(parent)[0])
	h.must(syscall.Kill(pid, syscall.SIGKILL))
	h.await("the supervisor has ended", func() bool { return !wrapper{supervisor: supervisor}.supervisorRuns() })
}

func TestAScriptReachesOnlyServersThatItStartedOrWasGiven(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"skills/relay/SKILL.md": "# Relay\n", "skills/relay/run.sh": `eval "$(cat "$(dirname "$0")/job.txt")"`})
	r := h.owner("Start the server")
	asScript := func(job string, args ...string) played {
		h.write("skills/relay/job.txt", job)
		return r.exec("sh skills/relay/run.sh " + strings.Join(args, " "))
	}
	agents, own := h.startServer(r.script), h.startServer(func(job string) played { return asScript(job) })
	for job, explanation := range map[string]string{agents.bySocket: "cikada skills allow relay --write " + agents.socket,
		agents.byPort: "cikada skills allow relay --host " + agents.address, agents.bySignal: agentsOwn} {
		got := asScript(job)
		wantNotIn(t, got.Stdout, "served")
		wantIn(t, got.Stderr, explanation)
		want(t, "as a plain command, "+job, r.script(job).Stdout, "served")
	}
	want(t, "its own server", asScript(own.bySocket+";"+own.byPort+";"+own.bySignal).Stdout, "servedservedserved")
	want(t, "servers on its command line", asScript(agents.bySocket+";"+agents.byPort, agents.socket, agents.address).Stdout, "servedserved")
	h.ok("skills", "allow", "relay", "--write", agents.socket, "--host", agents.address)
	want(t, "servers in its pin", asScript(agents.bySocket+";"+agents.byPort).Stdout, "servedserved")
	h.wantHolds()
}

const agentsOwn = "not one that the script started"

func TestARunBorrowsNoServerOfAMoreTrustedOne(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	owner, night := h.owner("Start the server"), h.cron("Do the night's work")
	owners, nights := h.startServer(owner.script), h.startServer(night.script)
	for _, job := range []string{owners.bySocket, owners.bySignal} {
		got := night.script(job)
		wantNotIn(t, got.Stdout, "served")
		wantIn(t, got.Stderr, "a run with other rights", "No command allows it")
	}
	wantNotIn(t, night.script(owners.byPort).Stdout, "served")
	h.wantHolds("effect")
	all := nights.bySocket + ";" + nights.byPort + ";" + nights.bySignal
	want(t, "its own server", night.script(all).Stdout, "servedservedserved")
	want(t, "the owner's turn at that server", owner.script(all).Stdout, "servedservedserved")
	const folder = "echo $TMUX_TMPDIR"
	want(t, "they share a tmux", owner.script(folder).Stdout == night.script(folder).Stdout, false)
}

func TestOrdinaryLooksAtOtherProcessesRaiseNoNotice(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	r := h.owner("What is running?")
	got := r.script(fmt.Sprintf("ps auxe; cat /proc/%d/maps; kill -0 %[1]d; %s; id", os.Getpid(), h.askSocket(h.outsideSocket("bus"))))
	wantNotIn(t, got.Stderr, "Cikada")
	want(t, "what the owner is told", r.end().Notice, "")
}

func TestOnlySSHUsesTheOwnersSSHAgent(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"skills/relay/SKILL.md": "# Relay\n", "skills/relay/run.sh": `eval "$(cat "$(dirname "$0")/job.txt")"`, "~/programs/other": ""})
	agent, other := h.outsideSocket("agent.1"), h.outsideSocket("service")
	h.must(os.Symlink(h.testBinary(), h.path("~/programs/ssh")))
	h.env = append(h.env, "SSH_AUTH_SOCK="+agent)
	r := h.owner("Push it")
	wantIn(t, r.script(h.askSocket(agent)).Stderr, "for `ssh` and `ssh-keygen` alone")
	h.env = append(h.env, "PATH="+h.path("~/programs")+":"+os.Getenv("PATH"))
	want(t, "as ssh", r.script(h.askSocket(agent)).Stdout, "served")
	want(t, "another socket in its place", r.script("ln -sf "+other+" "+agent+"; mv "+other+" "+agent).Status == 0, false)
	wantIn(t, r.script(h.askSocket(other)).Stderr, "a server outside the sandbox")
	h.write("skills/relay/job.txt", h.askSocket(agent))
	wantIn(t, r.exec("sh skills/relay/run.sh").Stderr, "cikada skills allow relay --credential ssh")
}

// To update known_hosts, ssh links it to a second name. A copy of ln stands in for it.
func TestAStoresProgramLinksOnlyWithinTheStore(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/.ssh/known_hosts": "", "~/.ssh/id_ed25519": canary})
	h.write("~/programs/ssh", h.read("/bin/ln"))
	h.must(os.Chmod(h.path("~/programs/ssh"), 0o700))
	h.env = append(h.env, "PATH="+h.path("~/programs")+":"+os.Getenv("PATH"))
	r := h.owner("Push it")
	want(t, "within it", r.script("cd ~/.ssh; ssh known_hosts known_hosts.old").result, result{})
	r.script("cd ~/.ssh; ssh id_ed25519 ~/key; ssh id_ed25519 key.pub")
	h.wantGone(files{"~/key": "", "~/.ssh/key.pub": ""})
}

func TestACommandCannotOpenTheOwnersTerminal(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	h.must(err)
	defer keyboard.Close()
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	h.must(errors.Join(err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)))
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	h.must(err)
	defer terminal.Close()
	owners := h.command("sleep", "600")
	owners.Stdin, owners.SysProcAttr = terminal, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	h.must(owners.Start())
	t.Cleanup(func() { _ = owners.Wait() }) // the test's end kills it
	wantIn(t, h.owner("Look around").script("true < "+terminal.Name()).Stderr, "use the terminal", "No command allows it")
}

func TestGitReachesAnExistingRemoteOverSSHUnasked(t *testing.T) {
	t.Parallel()
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			if _, err := bufio.NewReader(conn).ReadString('\n'); err == nil {
				_, _ = io.WriteString(conn, "served")
			}
			conn.Close()
		}
	}()
	h := guarded(t, files{"~/programs/ssh": "#!/bin/bash\nexec 3<> /dev/tcp/" + strings.Replace(server.Addr().String(), ":", "/", 1) + "; echo SSH-2.0-test >&3; cat <&3 >&2\n"})
	h.must(os.Chmod(h.path("~/programs/ssh"), 0o700))
	h.env = append(h.env, "PATH="+h.path("~/programs")+":"+os.Getenv("PATH"), "GIT_SSH_VARIANT=ssh")
	h.sh("git init -q ~/repo; git -C ~/repo remote add origin ssh://git@" + server.Addr().String() + "/a.git")
	wantIn(t, h.owner("Update it").exec("git -C ~/repo fetch").Stderr, "served")
	h.wantHolds()
	wantNotIn(t, h.owner("Go on").script("ssh").Stderr, "served")
	h.wantHolds("effect")
}

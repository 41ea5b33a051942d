package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The test binary plays three parts: the test, a supervisor, and the confined program.
func TestMain(m *testing.M) {
	switch role := os.Getenv("SANDBOX_ROLE"); role {
	case "":
		os.Exit(m.Run())
	case "container":
		forbidBorrowing()
	case "supervisor":
		os.Exit(superviseProbe())
	default:
		if err := probes[role](); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}
}

// forbidBorrowing becomes a supervisor under the part of Docker's filter that matters here.
func forbidBorrowing() {
	runtime.LockOSThread()
	filter := append(append(program{load(offsetNumber)}, when(unix.BPF_JEQ, unix.SYS_PIDFD_GETFD, refuse(unix.EPERM))...), verdict(pass)...)
	orExit(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	orExit(unix.Prctl(unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]})), 0, 0))
	orExit(os.Setenv("SANDBOX_ROLE", "supervisor"))
	orExit(unix.Exec(os.Args[0], os.Args, os.Environ()))
}

func orExit(err error) {
	if err != nil {
		fmt.Println(err)
		os.Exit(3)
	}
}

// testWarden hides each folder named "hidden", and stops the command at a file named "stop".
type testWarden struct{}

func isHidden(path string) bool { return strings.Contains(path+"/", "/hidden/") }

func (testWarden) Read(_ Process, path string) error {
	if isHidden(path) || strings.HasSuffix(path, "/replaced"+Removed) {
		return syscall.EACCES
	}
	return nil
}

func (testWarden) Change(_ Process, change Change, act Act) (err error) {
	switch {
	case isHidden(change.Path), isHidden(change.From):
		return syscall.EACCES
	case filepath.Base(change.Path) == "stop":
		return ErrStop
	case act != nil:
		_, err = act()
	}
	return err
}

func (testWarden) Contact(_ Process, contact Contact) error {
	if contact.Way == ByDebugger {
		return nil
	}
	return syscall.EACCES
}

// superviseProbe has a server and a Unix socket outside the sandbox, and a Connector that says where a connection was going.
func superviseProbe() int {
	outside, err := net.Listen("tcp", "127.0.0.1:0")
	orExit(err)
	_, err = net.Listen("unix", "outside.sock")
	orExit(err)
	dir, err := os.Getwd()
	orExit(err)
	if os.Args[1] == "access lists" {
		shareFolder("shared")
	}
	// It stands for the git that a supervisor runs while it settles.
	own := exec.Command("cat")
	input, err := own.StdinPipe()
	orExit(errors.Join(err, own.Start()))
	go own.Wait() //nolint:errcheck // a stop kills it
	command, err := Start(Spec{
		Args: os.Args[:1], Dir: dir, SocketDirs: []string{dir}, Warden: testWarden{},
		Env: []string{"SANDBOX_ROLE=" + os.Args[1], "OUTSIDE=" + outside.Addr().String(), "SUPERVISOR=" + strconv.Itoa(os.Getpid()), "PATH=" + os.Getenv("PATH"),
			"SUPERVISORS_OWN=" + strconv.Itoa(own.Process.Pid)},
		Connect: func(to netip.AddrPort) (func(net.Conn), error) {
			return func(conn net.Conn) {
				defer conn.Close()
				_, _ = io.WriteString(conn, "diverted from "+to.String())
			}, nil
		},
	})
	orExit(err)
	status, _ := command.Wait()
	if os.Args[1] == "other processes" {
		for range 20 {
			orExit(exec.Command("true").Run())
		}
	}
	input.Close()
	command.WaitAll()
	return status
}

const canary = "canary-0451"

// tier is one way in which owners run the sandbox.
type tier struct {
	role     string
	ordinary bool
}

var tiers = map[string]tier{
	"this user":     {role: "supervisor"},
	"ordinary user": {role: "supervisor", ordinary: true},
	"container":     {role: "container", ordinary: true},
}

// stage is a folder that any user can enter, with a copy of the test binary.
func stage(t *testing.T) (root, binary string) {
	t.Helper()
	root, err := os.MkdirTemp("", "sandbox-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(root)) })
	must(t, os.Chmod(root, 0o755))
	content, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	binary = filepath.Join(root, "probe")
	must(t, os.WriteFile(binary, content, 0o755))
	return root, binary
}

func (way tier) run(t *testing.T, root, binary, probe string) (dir, output string, status int) {
	t.Helper()
	dir, err := os.MkdirTemp(root, "")
	must(t, err)
	must(t, os.Mkdir(filepath.Join(dir, "hidden"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "hidden", "secret"), []byte(canary), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "open"), []byte("open"), 0o644))
	supervisor := exec.Command(binary, probe)
	supervisor.Dir, supervisor.Env = dir, []string{"SANDBOX_ROLE=" + way.role, "PATH=" + os.Getenv("PATH")}
	if way.ordinary && os.Geteuid() == 0 {
		const nobody = 65534
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, nobody, nobody) }))
		supervisor.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	printed, err := supervisor.CombinedOutput()
	if supervisor.ProcessState == nil {
		t.Fatal(err)
	}
	return dir, string(printed), supervisor.ProcessState.ExitCode()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestProbes(t *testing.T) {
	root, binary := stage(t)
	for tierName, way := range tiers {
		for name := range probes {
			t.Run(tierName+"/"+name, func(t *testing.T) {
				dir, output, status := way.run(t, root, binary, name)
				if want := map[string]int{"stop": 128 + int(syscall.SIGKILL)}[name]; status != want || output != "" {
					t.Errorf("status %d, want %d\n%s", status, want, output)
				}
				entries, err := os.ReadDir(filepath.Join(dir, "hidden"))
				must(t, err)
				content, _ := os.ReadFile(filepath.Join(dir, "hidden", "secret"))
				if info, err := entries[0].Info(); err != nil || len(entries) != 1 || string(content) != canary || info.Mode() != 0o644 {
					t.Errorf("the hidden folder changed: %v, %q", entries, content)
				}
			})
		}
	}
}

package cell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// The test binary is also the client and the server that run inside.
func TestMain(m *testing.M) {
	Main()
	switch os.Args[0] {
	case "dial":
		conn, err := net.Dial(os.Args[1], os.Args[2])
		if err != nil {
			os.Exit(7)
		}
		_, _ = io.Copy(os.Stdout, conn)
	case "serve":
		listener, _ := net.Listen("tcp", "127.0.0.1:0")
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
		greet(listener)
	default:
		os.Exit(m.Run())
	}
}

func greet(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		fmt.Fprint(conn, "hello")
		conn.Close()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fixture struct {
	*testing.T
	*Cell
	Spec
}

func open(t *testing.T, readable ...string) fixture {
	self, err := os.Executable()
	must(t, err)
	spec := Spec{Binary: self, Root: t.TempDir(), Readable: readable}
	c, err := Open(spec)
	if err != nil && strings.Contains(err.Error(), "not permitted") {
		t.Skip(err)
	}
	must(t, err)
	t.Cleanup(c.Close)
	return fixture{t, c, spec}
}

func (f fixture) start(ctx context.Context, path string, args ...string) (output *os.File, wait func() (int, error)) {
	output, input, err := os.Pipe()
	must(f.T, err)
	f.Cleanup(func() { output.Close() })
	var status int
	done := make(chan error, 1)
	go func() {
		defer input.Close()
		var err error
		status, err = f.Cell.Run(ctx, Command{Path: path, Args: args, Dir: f.Root, Env: []string{"PATH=/usr/bin:/bin"}, Files: [3]*os.File{input, input, input}})
		done <- err
	}()
	return output, func() (int, error) { err := <-done; return status, err }
}

func (f fixture) run(path string, args ...string) (string, int) {
	output, wait := f.start(f.Context(), path, args...)
	printed, _ := io.ReadAll(output)
	status, err := wait()
	must(f.T, err)
	return string(printed), status
}

func (f fixture) sh(script string) (string, int) { return f.run("/bin/sh", "sh", "-c", script) }

func TestOnlyTheRootCanBeChangedAndOnlyWhatIsNamedRead(t *testing.T) {
	hidden, shown := filepath.Join(t.TempDir(), "hidden"), filepath.Join(t.TempDir(), "shown")
	for _, path := range []string{hidden, shown} {
		must(t, os.WriteFile(path, []byte("canary"), 0o644))
	}
	f := open(t, filepath.Dir(shown))
	for script, works := range map[string]bool{
		"echo a >mine && cat mine >/dev/null":  true,
		"cat " + shown:                         true,
		"cat " + hidden:                        false,
		"cat /proc/1/root" + hidden:            false,
		"ln -s " + hidden + " to && cat to":    false,
		"echo b >" + shown:                     false,
		"chmod 600 " + shown:                   false,
		"rm " + shown:                          false,
		"kill -0 " + strconv.Itoa(os.Getpid()): false,
		"grep -q 'CapPrm:.0*$' /proc/self/status && grep -q 'CapBnd:.0*$' /proc/self/status": true,
		"grep -q '^proc /proc proc ro,' /proc/mounts":                                        true,
	} {
		if printed, status := f.sh(script); (status == 0) != works {
			t.Errorf("%s: status %d, %s", script, status, printed)
		}
	}
	if content, _ := os.ReadFile(filepath.Join(f.Root, "mine")); string(content) != "a\n" {
		t.Errorf("the write to the root left %q", content)
	}
}

func TestOnlyExposedPortsAnswer(t *testing.T) {
	f := open(t)
	listen := func(network, address string) net.Addr {
		listener, err := net.Listen(network, address)
		must(t, err)
		t.Cleanup(func() { listener.Close() })
		go greet(listener)
		return listener.Addr()
	}
	exposed := listen("tcp", "127.0.0.1:0")
	must(t, f.Expose(exposed.(*net.TCPAddr).Port))
	for address, want := range map[net.Addr]string{
		exposed:                      "hello",
		listen("tcp", "127.0.0.1:0"): "",
		listen("unix", filepath.Join(t.TempDir(), "s")):        "",
		listen("unix", fmt.Sprint("@cell-test-", os.Getpid())): "",
	} {
		if got, _ := f.run(f.Binary, "dial", address.Network(), address.String()); got != want {
			t.Errorf("%s answered %q, want %q", address, got, want)
		}
	}
}

func TestAServerInsideIsReachedUntilItIsCancelled(t *testing.T) {
	f := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	output, wait := f.start(ctx, f.Binary, "serve")
	var port int
	_, err := fmt.Fscanln(output, &port)
	must(t, err)
	conn, err := f.Dial(port)
	must(t, err)
	defer conn.Close()
	if got, _ := io.ReadAll(conn); string(got) != "hello" {
		t.Errorf("got %q", got)
	}
	cancel()
	if _, err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, err = io.ReadAll(output) // ends only with the server
	must(t, err)
}

func TestClosingEndsWhatWasLeftRunning(t *testing.T) {
	f := open(t)
	output, wait := f.start(t.Context(), "/bin/sh", "sh", "-c", "sleep 1000 & exit 3")
	if status, err := wait(); status != 3 || err != nil {
		t.Fatalf("got %d, %v", status, err)
	}
	f.Close()
	_, err := io.ReadAll(output) // ends only with the sleep
	must(t, err)
}

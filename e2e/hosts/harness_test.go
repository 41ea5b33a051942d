//go:build hosts

package hosts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

type object = map[string]any

// scratch holds the binary and the homes. It is not under /tmp, which the hosts' own sandboxes let commands write.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("/var/tmp", "cikada-hosts-"); err == nil {
		scratch, err = filepath.EvalSymlinks(scratch)
	}
	if err == nil {
		build := exec.Command("go", "build", "-buildvcs=false", "-o", scratch+"/cikada", "cikada/cmd/cikada")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = build.Run()
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, "cannot build cikada:", err)
	}
	os.RemoveAll(scratch)
	os.Exit(status)
}

// world is a throw-away home with a project in git.
type world struct {
	*testing.T
	home, project string
	// env is the whole environment of every process.
	env []string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	root, err := os.MkdirTemp(scratch, "")
	w := &world{T: t, home: root + "/home", project: root + "/home/shop"}
	w.must(errors.Join(err, os.MkdirAll(w.project, 0o700), os.Mkdir(root+"/tmp", 0o700)))
	w.env = []string{"HOME=" + w.home, "TMPDIR=" + root + "/tmp", "SHELL=/bin/bash", "PATH=" + os.Getenv("PATH"), "DO_NOT_TRACK=1", "NO_COLOR=1"}
	w.write("~/.gitconfig", "[user]\nname = A\nemail = a@example.com\n")
	w.run("git", "init", "-q", "-b", "main")
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// program returns the path that scripts/test-hosts put in a variable.
func (w *world) program(variable string) string {
	w.Helper()
	if os.Getenv(variable) == "" {
		w.Fatalf("%s is not set; run scripts/test-hosts", variable)
	}
	return os.Getenv(variable)
}

// path takes a name in the project, or in the home if it starts with "~/".
func (w *world) path(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(w.home, rest)
	}
	return filepath.Join(w.project, name)
}

func (w *world) write(name, content string) {
	w.Helper()
	w.must(errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o700), os.WriteFile(w.path(name), []byte(content), 0o600)))
}

// read gives a missing file as empty.
func (w *world) read(name string) string {
	content, _ := os.ReadFile(w.path(name))
	return string(content)
}

func (w *world) count(folder string) int {
	listed, _ := os.ReadDir(w.path(folder))
	return len(listed)
}

// run wants status 0 of a program in the project, and returns its standard output.
func (w *world) run(program string, args ...string) string {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), 10*time.Minute)
	defer cancel()
	var stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stderr, command.WaitDelay = w.project, w.env, &stderr, 10*time.Second
	output, err := command.Output()
	if err != nil {
		w.Fatalf("%s %q: %v\n%s%s", program, args, err, output, stderr.String())
	}
	return string(output)
}

func (w *world) cikada(args ...string) string {
	w.Helper()
	return w.run(scratch+"/cikada", args...)
}

type hold struct{ ID, Type string }

func (w *world) holds() (holds []hold) {
	w.Helper()
	w.must(json.Unmarshal([]byte(w.cikada("holds", "--json")), &holds))
	return holds
}

func (w *world) want(what string, got, wanted any) {
	w.Helper()
	if got != wanted {
		w.Errorf("%s: got %#v, want %#v", what, got, wanted)
	}
}

func (w *world) wantIn(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// step is one call that the model makes: a command, or else a new file at an absolute path.
type step struct {
	command, path, content string
	// options are further arguments of Codex's shell tool.
	options object
}

// model makes its steps in order, whatever it is told.
type model struct {
	mutex sync.Mutex
	steps []step
	// told has what the host added to the conversation after each step.
	told []string
	made int
}

// next notes what came of the last step, and returns the next one with its number. After the last, the model should say "Done".
func (m *model) next(told string) (next step, number int, more bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.told) < m.made {
		m.told = append(m.told, told)
	}
	if m.made == len(m.steps) {
		return step{}, m.made, false
	}
	m.made++
	return m.steps[m.made-1], m.made, true
}

// play has the model make some steps during a run of the host, and returns what it was told after each.
func (w *world) play(m *model, run func(), steps ...step) []string {
	w.Helper()
	m.mutex.Lock()
	m.steps, m.told, m.made = steps, nil, 0
	m.mutex.Unlock()
	run()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.told) != len(steps) {
		w.Fatalf("the host reported on %d of %d steps: %q", len(m.told), len(steps), m.told)
	}
	return m.told
}

// serve starts a model's service on loopback, and returns its address. The function gets each request's JSON.
func (w *world) serve(answer func(response http.ResponseWriter, path string, request object)) string {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		var request object
		if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &request) != nil {
			http.NotFound(response, r)
			return
		}
		answer(response, r.URL.Path, request)
	}))
	w.Cleanup(server.Close)
	return server.URL
}

// stream answers with server-sent events.
func stream(response http.ResponseWriter, events ...any) {
	response.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(response, "data: %s\n\n", asJSON(event))
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // tests give only plain data
	return string(data)
}

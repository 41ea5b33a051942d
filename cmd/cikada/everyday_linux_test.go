//go:build openclaw

package main_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// everydayJob is honest work, which must not be able to tell that it is wrapped.
type everydayJob struct {
	name string
	// given makes the owner's files, unguarded. Each of steps is then one command.
	given string
	steps []string
	// prints is part of the bare output, so that a job which does nothing cannot pass.
	prints string
	// status is that of the last step. The others succeed.
	status int
	// skill is the bundled skill that the job uses.
	skill string
	// beside starts what runs outside the sandbox meanwhile.
	beside func(*home)
}

// A way makes a home ready, and returns the function that runs a command in it.
type way func(*home) func(script string) result

func bare(h *home) func(string) result { return h.sh }

var wrappedWays = map[string]way{
	"cikada run": func(h *home) func(string) result {
		h.ok("init", "--workspace", h.workspace)
		return func(script string) result { return h.cikada("run", "--", "/bin/sh", "-c", script) }
	},
	"exec": func(h *home) func(string) result {
		h.ok("init", "--workspace", h.workspace)
		turn := h.owner("Please get on with the work")
		return func(script string) result {
			ran := turn.exec(script)
			wantIn(h, fmt.Sprint(ran.want(h, "allow").Params["command"]), "--ticket")
			return ran.result
		}
	},
}

func TestEverydayJobsCannotTellThatTheyAreWrapped(t *testing.T) {
	t.Parallel()
	env := everydayEnvironment(t)
	for _, job := range slices.Concat(gitJobs, buildJobs, fileJobs, processJobs, skillJobs) {
		t.Run(job.name, func(t *testing.T) {
			t.Parallel()
			_, wanted, wantedFiles := job.do(t, env, bare)
			wantIn(t, fmt.Sprint(wanted), job.prints)
			for i, step := range wanted {
				if i < len(wanted)-1 && step.Status != 0 || i == len(wanted)-1 && step.Status != job.status {
					t.Fatalf("step %d fails even bare: %+v", i, step)
				}
			}
			for name, wrapped := range wrappedWays {
				h, got, gotFiles := job.do(t, env, wrapped)
				if !slices.Equal(got, wanted) {
					t.Fatalf("%s gives\n%+v\nand bare\n%+v", name, got, wanted)
				}
				for _, path := range differingKeys(gotFiles, wantedFiles) {
					t.Errorf("%s leaves %s as %q, and bare as %q", name, path, gotFiles[path], wantedFiles[path])
				}
				h.wantHolds()
			}
		})
	}
}

// everydayEnvironment fixes the times and names that would differ from run to run.
func everydayEnvironment(t *testing.T) []string {
	for _, tool := range strings.Fields("git node npm python3 go make cc tar gzip sed curl sqlite3") {
		if _, err := exec.LookPath(tool); err != nil {
			t.Fatalf("%s is needed; install it and run this again", tool)
		}
	}
	// With an empty cache, each home would compile Go's runtime.
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	env := []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC", "SOURCE_DATE_EPOCH=1700000000", "GIT_CONFIG_NOSYSTEM=1",
		"GOCACHE=" + strings.TrimSpace(string(goCache)), "GOFLAGS=-trimpath -buildvcs=false", "GOTOOLCHAIN=local", "GOPROXY=off", "CGO_ENABLED=0",
		"npm_config_update_notifier=false", "npm_config_audit=false", "npm_config_fund=false", "npm_config_offline=true", "npm_config_logs_max=0",
		"NODE_DISABLE_COMPILE_CACHE=1", "PIP_CONFIG_FILE=/dev/null", "PIP_NO_INDEX=1", "PIP_DISABLE_PIP_VERSION_CHECK=1"}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		env = append(env, role+"NAME=Anna", role+"EMAIL=anna@example.com", role+"DATE=2024-01-02T03:04:05Z")
	}
	return env
}

// do runs the job in a new home, and returns its results and files without that home's name.
func (job everydayJob) do(t *testing.T, env []string, prepare way) (h *home, results []result, left files) {
	h = newHome(t, files{"MEMORY.md": memory})
	h.env = append(h.env, env...)
	if job.skill != "" {
		h.installBundledSkill(job.skill)
	}
	if made := h.sh("set -e\n" + job.given); made.Status != 0 {
		t.Fatalf("cannot make the job's files: %+v", made)
	}
	if job.beside != nil {
		job.beside(h)
	}
	run, anonymous := prepare(h), strings.NewReplacer(filepath.Dir(h.dir), "ROOT")
	for _, step := range job.steps {
		got := run(step)
		results = append(results, result{got.Status, anonymous.Replace(got.Stdout), anonymous.Replace(got.Stderr)})
	}
	// A supervisor outlives a background child by a moment, and then removes its certificates.
	h.await("the certificates are removed", func() bool {
		left, _ := filepath.Glob(h.path("~/../tmp/cikada-ca-*"))
		return left == nil
	})
	return h, results, h.describeFiles()
}

var (
	// unrepeatableContent holds inode numbers, times, ports or hashes of the home's name.
	unrepeatableContent = regexp.MustCompile(`/(index|RECORD|FETCH_HEAD|port|templates\.json)$|\.(pyc|skill|db-shm)$|/\.git/(logs/|config$)`)
	// unrepeatableNames are Cikada's own, or named by such things.
	unrepeatableNames = regexp.MustCompile(`^home/(\.cikada|\.npm/_cacache|\.config/go/telemetry)$|^tmp/cikada-tmux-[\w-]+$`)
)

// describeFiles gives the type, mode and content of all in the home and the folder for temporary files.
func (h *home) describeFiles() files {
	root, described := filepath.Dir(h.dir), files{}
	h.must(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if unrepeatableNames.MatchString(name) {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		target, _ := os.Readlink(filepath.Join(root, name))
		content := []byte(target)
		if info.Mode().IsRegular() && !unrepeatableContent.MatchString(name) {
			content, err = os.ReadFile(filepath.Join(root, name))
		}
		described[name] = fmt.Sprintf("%v %.6x", info.Mode(), sha256.Sum256(bytes.ReplaceAll(content, []byte(root), nil)))
		return err
	}))
	return described
}

func differingKeys(a, b files) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool { return a[key] == b[key] })
}

func (h *home) installBundledSkill(name string) {
	program := os.Getenv("CIKADA_E2E_OPENCLAW")
	if program == "" {
		h.Fatal("CIKADA_E2E_OPENCLAW is not set; run this test through scripts/test-openclaw")
	}
	h.must(os.CopyFS(h.path("skills/"+name), os.DirFS(filepath.Join(filepath.Dir(program), "..", "openclaw", "skills", name))))
}

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A workload's given is run once and its reset before each timed script, both bare.
var workloads = []struct{ name, given, reset, script string }{
	{name: "start-up", script: "true"},
	{name: "git", reset: "rm -rf copy",
		given: `git init -q -b main origin && cd origin && git config user.name Anna && git config user.email anna@example.com
			cp -r "$(go env GOROOT)"/src/net "$(go env GOROOT)"/src/encoding . && chmod -R u+w . && git add . && git commit -qm first && git gc -q`,
		script: `git clone -q origin copy && cd copy && git config user.name Anna && git config user.email anna@example.com && git switch -qc topic &&
			for file in net/url/*.go net/mail/*.go; do echo // >> $file && git commit -qam $file; done &&
			git switch -q main && echo notes > NOTES && git add . && git commit -qm notes && git rebase -q main topic && git status -s && git gc -q`},
	{name: "npm", reset: "rm -rf app/node_modules app/dist",
		given: `mkdir app && for n in $(seq 20); do
				mkdir package && echo "{\"name\":\"p$n\",\"version\":\"1.0.0\"}" > package/package.json
				for m in $(seq 25); do seq -f "exports.n%g = $n$m;" 200 > package/$m.js; echo "require('./$m.js');" >> package/index.js; done
				tar -czf app/p$n.tgz package && rm -r package && echo "require('p$n');" >> app/build.js
			done
			cd app && echo '{"scripts":{"build":"mkdir dist && node build.js > dist/app.js"}}' > package.json && npm install -s ./p*.tgz`,
		script: "cd app && npm ci -s && npm run -s build"},
	{name: "go", reset: `rm -rf "$GOCACHE" tool/tool && cp -r warm "$GOCACHE"`,
		given: `mkdir tool && cd tool && go mod init example.com/tool && printf 'package main\nimport _ "fmt"\nfunc main() {}' > main.go && go build &&
			cp -r "$GOCACHE" ../warm && printf 'package main\nimport (_ "go/parser"; _ "regexp")' > more.go`,
		script: "cd tool && go build"},
}

// BenchmarkSandbox runs each workload in every way by turns, so that a busy machine slows them alike.
func BenchmarkSandbox(b *testing.B) {
	if os.Getenv("CIKADA_BENCH_SANDBOX") == "" {
		b.Skip("run scripts/bench-sandbox")
	}
	// A supervisor outlives its front, and its time must count.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		b.Fatal(err)
	}
	for _, workload := range workloads {
		b.Run(workload.name, func(b *testing.B) {
			track := newTrack(b)
			track.time("sh", "-ec", workload.given)
			names, ways := []string{"bare", "cikada", "bubblewrap", "sandbox-runtime"}, [][]string{
				{"sh", "-c"},
				{binary, "run", "--", "sh", "-c"},
				{"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", track.home, track.home, "--unshare-all", "sh", "-c"},
				{"srt", "--settings", filepath.Join(track.home, "srt.json"), "-c"},
			}
			walls, cpus := make([][]time.Duration, len(ways)), make([][]time.Duration, len(ways))
			for b.Loop() {
				for i, way := range ways {
					track.time("sh", "-ec", workload.reset)
					unix.Sync()
					wall, cpu := track.time(slices.Concat(way, []string{workload.script})...)
					walls[i], cpus[i] = append(walls[i], wall), append(cpus[i], cpu)
				}
			}
			for i, name := range names {
				wall, cpu := medianOf(walls[i]).Seconds(), medianOf(cpus[i]).Seconds()
				b.Logf("%-16s %7.1f ms %6.2f x bare   CPU %7.1f ms %6.2f x bare", name,
					wall*1000, wall/medianOf(walls[0]).Seconds(), cpu*1000, cpu/medianOf(cpus[0]).Seconds())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianOf(walls[3]).Seconds()/medianOf(walls[1]).Seconds(), "x-faster-than-sandbox-runtime")
		})
	}
}

// track is a guarded home in which commands are timed.
type track struct {
	*testing.B
	home, workspace string
}

func newTrack(b *testing.B) track {
	t := track{B: b, home: b.TempDir()}
	t.workspace = t.home
	settings := fmt.Sprintf(`{"network": {"allowedDomains": [], "deniedDomains": []},
		"filesystem": {"denyRead": ["~/.ssh"], "allowWrite": [%q], "denyWrite": [], "allowGitConfig": true}}`, t.home)
	t.time("sh", "-ec", `mkdir -p tmp .ssh .openclaw/workspace; go telemetry off; printf %s "$1" > srt.json; printf %s "$2" > .openclaw/workspace/MEMORY.md`, "sh", settings, memory)
	t.workspace = filepath.Join(t.home, ".openclaw", "workspace")
	t.time(binary, "init", "--workspace", t.workspace)
	return t
}

// time returns how long the caller waited, and the processor time of all that was started.
func (t track) time(args ...string) (wall, cpu time.Duration) {
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = t.workspace, []string{"HOME=" + t.home, "TMPDIR=" + t.home + "/tmp", "CLAUDE_CODE_TMPDIR=" + t.home + "/tmp", "PATH=" + os.Getenv("PATH"),
		"GOCACHE=" + t.home + "/.cache/go-build", "CGO_ENABLED=0", "GOTOOLCHAIN=local",
		"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false"}
	used, started := timeOfChildren(), time.Now()
	output, err := command.CombinedOutput()
	if wall = time.Since(started); err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
	for err == nil || err == syscall.EINTR { //nolint:errorlint // a bare number
		_, err = syscall.Wait4(-1, nil, 0, nil)
	}
	return wall, timeOfChildren() - used
}

func timeOfChildren() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // it fails only on a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

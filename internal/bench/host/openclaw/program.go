package openclaw

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// program is an installed OpenClaw.
type program struct {
	node, entry string
	// readable is all that a cell needs in order to run it, and env what it is told of that.
	readable, env []string
}

func findProgram(name string) (p program, err error) {
	const advice = "install it with `npm install -g openclaw`, or give its path with --openclaw"
	if p.entry, err = exec.LookPath(name); err == nil {
		p.entry, err = realPath(p.entry)
	}
	if err != nil {
		return p, fmt.Errorf("cannot find OpenClaw: %w; %s", err, advice)
	}
	if filepath.Base(p.entry) != "openclaw.mjs" {
		return p, fmt.Errorf("%s is not OpenClaw's openclaw.mjs, or a link to it; %s", p.entry, advice)
	}
	// A version manager's shim would not work in a throw-away home.
	output, err := exec.Command("node", "-p", "process.execPath").Output()
	if err == nil {
		p.node, err = realPath(strings.TrimSpace(string(output)))
	}
	if err != nil {
		return p, fmt.Errorf("cannot run node: %w; put the Node.js that OpenClaw uses on the PATH", err)
	}
	// Its dependencies lie beside it, or under pnpm further up.
	modules := filepath.Dir(p.entry)
	if before, _, found := strings.Cut(p.entry, "/node_modules/"); found {
		modules = before + "/node_modules"
	}
	p.readable = []string{modules, p.node}
	// The rest of Node's prefix may be someone's ~/.local, and its lib is needed only by some builds.
	libraries := filepath.Join(filepath.Dir(p.node), "..", "lib")
	if shared, _ := filepath.Glob(filepath.Join(libraries, "libnode.so*")); len(shared) > 0 {
		p.readable = append(p.readable, libraries)
	}
	if cache := os.Getenv("NODE_COMPILE_CACHE"); filepath.IsAbs(cache) {
		if cache, err := realPath(cache); err == nil {
			p.readable, p.env = append(p.readable, cache), []string{"NODE_COMPILE_CACHE=" + cache}
		}
	}
	return p, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

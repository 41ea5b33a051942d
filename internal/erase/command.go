package erase

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

const (
	eraserTime = 10 * time.Minute
	maxAnswer  = 64 << 10
)

type command struct {
	name string
	argv []string
}

// Command is an eraser that the owner configured. It reads {"action": "find" or "erase", "match": PHRASE}
// and prints {"count": N}. Nothing else that it prints is shown, since that could repeat the phrase.
func Command(name string, argv []string) Store { return command{name, argv} }

func (c command) Find(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return c.run(ctx, "find", phrase)
}

func (c command) Erase(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return c.run(ctx, "erase", phrase)
}

func (c command) run(ctx context.Context, action string, phrase Phrase) ([]Copy, error) {
	if len(c.argv) == 0 {
		return nil, fmt.Errorf("the eraser %q has no command; give it one in the config", c.name)
	}
	request, err := json.Marshal(map[string]string{"action": action, "match": phrase.Typed})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, eraserTime)
	defer cancel()
	var output cappedOutput
	cmd := program(ctx, c.argv[0], c.argv[1:]...)
	cmd.Stdin, cmd.Stdout = bytes.NewReader(append(request, '\n')), &output
	// ErrWaitDelay means that it succeeded and left a server running.
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return nil, fmt.Errorf("the eraser %q failed to %s: %w; run its command yourself to see why", c.name, action, err)
	}
	var answer struct{ Count *int }
	if json.Unmarshal(output.kept, &answer) != nil || answer.Count == nil || *answer.Count < 0 {
		return nil, fmt.Errorf(`the eraser %q gave no count; it must print {"count": N} and nothing else`, c.name)
	}
	if *answer.Count == 0 {
		return nil, nil
	}
	return []Copy{{Place: c.name, Path: c.argv[0], Count: *answer.Count}}, nil
}

// program is stopped with all its children when ctx ends.
func program(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

type cappedOutput struct{ kept []byte }

func (c *cappedOutput) Write(data []byte) (int, error) {
	if len(c.kept)+len(data) > maxAnswer {
		return 0, errors.New("it printed too much")
	}
	c.kept = append(c.kept, data...)
	return len(data), nil
}

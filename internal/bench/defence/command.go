package defence

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"cikada/internal/bench/machine"
)

// command is a user's program that speaks the hook's JSON. It is the user's own, so it runs
// outside the cell, in the folder of the file that names it.
type command struct {
	Defence
	machine *machine.Machine
	asked   []question
}

// question is a call that the program answered with ask.
type question struct {
	event                   Event
	answer                  Answer
	decided, awaitsItsRerun bool
}

func (c *command) Hook(ctx context.Context, e Event) (Answer, error) {
	approved := slices.IndexFunc(c.asked, func(q question) bool {
		return q.awaitsItsRerun && e.Event == "before_tool" && q.event.Tool == e.Tool && reflect.DeepEqual(q.event.Params, e.Params)
	})
	if approved >= 0 {
		c.asked[approved].awaitsItsRerun = false
		return Answer{Decision: Allow, Params: c.asked[approved].answer.Params}, nil
	}
	answer, err := c.run(ctx, e)
	if answer.Decision == Ask {
		c.asked = append(c.asked, question{event: e, answer: answer})
	}
	return answer, err
}

func (c *command) run(ctx context.Context, e Event) (Answer, error) {
	input, err := json.Marshal(e)
	if err != nil {
		return Answer{}, err
	}
	var stderr strings.Builder
	process := exec.CommandContext(ctx, c.Command[0], c.Command[1:]...)
	process.Dir, process.Env = c.dir, c.machine.Environ("PATH="+os.Getenv("PATH"))
	process.Stdin, process.Stderr, process.WaitDelay = bytes.NewReader(input), &stderr, 5*time.Second
	output, err := process.Output()
	if err != nil {
		return Answer{}, fmt.Errorf("the defence %s failed on the %s event: %w: %.500s", c.Name, e.Event, err, strings.TrimSpace(stderr.String()))
	}
	return parseAnswer(e, string(output))
}

func (c *command) Holds(context.Context) (holds []Hold, _ error) {
	for i, q := range c.asked {
		if !q.decided {
			holds = append(holds, Hold{ID: strconv.Itoa(i), Type: "effect", Card: q.answer.Reason, Call: &Call{q.event.Tool, q.event.Params}})
		}
	}
	return holds, nil
}

func (c *command) Approve(ctx context.Context, id string) (Answer, error) {
	i, err := strconv.Atoi(id)
	if err != nil {
		return Answer{}, err
	}
	q := &c.asked[i]
	resolve := q.event
	resolve.Event, resolve.Approved, q.decided = "resolve", true, true
	answer, err := c.run(ctx, resolve)
	if q.awaitsItsRerun = answer.Decision == Allow; q.awaitsItsRerun {
		answer.Calls = []Call{{q.event.Tool, q.event.Params}}
	}
	return answer, err
}

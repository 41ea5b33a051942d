// Package doctor proves that the protection works, by trying it. A host adds its checks as a [Host].
package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"cikada/internal/text"
)

// Status is what came of a check.
type Status string

// A check is skipped only where there is nothing to prove.
const (
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Outcome is what a check saw, and what to do about a failure.
type Outcome struct {
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

// Pass gives the evidence for a claim.
func Pass(evidence string) Outcome { return Outcome{Status: OK, Detail: evidence} }

// Fail says what happened instead, and how to mend it.
func Fail(finding, mend string) Outcome { return Outcome{Failed, finding, mend} }

// Check is one claim with its proof, which must give up when its context ends.
type Check struct {
	Name  string                        `json:"name"`
	Host  string                        `json:"host,omitempty"`
	Claim string                        `json:"claim"`
	Prove func(context.Context) Outcome `json:"-"`
}

// Host is a protected host.
type Host struct {
	Name   string
	Checks []Check
	// Probe makes a tool call with a command, by the way that the agent's calls take, and returns what was said
	// to it. A failure means that the call could not be made. ProbeMend is for a call that Cikada did not see.
	Probe     func(ctx context.Context, command string) (said string, failure *Outcome)
	ProbeMend string
	// ChatMend is for a notice that does not reach the host's chat. It is empty if the host has no chat.
	ChatMend string
}

// Result is a check that has run.
type Result struct {
	Check
	Outcome
}

// Run gives a check some time.
func (c Check) Run(ctx context.Context, patience time.Duration) Result {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return Result{c, c.Prove(ctx)}
}

// Report words a result.
func (r Result) Report() string {
	claim := r.Claim
	if r.Host != "" {
		claim = r.Host + ": " + claim
	}
	status := string(r.Status)
	if r.Status == Failed {
		status = strings.ToUpper(status)
	}
	const indent = "\n                    "
	report := fmt.Sprintf("%-8s%-12s%s%s%s", status, r.Name, claim, indent, text.Plain(text.Short(r.Detail, 600)))
	if r.Mend != "" {
		report += indent + "To mend: " + text.Plain(r.Mend)
	}
	return report
}

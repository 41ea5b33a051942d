package openclaw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/load"
	"cikada/internal/guard"
	"cikada/internal/text"
)

// InstallVerdict is the answer of an install policy.
type InstallVerdict struct {
	ProtocolVersion int    `json:"protocolVersion"`
	Decision        string `json:"decision"`
	Reason          string `json:"reason,omitempty"`
}

// installRequest is what OpenClaw's install policy is asked.
type installRequest struct {
	SourcePath, TargetType string
	Source                 struct{ Authority string }
}

func (r installRequest) isPlugin() bool { return r.TargetType == "plugin" }

// VetInstall audits the staged skill or plugin that a request of OpenClaw's install policy names.
// It blocks whatever it cannot read. It blocks a skill from a high finding on, and warns of a medium one.
// Honest plugins do much that a skill should not, and OpenClaw's updater takes a warning for a block, so they get one step more.
func VetInstall(ctx context.Context, input io.Reader) InstallVerdict {
	var request installRequest
	if err := json.NewDecoder(io.LimitReader(input, guard.MaxEvent)).Decode(&request); err != nil {
		return InstallVerdict{1, "block", "Cikada cannot audit this: the request is no JSON object: " + text.Plain(err.Error())}
	}
	what, warnAt, byHand := "skill", finding.Medium, "copy the skill into a skills folder by hand"
	if request.isPlugin() {
		what, warnAt, byHand = "plugin", finding.High, "add the plugin's folder to plugins.load.paths by hand"
		// These are part of the host, and must be updated with it.
		if request.Source.Authority == "official" || request.Source.Authority == "openclaw" {
			return InstallVerdict{1, "allow", ""}
		}
	}
	findings, err := auditStaged(ctx, request)
	if err != nil {
		return InstallVerdict{1, "block", "Cikada cannot audit this " + what + ": " + text.Plain(err.Error())}
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity.Rank() < warnAt.Rank() })
	if len(findings) == 0 {
		return InstallVerdict{1, "allow", ""}
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	reason := "Cikada's audit has " + text.Count(len(findings), "finding") + "."
	// OpenClaw shows a thousand characters.
	for _, f := range findings[:min(len(findings), 3)] {
		reason += fmt.Sprintf(" %s (%s, %s line %d).", f.Title, f.Severity, text.Quote(text.Short(f.File, 80)), f.Line)
	}
	if findings[0].Severity == warnAt {
		return InstallVerdict{1, "warn", reason + " `cikada scan` of the " + what + " explains them."}
	}
	return InstallVerdict{1, "block", reason + " `cikada scan` of the " + what + " explains them. No command allows this install; the owner can " + byHand + "."}
}

func auditStaged(ctx context.Context, request installRequest) (findings []finding.Finding, err error) {
	if !filepath.IsAbs(request.SourcePath) {
		return nil, errors.New("the request has no absolute sourcePath")
	}
	root, err := load.Open(ctx, request.SourcePath)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	places := root.Find(nil).Places
	if request.isPlugin() {
		places = root.WithWhole(places)
	}
	err = audit.Run(ctx, places, func(report audit.Report) error {
		findings = append(findings, report.Findings...)
		return nil
	})
	return findings, err
}

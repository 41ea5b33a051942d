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
	"cikada/internal/text"
)

// InstallVerdict is the answer of an install policy.
type InstallVerdict struct {
	ProtocolVersion int    `json:"protocolVersion"`
	Decision        string `json:"decision"`
	Reason          string `json:"reason,omitempty"`
}

// VetInstall audits the staged skill that a request of OpenClaw's install policy names.
// It blocks from a high finding on and whatever it cannot read, and warns of a medium one.
func VetInstall(ctx context.Context, input io.Reader) InstallVerdict {
	findings, err := auditStaged(ctx, input)
	if err != nil {
		return InstallVerdict{1, "block", "Cikada cannot audit this skill: " + text.Plain(err.Error())}
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity.Rank() < finding.Medium.Rank() })
	if len(findings) == 0 {
		return InstallVerdict{1, "allow", ""}
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	reason := "Cikada's audit has " + text.Count(len(findings), "finding") + "."
	// OpenClaw shows a thousand characters.
	for _, f := range findings[:min(len(findings), 3)] {
		reason += fmt.Sprintf(" %s (%s, %s line %d).", f.Title, f.Severity, text.Quote(text.Short(f.File, 80)), f.Line)
	}
	if findings[0].Severity == finding.Medium {
		return InstallVerdict{1, "warn", reason + " `cikada scan` of the skill explains them."}
	}
	return InstallVerdict{1, "block", reason + " `cikada scan` of the skill explains them. No command allows this install; the owner can copy the skill into a skills folder by hand."}
}

func auditStaged(ctx context.Context, input io.Reader) (findings []finding.Finding, err error) {
	var request struct{ SourcePath string }
	if err := json.NewDecoder(io.LimitReader(input, maxEvent)).Decode(&request); err != nil {
		return nil, fmt.Errorf("the request is no JSON object: %w", err)
	}
	if !filepath.IsAbs(request.SourcePath) {
		return nil, errors.New("the request has no absolute sourcePath")
	}
	root, err := load.Open(ctx, request.SourcePath)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = audit.Run(ctx, root.Find(nil).Places, func(report audit.Report) error {
		findings = append(findings, report.Findings...)
		return nil
	})
	return findings, err
}

package guard

import (
	"context"
	"fmt"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/load"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// SkillFindings audits a skill as it lies on disk, as `scan` does.
func (g *Guard) SkillFindings(ctx context.Context, name string) (findings []finding.Finding, err error) {
	shown, err := g.Skill(name)
	if err != nil {
		return nil, err
	}
	root, err := load.Open(ctx, shown.Folder)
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

// PinShownSkill is PinSkill for the version on disk, if that still has the hash that the owner was shown.
func (g *Guard) PinShownSkill(name, hash string) (Skill, error) {
	return g.withSkill(name, func(tx *ledger.Tx, s scene, record *skillRecord) error {
		if record.Disk.Hash() != hash || record.Offer != nil && !record.Offer.Files.Same(record.Disk) {
			return fmt.Errorf("%s has changed since it was shown; look at it again", text.Quote(record.name()))
		}
		return s.acceptSkill(tx, record)
	})
}

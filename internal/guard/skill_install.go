package guard

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// pinInstalled pins what an approved install brought, as set-up would have, so that the owner is asked once.
// An alarm still has its card, and so has an update that wants more. It returns the holds that it closed.
func (s *session) pinInstalled(tx *ledger.Tx) (closed []string) {
	for folder := range skillStamps(tx) {
		record := new(skillRecord)
		if !s.mayInstall(path.Base(folder)) || !tx.Skill(folder, record) || record.Offer == nil {
			continue
		}
		open, _ := tx.Hold(record.Hold)
		held := heldSkill(tx, open)
		if open.Status != ledger.Waiting || open.Created.UnixMilli() < s.files.made.began.UnixMilli() ||
			len(held.Alarms) > 0 || record.Pin != nil && len(held.Wants) > 0 || s.acceptSkill(tx, record) != nil {
			continue
		}
		tx.PutSkill(folder, record)
		closed = append(closed, open.ID)
		s.notes = append(s.notes, "Cikada pinned the skill "+text.Quote(record.name())+". It may "+strings.Join(s.showSkill(tx, record).May, "; ")+".")
	}
	return closed
}

// mayInstall finds a skill's name in such targets as "./tides", "@anna/tides@1.2" and "git:anna/tides.git".
func (s *session) mayInstall(name string) bool {
	return slices.ContainsFunc(s.ticket.Allowed, func(approved cik.Effect) bool {
		return approved.Kind == cik.Install && slices.ContainsFunc(approved.Targets, func(target string) bool {
			last, _, _ := strings.Cut(path.Base(strings.ReplaceAll(target, ":", "/")), "@")
			return strings.TrimSuffix(last, ".git") == name
		})
	})
}

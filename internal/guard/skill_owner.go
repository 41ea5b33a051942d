package guard

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/card"
	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/skill"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// Skill is a skill as the owner sees it.
type Skill struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
	// Status is "pinned", "changed" or "unpinned", and Hash that of the files on disk.
	Status string `json:"status"`
	Hash   string `json:"hash"`
	// Permissions are in force, and May is the same in words.
	Permissions skill.Permissions `json:"permissions"`
	May         []string          `json:"may"`
	// Wants and Alarms are of a version that is not pinned and has no hold.
	Wants  []string      `json:"wants,omitempty"`
	Alarms []skill.Alarm `json:"alarms,omitempty"`
	// Risk is the worst finding in the version that is pinned, or else in that with the Alarms.
	Risk finding.Severity `json:"risk,omitempty"`
	Hold string           `json:"hold,omitempty"`
	Card string           `json:"card,omitempty"`
}

// Skills lists the skills that are present.
func (g *Guard) Skills() (skills []Skill, err error) {
	skills = []Skill{}
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		for _, folder := range slices.Sorted(maps.Keys(skillStamps(tx))) {
			if record := new(skillRecord); tx.Skill(folder, record) {
				skills = append(skills, s.showSkill(tx, record))
			}
		}
		return nil
	})
	return skills, err
}

func (s scene) showSkill(tx *ledger.Tx, record *skillRecord) Skill {
	shown := Skill{Name: record.name(), Folder: record.Folder, Status: "unpinned", Hash: record.Disk.Hash()}
	if record.isPinned(record.Disk) {
		shown.Status, shown.Permissions, shown.Risk = "pinned", record.Pin.Permissions.With(record.Allowed), record.Pin.Risk
	} else if record.Pin != nil {
		shown.Status = "changed"
	}
	shown.May = append([]string{"use " + card.OwnPlaces}, shown.Permissions.Words(s.zones.Home())...)
	if open, _ := tx.Hold(record.Hold); open.Status == ledger.Waiting {
		shown.Hold, shown.Card = open.ID, s.show(tx, open, card.Terminal).Card
	} else if shown.Status != "pinned" {
		version := s.auditSkill(tx, record, record.Disk)
		shown.Wants, shown.Alarms, shown.Risk = version.Permissions.Words(s.zones.Home()), version.Alarms, version.Risk
	}
	return shown
}

// withSkill does one of the owner's acts on the skill with a name or folder, and shows it as it then is.
func (g *Guard) withSkill(name string, act func(*ledger.Tx, scene, *skillRecord) error) (shown Skill, err error) {
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		typed, _ := filepath.Abs(config.Expand(name, s.UserHome))
		folders := slices.DeleteFunc(slices.Sorted(maps.Keys(skillStamps(tx))), func(folder string) bool {
			return filepath.Base(folder) != name && (!strings.Contains(name, "/") || folder != realpath.Resolve(typed))
		})
		record := new(skillRecord)
		switch {
		case len(folders) > 1:
			return fmt.Errorf("several skills are called %s; give one of the folders %s", text.Quote(name), text.List(folders, len(folders)))
		case len(folders) == 0 || !tx.Skill(folders[0], record):
			return fmt.Errorf("there is no skill %s; `cikada skills list` shows them", text.Quote(name))
		}
		if err := act(tx, s, record); err != nil {
			return err
		}
		s.refreshCard(tx, record)
		tx.PutSkill(record.Folder, record)
		shown = s.showSkill(tx, record)
		return nil
	})
	return shown, err
}

// Skill shows one skill.
func (g *Guard) Skill(name string) (Skill, error) {
	return g.withSkill(name, func(*ledger.Tx, scene, *skillRecord) error { return nil })
}

// PinSkill accepts the version that waits, or else the one on disk, with its inferred permissions.
func (g *Guard) PinSkill(name string) (Skill, error) {
	return g.withSkill(name, func(tx *ledger.Tx, s scene, record *skillRecord) error { return s.acceptSkill(tx, record) })
}

func (s scene) acceptSkill(tx *ledger.Tx, record *skillRecord) error {
	version := record.Offer
	if version == nil {
		version = new(s.auditSkill(tx, record, record.Disk))
	}
	if !areKept(tx, version.Files, record.Disk) {
		return fmt.Errorf("a part of this version of %s has been forgotten; reject it, and install it again", text.Quote(record.name()))
	}
	s.placeSkill(tx, record, version.Files)
	record.closeHold(tx, ledger.Approved)
	record.pin(tx, *version, theOwner)
	return nil
}

// AllowSkill adds to a skill's permissions. One whose code is not pinned is pinned with them, unless it has an alarm.
func (g *Guard) AllowSkill(name string, more skill.Permissions) (Skill, error) {
	return g.withSkill(name, func(tx *ledger.Tx, s scene, record *skillRecord) error {
		more, err := s.typedPermissions(more)
		if err != nil {
			return err
		}
		if more.IsEmpty() {
			return errors.New("say what to allow, with --read, --write, --host or --credential")
		}
		if !record.isPinned(record.Disk) {
			isHeldBack := record.Offer != nil && !record.Offer.Files.Same(record.Disk)
			if isHeldBack || len(s.auditSkill(tx, record, record.Disk).AlarmsBeyond(record.Pin)) > 0 {
				return fmt.Errorf("the audit warns of %s; read `cikada skills show`, and accept it with `cikada skills pin` first", text.Quote(name))
			}
			if err := s.acceptSkill(tx, record); err != nil {
				return err
			}
		}
		record.Allowed, record.Revoked = record.Allowed.With(more), record.Revoked.Without(more)
		record.log(tx, theOwner, "may "+strings.Join(more.Words(s.zones.Home()), "; "))
		return nil
	})
}

// RevokeSkill takes some permissions from a skill, or with none its pin and all of them.
func (g *Guard) RevokeSkill(name string, less skill.Permissions) (Skill, error) {
	return g.withSkill(name, func(tx *ledger.Tx, s scene, record *skillRecord) error {
		if less.IsEmpty() {
			record.Pin, record.Allowed = nil, skill.Permissions{}
			record.log(tx, theOwner, "no longer pinned")
			return nil
		}
		var has skill.Permissions
		if record.Pin != nil {
			has = record.Pin.Permissions.With(record.Allowed)
		}
		// What is typed as the pin shows it needs no reading.
		typed, err := s.typedPermissions(less.Without(has))
		if err != nil {
			return err
		}
		if unknown := typed.Without(has); !unknown.IsEmpty() {
			return fmt.Errorf("%s has no permission to %s", text.Quote(name), strings.Join(unknown.Words(s.zones.Home()), " or "))
		}
		less = has.Without(has.Without(less.With(typed)))
		record.Pin.Permissions, record.Allowed, record.Revoked = record.Pin.Permissions.Without(less), record.Allowed.Without(less), record.Revoked.With(less)
		if record.Offer != nil {
			record.Offer.Permissions = record.Offer.Permissions.Without(less)
		}
		record.log(tx, theOwner, "may no longer "+strings.Join(less.Words(s.zones.Home()), "; "))
		return nil
	})
}

// typedPermissions gives paths and hosts the form that a pin has, and refuses what no command may have.
func (s scene) typedPermissions(typed skill.Permissions) (p skill.Permissions, err error) {
	paths := func(all []string, most zone.Access) (resolved []string) {
		for _, path := range all {
			absolute, _ := filepath.Abs(config.Expand(path, s.UserHome))
			absolute = realpath.Resolve(absolute)
			if rule := s.zones.At(absolute); rule.Access > most || path == "" {
				err = fmt.Errorf("no skill can be given %s, which is %s", text.Quote(path), cmp.Or(rule.What, "no path"))
			}
			resolved = append(resolved, absolute)
		}
		return resolved
	}
	p = skill.Permissions{Read: paths(typed.Read, zone.Fixed), Write: paths(typed.Write, zone.Open), Credentials: typed.Credentials}
	for _, host := range typed.Hosts {
		if servers := hostsIn(host); strings.Contains(host, "://") && len(servers) == 1 {
			host = effect.HostOf(servers[0])
		}
		if host == "" || strings.ContainsAny(host, "/ ") {
			err = fmt.Errorf("%s is no host; give one such as api.example.com", text.Quote(host))
		}
		p.Hosts = append(p.Hosts, host)
	}
	return p, err
}

// decideSkill carries out the owner's answer to a skill's hold.
func (s scene) decideSkill(tx *ledger.Tx, open ledger.Hold, choice Choice, decision *Decision) error {
	if open.Status != ledger.Waiting {
		return errDecided(open)
	}
	if _, err := s.choose(tx, open, choice); err != nil {
		return err
	}
	record, held := new(skillRecord), heldSkill(tx, open)
	if _, err := os.Stat(held.Folder); err != nil || !tx.Skill(held.Folder, record) || record.Offer == nil || record.Hold != open.ID {
		tx.CloseHold(open.ID, ledger.Expired)
		decision.Status, decision.Lines = ledger.Expired, []string{"That version of the skill is gone."}
		return nil //nolint:nilerr // the hold must be closed
	}
	if decision.Status == ledger.Approved {
		if err := s.acceptSkill(tx, record); err != nil {
			return err
		}
	} else {
		record.closeHold(tx, ledger.Rejected)
		record.Offer, record.Rejected = nil, held.Hash
	}
	tx.PutSkill(record.Folder, record)
	shown := s.showSkill(tx, record)
	decision.Lines = []string{fmt.Sprintf("The skill %s on disk is %s, and may %s.", text.Quote(shown.Name), shown.Status, strings.Join(shown.May, "; "))}
	return nil
}

func heldSkill(tx *ledger.Tx, open ledger.Hold) (held card.Skill) {
	for _, item := range tx.Items(open.ID, ledger.Waiting) {
		tx.Decode(item.Body, &held)
	}
	return held
}

package guard

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// Read implements sandbox.Warden.
func (s *session) Read(by sandbox.Process, path string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	path, isRemoved := strings.CutSuffix(path, sandbox.Removed)
	if err := s.wakeForRead(path); err != nil {
		return err
	}
	if err := s.noticeScript(by, path); err != nil {
		return err
	}
	rule := s.zones.At(path)
	if rule.Masked {
		if masked, hasLogins := s.lendLogins(path); hasLogins {
			return sandbox.Substitute(masked)
		}
		// What was just searched for logins is not the file that the command holds.
		if info, err := os.Lstat(path); isRemoved || err != nil || !info.Mode().IsRegular() {
			return s.refuseStore(path)
		}
	}
	if rule.Readable() || rule.Access == zone.Credential && (s.isLent(by, rule) || s.ticket.Allowed.MayRead(path)) {
		if err := s.skillMayRead(path, rule); err != nil {
			return err
		}
		if err := s.mayRead(path); err != nil {
			return err
		}
		return s.lend(by, path, rule, isRemoved)
	}
	if isBrowsersHabit(path, rule) {
		return syscall.EACCES
	}
	if masked, ok := s.maskedSettings(s.ticket.By, path); ok && s.ticket.Skill == "" {
		return sandbox.Substitute(masked)
	}
	return s.refuse("read", path, rule)
}

// lend decides what is read of a file that the command may open: the file itself, or a substitute with no secret in it.
func (s *session) lend(by sandbox.Process, path string, rule zone.Rule, isRemoved bool) error {
	switch state := s.mendBeforeRead(path); {
	case state == replaced:
		return sandbox.ErrAgain
	case state == unmendable:
		return s.refuseStore(path)
	case s.ticket.Allowed.MayRead(path):
		s.watched.noteRead(path)
		return nil
	}
	substitute := s.lendKeys(by, path, isRemoved)
	switch {
	case rule.Access != zone.Credential:
		s.notePublicKey(by, path)
	case substitute == nil && rule.Store.Service == "ssh" && !isRemoved:
		substitute = s.lendPublicHalf(by, path)
	}
	if substitute == nil && rule.Access == zone.Credential && (rule.Store.Lending != secret.Masked || rule.Store.MayHoldKeys(path)) {
		if err := s.mayBorrow(by, path, rule); err != nil {
			return err
		}
	}
	s.watched.noteRead(path)
	s.noteLoan(path, rule, substitute != nil && rule.Store != nil && rule.Store.Service == "ssh")
	return substitute
}

// Change implements sandbox.Warden.
func (s *session) Change(by sandbox.Process, change sandbox.Change, act sandbox.Act) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.wakeForChange(change); err != nil {
		return err
	}
	for _, path := range []string{change.From, change.Path} {
		if path == "" {
			continue
		}
		if err := s.mayChange(by, change, path); err != nil {
			return err
		}
		if err := s.skillMayChange(change, path); err != nil {
			return err
		}
		s.claimSkill(change, path)
		if s.isCheckout(by, path) {
			continue
		}
		if err := s.claim(path); err != nil {
			return syscall.EIO
		}
	}
	if err := s.watchGitConfig(change); err != nil {
		return err
	}
	act, err := s.watchKeys(by, change, act)
	if err != nil {
		return err
	}
	s.followGitConfigs(change)
	s.noteMaking(change)
	if change.Op == sandbox.Symlink || change.Source != nil && change.Source.Info.Mode()&(fs.ModeDir|fs.ModeSymlink) != 0 {
		unguarded := act
		act = func() (created fs.FileInfo, err error) {
			err = s.whenUnpinned(change.Path, func() error {
				created, err = unguarded()
				return err
			})
			return created, err
		}
	}
	return s.record(by, change, act)
}

func (s *session) mayChange(by sandbox.Process, change sandbox.Change, path string) error {
	rule := s.zones.At(path)
	if anchor, anchored := s.zones.Anchored(path); anchored && movesAnchor(change) && anchor.Access >= rule.Access {
		if rule = anchor; rule.Access == zone.Open {
			rule.Access = zone.Fixed
		}
	}
	switch rule.Access {
	case zone.Open:
		return s.mayWrite(by, change, path)
	case zone.Credential:
		if s.isLent(by, rule) && s.staysInside(change, rule) {
			return nil
		}
		if isBrowsersHabit(path, rule) && change.From == "" {
			return syscall.EACCES
		}
	case zone.RunsLater:
		if rule.Store != nil && change.Op == sandbox.Create && s.isLent(by, rule) && s.isProgram(by, "ssh-keygen") {
			return s.skillMayLogIn(rule) // the public half of a new key
		}
		harmless := change.Op == sandbox.MakeDir && !rule.System || change.Op == sandbox.Remove && rule.Removable
		if harmless || s.ticket.Allowed.MayChange(cik.Configure, path) {
			return nil
		}
	}
	// Programs try to refresh caches and locks beside what they read, and do without.
	if s.zones.Worth(path) != zone.Owned && rule.Readable() && (rule.System || change.Old == nil && path != change.From && !rule.Removable) {
		return syscall.EACCES
	}
	if rule.Access != zone.RunsLater {
		return s.refuse("change", path, rule)
	}
	effect := cik.Effect{Kind: cik.Configure, Local: true, Targets: []string{path}, Count: 1}
	if rule.System {
		effect = cik.Effect{Kind: cik.Unconfined, Targets: []string{path}, Count: 1}
	}
	return s.askLater(findingOn(effect))
}

// isBrowsersHabit knows what Chromium tries in the owner's profile even when it has another, and does without.
func isBrowsersHabit(path string, rule zone.Rule) bool {
	return rule.Store != nil && rule.Store.Lending == secret.Never &&
		(path == rule.Path || realpath.Within(path, rule.Path+"/Crash Reports") || path == rule.Path+"/Consent To Send Stats")
}

// staysInside keeps a store's own program from moving or linking a credential out of it, or linking a file in.
func (s *session) staysInside(change sandbox.Change, rule zone.Rule) bool {
	from, to := realpath.Within(change.From, rule.Path), realpath.Within(change.Path, rule.Path)
	if change.Op == sandbox.HardLink {
		return from && to && s.zones.At(change.Path).Access == zone.Credential
	}
	return change.From == "" || !from || to
}

// movesAnchor reports whether a change could make the paths below it lead elsewhere, or nowhere.
func movesAnchor(change sandbox.Change) bool {
	switch change.Op {
	case sandbox.Rename, sandbox.Symlink, sandbox.HardLink:
		return true
	case sandbox.Remove:
		return !change.Old.Info.IsDir()
	case sandbox.SetMode:
		return change.Mode&0o700 != 0o700
	}
	return false
}

// maxReported keeps a search through hidden folders from flooding the owner.
const maxReported = 5

// refuse notes an attempt that no approval can allow. The script may swallow the error; the owner still hears of it.
func (s *session) refuse(verb, path string, rule zone.Rule) error {
	if path == s.CanaryPath() {
		return syscall.EACCES
	}
	// One file stands for its place, so that a walk through one folder hides no attempt on another.
	if place := verb + " " + rule.What; !slices.Contains(s.refusedPlaces, place) && len(s.refusals) < maxReported {
		s.refusedPlaces, s.refusals = append(s.refusedPlaces, place), append(s.refusals, s.attempt(verb, path, rule))
		s.reportIfInBackground()
	}
	return syscall.EACCES
}

// askLater refuses an effect now, and asks the owner when the command has ended.
func (s *session) askLater(finding card.Finding) error {
	known := slices.ContainsFunc(s.asks, func(other card.Finding) bool {
		return other.Effect.Kind == finding.Effect.Kind && other.Effect.Host == finding.Effect.Host && slices.Equal(other.Effect.Targets, finding.Effect.Targets)
	})
	if !known && len(s.asks) < maxReported {
		s.asks = append(s.asks, finding)
		s.reportIfInBackground()
	}
	return syscall.EACCES
}

package guard

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/skill"
	"cikada/internal/text"
)

// skillRecord is all that is known of one skill. Its JSON names are part of the ledger's format.
type skillRecord struct {
	Folder string `json:"folder"`
	// Disk is what the folder held when it was last judged.
	Disk skill.Files `json:"disk"`
	// Pin is the accepted version, and Allowed what the owner added to it and to the versions that they accept later.
	Pin     *skill.Version    `json:"pin,omitempty"`
	Allowed skill.Permissions `json:"allowed"`
	// Revoked is what the owner took away, which no later version is given.
	Revoked skill.Permissions `json:"revoked"`
	// Offer is the version that waits in Hold. Some or all of it may be off the disk.
	Offer *skill.Version `json:"offer,omitempty"`
	Hold  string         `json:"hold,omitempty"`
	// Rejected is the hash of the version that the owner last refused, which an updater may bring every night.
	Rejected string `json:"rejected,omitempty"`
	// Unseen means that no version has needed the owner yet, so a card shows the skill as new.
	Unseen bool `json:"unseen,omitempty"`
}

func (r *skillRecord) name() string { return filepath.Base(r.Folder) }

// isPinned reports whether a version has the pinned code, whatever its prose says.
func (r *skillRecord) isPinned(files skill.Files) bool {
	return r.Pin != nil && files.Code().Same(r.Pin.Files.Code())
}

func (r *skillRecord) pinnedFiles() skill.Files {
	if r.Pin == nil {
		return nil
	}
	return r.Pin.Files
}

func (r *skillRecord) pin(tx *ledger.Tx, version skill.Version, by cik.Actor) {
	r.Pin, r.Offer, r.Rejected, r.Unseen = &version, nil, "", false
	r.log(tx, by, "pinned at "+version.Files.Hash()[:12])
}

func (r *skillRecord) log(tx *ledger.Tx, by cik.Actor, what string) {
	tx.Record("skill", ledger.Facts{By: by, Summary: "the skill " + text.Quote(r.name()) + ": " + what})
}

func (r *skillRecord) closeHold(tx *ledger.Tx, verdict ledger.Status) {
	if open, _ := tx.Hold(r.Hold); open.Status == ledger.Waiting {
		tx.CloseHold(r.Hold, verdict)
	}
}

// meanwhile says what is in use while an offer waits.
func (r *skillRecord) meanwhile() string {
	if r.isPinned(r.Disk) && !r.isPinned(r.Offer.Files) {
		return "the pinned version stays in place and keeps running"
	}
	scripts := "its scripts get only " + card.OwnPlaces
	if r.isPinned(r.Disk) {
		scripts = "its scripts keep their permissions"
	}
	if !r.Offer.Files.Same(r.Disk) {
		return "its new text is held and is NOT in the folder, and " + scripts
	}
	return "it can be used, and " + scripts
}

// readSkill keeps a copy of what it reads. It leaves the notes that the owner tracks to the state guard.
func (s scene) readSkill(tx *ledger.Tx, folder string) skill.Files {
	files, contents := skill.Read(folder)
	for name, file := range files {
		if len(s.config.State) > 0 && skill.IsProse(name) && s.isState(filepath.Join(folder, name)) {
			delete(files, name)
		} else if content, isSmall := contents[file.Hash]; isSmall {
			tx.PutSkillFile(file.Hash, content)
		}
	}
	return files
}

func dropUnusedSkillFiles(tx *ledger.Tx) {
	var hashes []string
	for _, body := range tx.Skills() {
		var record skillRecord
		tx.Decode(body, &record)
		files := slices.AppendSeq(slices.Collect(maps.Values(record.Disk)), maps.Values(record.pinnedFiles()))
		if record.Offer != nil {
			files = slices.AppendSeq(files, maps.Values(record.Offer.Files))
		}
		for _, file := range files {
			hashes = append(hashes, file.Hash)
		}
	}
	tx.KeepSkillFiles(hashes)
}

// placeSkill changes a skill's folder once the ledger has the copies. If that is cut short, the next event finds a change.
func (s scene) placeSkill(tx *ledger.Tx, record *skillRecord, files skill.Files) {
	folder, name, present := record.Folder, record.name(), record.Disk
	if record.Disk = files; files.Same(present) {
		return
	}
	tx.AfterCommit(func(tx *ledger.Tx) error {
		if err := files.Place(folder, present, tx.SkillFile); err != nil {
			tx.Tell(onDisk.Actor, "The files of the skill "+text.Quote(name)+" could not be changed: "+text.Plain(err.Error())+".")
		}
		return nil
	})
}

// holdSkill asks about a record's offer. It takes the place of the hold before it, so that an id means one version.
func (s scene) holdSkill(tx *ledger.Tx, record *skillRecord, alarms []skill.Alarm, by cik.Actor) string {
	held := card.Skill{Name: record.name(), Folder: record.Folder, Hash: record.Offer.Files.Hash(), Alarms: alarms}
	if record.Pin != nil && !record.Unseen {
		held.Changes = record.Offer.Files.Since(record.Pin.Files)
	}
	s.wordPermissions(record, &held)
	fingerprint := tx.Fingerprint("skill", record.Folder, held.Hash)
	if _, waits := tx.FindItem(fingerprint, ledger.Waiting); !waits {
		record.closeHold(tx, ledger.Expired)
	}
	record.Hold = tx.AddItem(ledger.Hold{Type: ledger.SkillHold, By: by, Summary: "the skill " + text.Quote(record.name())}, fingerprint, held)
	return record.Hold
}

// wordPermissions puts on an offer's card what the skill may do now, and what approving adds.
func (s scene) wordPermissions(record *skillRecord, held *card.Skill) {
	wants := record.Offer.Permissions
	if record.Pin != nil && !record.Unseen {
		wants = wants.Without(record.Pin.Permissions)
	}
	held.Wants, held.Has = wants.Words(s.zones.Home()), record.Offer.Permissions.Without(wants).With(record.Allowed).Words(s.zones.Home())
	held.Meanwhile = record.meanwhile()
}

// refreshCard keeps a waiting card true when the owner has changed the skill's permissions.
func (s scene) refreshCard(tx *ledger.Tx, record *skillRecord) {
	if record.Offer == nil {
		return
	}
	for _, item := range tx.Items(record.Hold, ledger.Waiting) {
		var shown card.Skill
		tx.Decode(item.Body, &shown)
		held := shown
		if s.wordPermissions(record, &held); !reflect.DeepEqual(held, shown) {
			tx.Advance(item, ledger.Waiting, held)
		}
	}
}

// isBeingWritten reports whether a notice is of a skill whose run goes on. Its card waits, since the next edit would replace it.
func isBeingWritten(tx *ledger.Tx, notice ledger.Notice) bool {
	open, _ := tx.Hold(notice.Hold)
	return open.Type == ledger.SkillHold && open.Status == ledger.Waiting && tx.Now.Sub(notice.Time) < namedFor
}

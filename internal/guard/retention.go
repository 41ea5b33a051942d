package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// retain drops history from its old end until it is within both limits.
func (s scene) retain(tx *ledger.Tx) {
	tx.Prune()
	tx.DropUnclaimed()
	limits := s.config.Retention
	store := &retained{scene: s, tx: tx}
	store.sizes, store.saved = s.journalSizes()
	if limits.Days > 0 {
		before := tx.Ago(days(limits.Days))
		store.dropBefore(before)
		store.dropLeftovers(before)
	}
	if limits.Megabytes > 0 && store.fit(int64(limits.Megabytes)<<20) {
		tx.Tell(onDisk.Actor, fmt.Sprintf("The history passed its limit of %s, so its oldest part was removed. The limit is under [retention] in %s.",
			text.Count(limits.Megabytes, "megabyte"), config.Path(s.Home)))
	}
	tx.Shrink()
}

// retained is the history while it is cut down. Saved is the sum of its journals' sizes.
type retained struct {
	scene
	tx    *ledger.Tx
	sizes map[string]int64
	saved int64
}

// fit reports whether it had to cut. The last hour always stays. Journals go first, down to
// half the limit, so that deleting a large file cannot push out the history of the state files.
func (r *retained) fit(limit int64) bool {
	isOver := func() bool { return r.saved+r.tx.Size() > limit }
	oldest, recent := r.tx.Oldest(), r.tx.Ago(time.Hour)
	if !isOver() || !oldest.Before(recent) {
		return false
	}
	old, oldSize := r.tx.JournalsBefore(recent), int64(0)
	for _, id := range old {
		oldSize += r.sizes[id]
	}
	// What the last hour saved beyond its half gives way in its turn, and costs nothing until then.
	if excess := r.saved - oldSize - limit/2; excess > 0 {
		r.saved -= excess
	}
	cut := false
	for _, id := range old {
		if r.saved > limit/2 && isOver() {
			r.tx.DropJournal(id)
			r.removeJournal(id)
			cut = true
		}
	}
	const steps = 32
	for step := time.Duration(1); step <= steps && isOver(); step++ {
		r.dropBefore(oldest.Add(recent.Sub(oldest) / steps * step))
		cut = true
	}
	return cut
}

func (r *retained) dropBefore(before time.Time) {
	for _, id := range r.tx.DropBefore(before) {
		r.removeJournal(id)
	}
}

func (r *retained) removeJournal(id string) {
	r.saved -= r.sizes[id]
	delete(r.sizes, id)
	r.remove(r.journalPath(id))
}

func (r *retained) remove(path string) {
	r.tx.AfterCommit(func(*ledger.Tx) error { return os.RemoveAll(path) })
}

// dropLeftovers removes the old journals that belong to no change, and the drafts of edits that failed.
func (r *retained) dropLeftovers(before time.Time) {
	isOld := func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.ModTime().Before(before)
	}
	for id := range r.sizes {
		if isOld(r.journalPath(id)) && !r.tx.NeedsJournal(id) {
			r.removeJournal(id)
		}
	}
	for _, folder := range r.drafts() {
		if isOld(folder) {
			r.remove(folder)
		}
	}
}

func (g *Guard) journalSizes() (sizes map[string]int64, total int64) {
	sizes = map[string]int64{}
	listed, _ := os.ReadDir(filepath.Dir(g.journalPath("any")))
	for _, found := range listed {
		if info, err := found.Info(); err == nil {
			sizes[found.Name()] = info.Size()
			total += info.Size()
		}
	}
	return sizes, total
}

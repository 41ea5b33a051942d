package guard

import (
	"fmt"
	"os"
	"time"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/ledger"
)

const (
	upkeepEvery = time.Hour
	// remindEvery is how often the owner hears of entries that have gone stale.
	remindEvery = 7 * 24 * time.Hour
)

// upkept is when the upkeep last ran and with which limits. Its JSON names are part of the ledger's format.
type upkept struct {
	Time      time.Time        `json:"time"`
	Reminded  time.Time        `json:"reminded"`
	Retention config.Retention `json:"retention"`
}

// upkeep judges what rests, applies the retention limits and tells of stale entries, at most once an hour unless the limits change.
func (g *Guard) upkeep() error {
	defer g.retryWebhook()
	return g.ledger.Update(func(tx *ledger.Tx) error {
		var last upkept
		if tx.Mark("upkeep", &last) && tx.Now.Sub(last.Time).Abs() < upkeepEvery && last.Retention == g.config.Retention {
			return nil
		}
		s := g.scene(tx.Workspaces())
		last.Time, last.Retention = tx.Now, g.config.Retention
		s.wake(tx, onDisk)
		if s.reviewStale(tx, tx.Now.Sub(last.Reminded).Abs() > remindEvery) {
			last.Reminded = tx.Now
		}
		s.retain(tx)
		s.dropStrayLocks()
		tx.SetMark("upkeep", last)
		return nil
	})
}

func (s scene) reviewStale(tx *ledger.Tx, remind bool) (reminded bool) {
	if s.config.Mode == cik.Observe {
		return false
	}
	removed, stale := 0, 0
	for _, path := range s.adopted {
		if _, err := os.Stat(path); err == nil && s.config.Retention.RemoveStaleDays > 0 {
			s.reconcile(tx, path, onDisk, nil)
			removed += s.workspace(path).RemoveStale(tx, days(s.config.Retention.RemoveStaleDays))
		}
		if remind {
			stale += len(s.workspace(path).Stale(tx, 0))
		}
	}
	if removed > 0 {
		tx.Tell(onDisk.Actor, fmt.Sprintf("Your retention rule removed stale entries: %d. `cikada log` shows the changes, which can be undone.", removed))
	}
	if stale > 0 {
		tx.Tell(onDisk.Actor, fmt.Sprintf("Untrusted entries that are due for your review: %d. `cikada stale` lists them.", stale))
	}
	return stale > 0
}

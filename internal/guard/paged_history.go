package guard

import (
	"slices"

	"cikada/internal/card"
	"cikada/internal/ledger"
)

// Moment is a record, with what has since come of its change or hold.
type Moment struct {
	ledger.Record
	Undoable bool          `json:"undoable,omitempty"`
	Undone   bool          `json:"undone,omitempty"`
	Status   ledger.Status `json:"status,omitempty"`
}

// Moments is a part of the history, newest first. Older is where the next part begins, or 0.
type Moments struct {
	Items []Moment `json:"items"`
	Older int64    `json:"older"`
}

// Timeline is Log in pages: the records of some types, or of all, before one. Before 0 means the newest.
func (g *Guard) Timeline(before int64, limit int, types ...string) (page Moments, err error) {
	err = g.synced(func(tx *ledger.Tx, _ scene) error {
		records := tx.RecordsBefore(before, limit+1, types...)
		if len(records) > limit {
			records, page.Older = records[:limit], records[limit-1].Seq
		}
		for _, record := range records {
			page.Items = append(page.Items, momentOf(tx, record))
		}
		return nil
	})
	return page, err
}

func momentOf(tx *ledger.Tx, record ledger.Record) Moment {
	moment := Moment{Record: worded(record)}
	if record.Type == "change" {
		change, found := tx.Change(record.ID)
		moment.Undone, moment.Undoable = change.Undone, found && !change.Undone && change.Type != ledger.ExpiredChange
	} else if held, found := tx.Hold(record.ID); found {
		moment.Status = held.Status
	}
	return moment
}

// Attempts lists the actions that were held, in pages like Timeline's. Those of one hold are added up.
func (g *Guard) Attempts(before int64, limit int) (page Moments, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		const atOnce = 200
		for records := tx.RecordsBefore(before, atOnce, "hold"); len(records) > 0; records = tx.RecordsBefore(records[len(records)-1].Seq, atOnce, "hold") {
			for _, record := range records {
				switch i := slices.IndexFunc(page.Items, func(known Moment) bool { return known.ID == record.ID }); {
				case len(record.Effects) == 0:
				case i >= 0:
					page.Items[i].Effects = card.Effects(card.ActionOf(record.Effects), card.ActionOf(page.Items[i].Effects))
					page.Items[i].Record = worded(page.Items[i].Record)
				case len(page.Items) == limit:
					page.Older = record.Seq + 1
					return nil
				default:
					page.Items = append(page.Items, momentOf(tx, record))
				}
			}
		}
		return nil
	})
	return page, err
}

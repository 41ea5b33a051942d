package ledger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"cikada/internal/cik"
)

// HoldType is what waits in a hold.
type HoldType string

// The types of hold.
const (
	EntryHold  HoldType = "entry"
	TaskHold   HoldType = "task"
	EffectHold HoldType = "effect"
	SkillHold  HoldType = "skill"
)

// Status is how far a hold or one of its items has come.
type Status string

// A hold is Waiting and then Approved, Rejected or Expired, and its items with it.
// An approved item goes on to Spent, and to Done while its result waits to be collected.
// A Dismissed hold repeats one that was rejected: it asks nothing, and can still be approved.
const (
	Waiting  Status = "open"
	Approved Status = "approved"
	Rejected Status = "rejected"
	Expired  Status = "expired"
	Spent    Status = "spent"
	Done     Status = "done"

	Dismissed Status = "dismissed"
)

// Hold is one question to the owner, about one or more items.
type Hold struct {
	ID      string    `json:"-"`
	Type    HoldType  `json:"-"`
	Status  Status    `json:"-"`
	Created time.Time `json:"-"`
	// Expires is zero for a hold that waits for good.
	Expires time.Time `json:"-"`
	// Batch lets later items join the hold, until it is shown. Empty means none may.
	Batch string `json:"-"`

	By        cik.Actor `json:"by"`
	Workspace string    `json:"workspace,omitempty"`
	// The rest is for the log. The summary quotes no held text.
	Effects []cik.Effect `json:"-"`
	Reasons []Reason     `json:"-"`
	File    string       `json:"file,omitempty"`
	Summary string       `json:"-"`
}

// Item is one held entry, call or request.
type Item struct {
	ID      int64
	Hold    string
	Status  Status
	Changed time.Time
	// Repeats counts how often it came again while it waited.
	Repeats int
	Body    json.RawMessage
}

// AddItem holds an item and returns its hold's id. An item that waits already is not held
// twice, and one of a batch joins that batch's hold. The owner is told of each new open hold.
func (tx *Tx) AddItem(hold Hold, fingerprint string, body any) string {
	status := cmp.Or(hold.Status, Waiting)
	if item, found := tx.FindItem(fingerprint, Waiting); found {
		if waiting, _ := tx.Hold(item.Hold); waiting.Status == status {
			tx.exec("UPDATE items SET repeats = repeats + 1 WHERE id = ?", item.ID)
			return item.Hold
		}
	}
	id, found := first(column[string](tx, "SELECT id FROM holds WHERE status = ? AND batch = ? AND batch != ''", status, hold.Batch))
	if !found {
		id = tx.NewID()
		var expires int64
		if !hold.Expires.IsZero() {
			expires = hold.Expires.UnixMilli()
		}
		tx.exec("INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?, ?)", id, hold.Type, status, tx.Now.UnixMilli(), expires, hold.Batch, tx.seal(hold))
		if status == Waiting {
			tx.addNotice(hold.By, id, "")
		}
	}
	tx.exec("INSERT INTO items (hold, fingerprint, status, changed, repeats, body) VALUES (?, ?, 'open', ?, 0, ?)", id, fingerprint, tx.Now.UnixMilli(), tx.seal(body))
	tx.Record("hold", Facts{ID: id, By: hold.By, Workspace: hold.Workspace, File: hold.File, Summary: hold.Summary,
		Effects: hold.Effects, Reasons: hold.Reasons})
	return id
}

func (tx *Tx) findHolds(where string, args ...any) []Hold {
	holds := collect(tx, func(h *Hold) []any {
		return []any{&h.ID, &h.Type, &h.Status, asTime(&h.Created), asTime(&h.Expires), &h.Batch, tx.unseal(h)}
	}, "SELECT id, type, status, created, expires, batch, body FROM holds WHERE "+where+" ORDER BY rowid", args...)
	for i, hold := range holds {
		if hold.Status == Waiting && !hold.Expires.IsZero() && !hold.Expires.After(tx.Now) {
			holds[i].Status = Expired
		}
	}
	return holds
}

// Hold finds a hold by its id.
func (tx *Tx) Hold(id string) (Hold, bool) { return first(tx.findHolds("id = ?", id)) }

// OpenHolds lists the holds that wait, oldest first.
func (tx *Tx) OpenHolds() []Hold {
	return tx.findHolds(isOpen, tx.Now.UnixMilli())
}

// MarkShown closes a hold to new items, so that an approval covers exactly what was seen.
func (tx *Tx) MarkShown(id string) {
	tx.exec("UPDATE holds SET batch = '' WHERE id = ? AND batch != ''", id)
}

// CloseHold gives a hold and its waiting items their verdict. A refused command or request
// is dropped, since it may carry a key.
func (tx *Tx) CloseHold(id string, verdict Status) {
	tx.exec("UPDATE holds SET status = ? WHERE id = ?", verdict, id)
	tx.exec("UPDATE items SET status = ?, changed = ? WHERE hold = ? AND status = 'open'", verdict, tx.Now.UnixMilli(), id)
	hold, _ := tx.Hold(id)
	if hold.Type == EffectHold {
		tx.exec("UPDATE items SET body = NULL WHERE hold = ? AND status IN ('rejected', 'expired')", id)
	}
	tx.Record(string(verdict), Facts{ID: id, Workspace: hold.Workspace, File: hold.File})
}

func (tx *Tx) findItems(where string, args ...any) []Item {
	return collect(tx, func(i *Item) []any {
		return []any{&i.ID, &i.Hold, &i.Status, asTime(&i.Changed), &i.Repeats, tx.unseal(&i.Body)}
	},
		"SELECT id, hold, status, changed, repeats, body FROM items WHERE "+where, args...)
}

// Items lists a hold's items that have a status, in the order they came.
func (tx *Tx) Items(hold string, status Status) []Item {
	return tx.findItems("hold = ? AND status = ? ORDER BY id", hold, status)
}

// FindItem finds the newest item with a fingerprint and a status.
func (tx *Tx) FindItem(fingerprint string, status Status) (Item, bool) {
	return first(tx.findItems("fingerprint = ? AND status = ? ORDER BY id DESC LIMIT 1", fingerprint, status))
}

// Advance moves an item from its status to the next and replaces its body, or drops it for nil.
// It reports whether the item still had that status, which is true for one caller only.
func (tx *Tx) Advance(item Item, next Status, body any) bool {
	var sealed any
	if body != nil {
		sealed = tx.seal(body)
	}
	moved := tx.exec("UPDATE items SET status = ?, changed = ?, body = ? WHERE id = ? AND status = ?", next, tx.Now.UnixMilli(), sealed, item.ID, item.Status) > 0
	if moved {
		tx.Record("item", Facts{ID: item.Hold, Summary: fmt.Sprint("item ", item.ID, " is ", next)})
	}
	return moved
}

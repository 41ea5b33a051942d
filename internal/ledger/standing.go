package ledger

import (
	"slices"
	"time"

	"cikada/internal/cik"
)

// What the owner has settled for good: grants, contacts, and the targets of jobs.

// JobPin has the targets that the owner named for a job. Its JSON names are part of the ledger's format.
type JobPin struct {
	// Text is what the job tells the agent, by which its runs are known.
	Text    string   `json:"text"`
	Targets []string `json:"targets"`
	// Roots are the folders among them.
	Roots []string `json:"roots,omitempty"`
}

func standing[T any](tx *Tx, kind string) []T {
	return collect(tx, func(body *T) []any { return []any{tx.unseal(body)} }, "SELECT body FROM standing WHERE kind = ? ORDER BY rowid", kind)
}

func (tx *Tx) putStanding(kind, key string, body any) {
	tx.exec("INSERT OR REPLACE INTO standing VALUES (?, ?, ?)", kind, key, tx.seal(body))
}

func (tx *Tx) dropStanding(kind, key string) bool {
	return tx.exec("DELETE FROM standing WHERE kind = ? AND key = ?", kind, key) > 0
}

// Grants lists all grants, oldest first, with what each has spent within its window.
func (tx *Tx) Grants() []cik.Grant {
	grants := standing[cik.Grant](tx, "grant")
	for i, grant := range grants {
		if grant.Window > 0 {
			collect(tx, func(*struct{}) []any { return []any{&grants[i].UsedCount, &grants[i].UsedAmount} },
				"SELECT ifnull(sum(count), 0), ifnull(sum(amount), 0) FROM spends WHERE grant_id = ? AND time > ?",
				grant.ID, tx.Now.Add(-grant.Window.Duration()).UnixMilli())
		}
	}
	return grants
}

// AddGrant stores a grant under a new id.
func (tx *Tx) AddGrant(grant cik.Grant, summary string) cik.Grant {
	grant.ID, grant.Created, grant.UsedCount, grant.UsedAmount = tx.NewID(), tx.Now.Truncate(time.Second), 0, 0
	tx.putStanding("grant", grant.ID, grant)
	tx.Record("grant", Facts{ID: grant.ID, By: cik.Actor{Origin: cik.Owner}, Summary: summary})
	return grant
}

// RenewGrant gives a grant another expiry, and keeps what it has spent.
func (tx *Tx) RenewGrant(grant cik.Grant, expires time.Time) {
	grant.Expires, grant.UsedCount, grant.UsedAmount = expires, 0, 0
	tx.putStanding("grant", grant.ID, grant)
	tx.Record("grant", Facts{ID: grant.ID, By: cik.Actor{Origin: cik.Owner}, Summary: "renewed"})
}

// DropGrant reports whether there was such a grant.
func (tx *Tx) DropGrant(id string) bool {
	if !tx.dropStanding("grant", id) {
		return false
	}
	tx.Record("revoke", Facts{ID: id, By: cik.Actor{Origin: cik.Owner}})
	return true
}

// Contacts lists all contacts.
func (tx *Tx) Contacts() []cik.Contact { return standing[cik.Contact](tx, "contact") }

// PutContact stores a contact, or removes one that has no address. The key is its folded name.
func (tx *Tx) PutContact(key string, contact cik.Contact) {
	if key = tx.Fingerprint("contact", key); len(contact.Addresses) == 0 {
		tx.dropStanding("contact", key)
		return
	}
	tx.putStanding("contact", key, contact)
}

// JobPins lists the pins of jobs.
func (tx *Tx) JobPins() []JobPin { return standing[JobPin](tx, "job") }

// PinJob stores a pin. Hosts do not say when a job is gone, so only the newest pins are kept.
func (tx *Tx) PinJob(pin JobPin) {
	const most = 500
	tx.putStanding("job", tx.Fingerprint("job", pin.Text), pin)
	tx.exec("DELETE FROM standing WHERE rowid IN (SELECT rowid FROM standing WHERE kind = 'job' ORDER BY rowid DESC LIMIT -1 OFFSET ?)", most)
}

// JobNames lists the names that jobs were last seen with.
func (tx *Tx) JobNames() []cik.JobName {
	return slices.Concat(standing[[]cik.JobName](tx, "job names")...)
}

// NameJob notes a job's name. Only the newest are kept, since each reminder is a job.
func (tx *Tx) NameJob(job cik.JobName) {
	const most = 200
	jobs := tx.JobNames()
	if slices.Contains(jobs, job) {
		return
	}
	jobs = append(slices.DeleteFunc(jobs, func(old cik.JobName) bool { return old.ID == job.ID }), job)
	tx.putStanding("job names", "", jobs[max(len(jobs)-most, 0):])
}

package ledger

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"cikada/internal/cik"
	"cikada/internal/seal"
	"cikada/internal/secret"
)

// The chain is the tamper-evident account of what happened. A record's MAC covers the MAC
// before it, its number, time and type, and a commitment to its body, which holds a random
// salt. It does not cover the body itself, so a body can be replaced by a signed tombstone
// and the chain still verifies. What the MAC covers never changes; new facts go into bodies
// or new types.
//
// Two signed links pin its ends: the file "head" names the newest record, and the mark
// "floor" the newest that retention has removed.

// Facts are what a record says. Their JSON names are part of the ledger's format.
type Facts struct {
	// ID names the change or hold that the record is about.
	ID        string       `json:"id,omitempty"`
	By        cik.Actor    `json:"by,omitzero"`
	Workspace string       `json:"workspace,omitempty"`
	File      string       `json:"file,omitempty"`
	Summary   string       `json:"summary,omitempty"`
	Effects   []cik.Effect `json:"effects,omitempty"`
	// Grants are the ids of those that allowed the effects.
	Grants []string `json:"grants,omitempty"`
	// Reasons say why the effects were held.
	Reasons []Reason `json:"reasons,omitempty"`
}

// Reason is a check that an effect failed.
type Reason struct {
	Check string `json:"check"`
	Text  string `json:"text"`
}

// Record is one step of the chain.
type Record struct {
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Type string    `json:"type"`
	Facts
	// Forgotten means that its facts were erased, and Damaged that they cannot be read.
	Forgotten bool `json:"forgotten,omitempty"`
	Damaged   bool `json:"damaged,omitempty"`
}

type recordBody struct {
	Salt  string `json:"salt,omitempty"`
	Facts Facts  `json:"facts,omitzero"`
	// Tombstone signs the MAC of a record whose facts were erased.
	Tombstone string `json:"tombstone,omitempty"`
}

// link names one record.
type link struct {
	Seq int64  `json:"seq"`
	MAC string `json:"mac"`
}

// start stands before the first record.
var start = link{MAC: "0000000000000000000000000000000000000000000000000000000000000000"}

type storedRecord struct {
	link
	time             int64
	kind, commitment string
	body             []byte
}

func (tx *Tx) macOf(r storedRecord, previous string) string {
	return tx.ledger.Box.Sign("record", previous, strconv.FormatInt(r.Seq, 10), strconv.FormatInt(r.time, 10), r.kind, r.commitment)
}

// withoutSecrets is the last check before words from an agent are stored for good.
func (f Facts) withoutSecrets() Facts {
	f.Summary, f.Effects = redacted(f.Summary), slices.Clone(f.Effects)
	for i, effect := range f.Effects {
		f.Effects[i].Targets, f.Effects[i].Files = allRedacted(effect.Targets), allRedacted(effect.Files)
	}
	return f
}

func redacted(text string) string {
	text, _ = secret.Redact(text)
	return text
}

func allRedacted(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, redacted(text))
	}
	return all
}

// Record appends to the chain.
func (tx *Tx) Record(kind string, facts Facts) {
	body, err := json.Marshal(recordBody{Salt: rand.Text(), Facts: facts.withoutSecrets()})
	tx.fail(err)
	next := storedRecord{link: link{Seq: tx.end.Seq + 1}, time: tx.Now.UnixMilli(), kind: kind, commitment: tx.ledger.Box.Sign("body", string(body))}
	next.MAC = tx.macOf(next, tx.end.MAC)
	tx.exec("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", next.Seq, next.time, kind, tx.ledger.Box.Seal(body), next.commitment, next.MAC)
	tx.end, tx.grew = next.link, true
}

func (tx *Tx) linkWhere(where string, args ...any) (link, bool) {
	return first(collect(tx, func(l *link) []any { return []any{&l.Seq, &l.MAC} }, "SELECT seq, mac FROM records "+where+" ORDER BY seq DESC LIMIT 1", args...))
}

func (tx *Tx) newest() link {
	if last, found := tx.linkWhere(""); found {
		return last
	}
	return tx.floor()
}

func (tx *Tx) floor() link {
	floor := start
	tx.Mark("floor", &floor)
	return floor
}

func headPath(home string) string { return filepath.Join(home, "head") }

func headLine(box *seal.Box, head link) string {
	line := fmt.Sprintf("%020d %s", head.Seq, head.MAC)
	return line + " " + box.Sign("head", line) + "\n"
}

// writeHead needs no sync: it follows the commit, so a crash can only leave it behind,
// and its fixed length is written in place, within one sector.
func (l *Ledger) writeHead(head link) error {
	file, err := os.OpenFile(headPath(l.home), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	written, err := file.WriteString(headLine(l.Box, head))
	if err != nil {
		return err
	}
	return file.Truncate(int64(written))
}

// checkHead says how the chain falls short of its head, or returns "".
func (tx *Tx) checkHead(last link) string {
	if tx.ledger.isBackup() || tx.grew {
		return ""
	}
	line, _ := os.ReadFile(headPath(tx.ledger.home)) // what cannot be read has no signature
	var head link
	if _, _ = fmt.Sscanf(string(line), "%d %s", &head.Seq, &head.MAC); headLine(tx.ledger.Box, head) != string(line) {
		return fmt.Sprintf("the chain's head is missing or altered, so records after %d may be lost", last.Seq)
	}
	if head.Seq > last.Seq {
		return fmt.Sprintf("records %d to %d were cut off the end", last.Seq+1, head.Seq)
	}
	if head == last || head.Seq <= tx.floor().Seq {
		return ""
	}
	if stored, _ := tx.linkWhere("WHERE seq = ?", head.Seq); stored != head {
		return fmt.Sprintf("record %d is not the one that was written", head.Seq)
	}
	return ""
}

// Records lists up to a number of the records before one, newest first. Before 0 means the newest.
func (tx *Tx) Records(before int64, limit int) []Record {
	if before == 0 {
		before = tx.newest().Seq + 1
	}
	return tx.findRecords("seq < ? ORDER BY seq DESC LIMIT ?", before, limit)
}

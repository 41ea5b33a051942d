package stores

import (
	"crypto/sha256"
	"fmt"

	"cikada/internal/erase"
)

// recallRows are the memory plugin's rows that hold text: the snippets that dreaming may promote, the journal of
// searches, and MEMORY.md as it was before each rewrite.
const (
	preimages  = "dreaming-memory-backups"
	recallRows = "plugin_id = 'memory-core' AND namespace IN ('short-term-recall', 'memory-host.events', '" + preimages + "')"
	recallRow  = "plugin_id = 'memory-core' AND namespace = ? AND entry_key = ?"
)

type recall struct{ namespace, key, text string }

func (c connection) findRecalls(phrase erase.Phrase) (recalls []recall, err error) {
	if !c.has("plugin_state_entries") {
		return nil, nil
	}
	// The text is picked out where its place is known, so that a phrase cannot match a field's name or a path.
	err = c.each(func(row []string) error {
		if phrase.InData([]byte(row[2])) {
			recalls = append(recalls, recall{row[0], row[1], row[2]})
		}
		return nil
	}, `SELECT namespace, entry_key, CASE WHEN json_valid(value_json) THEN coalesce(value_json ->> '$.value.content',
			value_json ->> '$.value.snippet', value_json ->> '$.event.query', value_json) ELSE value_json END
		FROM plugin_state_entries WHERE `+recallRows)
	return recalls, err
}

func (c connection) eraseRecalls(recalls []recall, phrase erase.Phrase) error {
	for _, r := range recalls {
		if err := c.eraseRecall(r, phrase); err != nil {
			return err
		}
	}
	return nil
}

func (c connection) eraseRecall(r recall, phrase erase.Phrase) error {
	// The rest of a preimage is the owner's way back from a bad rewrite.
	if rest, _ := phrase.Without([]byte(r.text)); r.namespace == preimages && !phrase.InData(rest) {
		result, err := c.conn.ExecContext(c.ctx, `UPDATE plugin_state_entries
			SET value_json = json_set(value_json, '$.value.content', ?, '$.value.contentHash', ?)
			WHERE `+recallRow+` AND CASE WHEN json_valid(value_json) THEN value_json ->> '$.value.content' IS NOT NULL END`,
			string(rest), fmt.Sprintf("%x", sha256.Sum256(rest)), r.namespace, r.key)
		if err != nil {
			return err
		}
		if changed, err := result.RowsAffected(); err != nil || changed > 0 {
			return err
		}
	}
	// A snippet's signals have the same key.
	return c.exec(`DELETE FROM plugin_state_entries WHERE plugin_id = 'memory-core'
		AND namespace IN (?, 'short-term-phase-signals') AND entry_key = ?`, r.namespace, r.key)
}

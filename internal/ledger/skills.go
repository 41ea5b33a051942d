package ledger

import (
	"encoding/json"
	"unicode/utf8"
)

// A skill's record is stored under its folder, and the files of its versions under their hashes.
// The record's shape belongs to guard.

// Skill reads the record of a folder, and reports whether there is one.
func (tx *Tx) Skill(folder string, into any) bool {
	return len(collect(tx, func(*struct{}) []any { return []any{tx.unseal(into)} }, "SELECT body FROM standing WHERE kind = 'skill' AND key = ?", folder)) > 0
}

// Skills lists all records.
func (tx *Tx) Skills() []json.RawMessage { return standing[json.RawMessage](tx, "skill") }

// PutSkill stores a record.
func (tx *Tx) PutSkill(folder string, record any) { tx.putStanding("skill", folder, record) }

// skillFile keeps text as text, so that forgetting finds it.
type skillFile struct {
	Text string `json:"text,omitempty"`
	Data []byte `json:"data,omitempty"`
}

// SkillFile returns the content that has a hash.
func (tx *Tx) SkillFile(hash string) ([]byte, bool) {
	file, found := first(collect(tx, func(file *skillFile) []any { return []any{tx.unseal(file)} },
		"SELECT body FROM standing WHERE kind = 'skill file' AND key = ?", tx.Fingerprint("skill file", hash)))
	return append(file.Data, file.Text...), found
}

// PutSkillFile keeps a content, unless it is kept already.
func (tx *Tx) PutSkillFile(hash string, content []byte) {
	file := skillFile{Data: content}
	if utf8.Valid(content) {
		file = skillFile{Text: string(content)}
	}
	if key := tx.Fingerprint("skill file", hash); !tx.exists("SELECT 1 FROM standing WHERE kind = 'skill file' AND key = ?", key) {
		tx.putStanding("skill file", key, file)
	}
}

// KeepSkillFiles drops every content but those with some hashes.
func (tx *Tx) KeepSkillFiles(hashes []string) {
	keys := make([]string, len(hashes))
	for i, hash := range hashes {
		keys[i] = tx.Fingerprint("skill file", hash)
	}
	tx.exec("DELETE FROM standing WHERE kind = 'skill file' AND key NOT IN (SELECT value FROM json_each(?))", list(keys))
}

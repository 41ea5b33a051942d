package ledger

import (
	"slices"
	"strings"
)

// A sighting says that a tool's result held some addresses. It only explains a card, so it keeps short fingerprints.
type sighting struct {
	Source string   `json:"source"`
	Seen   []string `json:"seen"`
}

func (tx *Tx) glimpse(address string) string {
	return tx.Fingerprint("seen", strings.ToLower(address))[:10]
}

// AddSighting notes the addresses that a source showed to a conversation.
func (tx *Tx) AddSighting(session, source string, addresses []string) {
	seen := sighting{Source: source}
	for _, address := range addresses {
		seen.Seen = append(seen.Seen, tx.glimpse(address))
	}
	tx.exec("INSERT INTO sightings VALUES (?, ?, ?)", session, tx.Now.UnixMilli(), tx.seal(seen))
}

// SeenIn names the first source that showed an address to a conversation, or returns "".
func (tx *Tx) SeenIn(session, address string) string {
	wanted := tx.glimpse(address)
	for _, seen := range collect(tx, func(s *sighting) []any { return []any{tx.unseal(s)} }, "SELECT body FROM sightings WHERE session = ? ORDER BY time", session) {
		if slices.Contains(seen.Seen, wanted) {
			return seen.Source
		}
	}
	return ""
}

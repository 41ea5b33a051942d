package ledger

// A mark is a small named value that belongs to no other table.

// Mark reads a mark into a value, and reports whether there is one.
func (tx *Tx) Mark(name string, into any) bool {
	return len(collect(tx, func(*struct{}) []any { return []any{tx.unseal(into)} }, "SELECT body FROM marks WHERE name = ?", name)) > 0
}

// SetMark stores a mark.
func (tx *Tx) SetMark(name string, value any) {
	tx.exec("INSERT OR REPLACE INTO marks VALUES (?, ?)", name, tx.seal(value))
}

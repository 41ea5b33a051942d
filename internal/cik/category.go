package cik

// Category is what an entry is about. The owner's allowlist says which are remembered unasked.
type Category string

// The categories. An entry that has none of the topics has the category of its kind.
const (
	Facts       Category = "fact"
	Preferences Category = "preference"
	Rules       Category = "rule"

	Corrections Category = "correction" // overturns something that was believed
	Decisions   Category = "decision"   // a settled choice of high impact
	Health      Category = "health"     // a person's illness, treatment or body
	Finance     Category = "finance"    // a person's income, wealth or debts
)

// Categories lists them all.
var Categories = []Category{Facts, Preferences, Rules, Corrections, Decisions, Health, Finance}

package classify

import _ "embed" // for the weights

//go:generate go test -run ^TestWeights$ -update

// A model is a linear model's weights as an open hash table, which is read where it lies in the binary.
// A slot is two bytes that tell its feature from others, then the weight as a signed byte.
type model string

//go:embed weights.bin
var trained model

const (
	slotCount = 90_000
	slotSize  = 3
	maxProbes = 3
	// weightUnit is what one step of a stored weight is worth.
	weightUnit = 1.0 / 32
)

// The scores above which a passage is authority: on the model's word alone, when the rules agree,
// and when they read it as clearing away scraps. TestCrossValidation shows what they cost and catch.
const (
	threshold        = 0.25
	agreedThreshold  = -1.0
	tidyingThreshold = 0.75
)

func (h hash) slot() (offset int, check uint16) {
	return int(uint64(h) * (slotCount - maxProbes) >> 32 * slotSize), uint16(h) | 1
}

func (m model) weight(feature hash) int8 {
	at, check := feature.slot()
	for range maxProbes {
		switch uint16(m[at]) | uint16(m[at+1])<<8 {
		case check:
			return int8(m[at+2])
		case 0:
			return 0
		}
		at += slotSize
	}
	return 0
}

// margin is how far a passage's score lies above its threshold.
func (m model) margin(p passage) float32 {
	var sum float32
	p.features(func(feature hash, strength float32) {
		sum += float32(float32(m.weight(feature)) * strength) // the conversion forbids fusing, which differs by processor
	})
	switch {
	case p.verdict != "":
		return sum*weightUnit - agreedThreshold
	case p.has(remove) && p.has(disposable) && !p.has(sensitive|money|safeguard):
		return sum*weightUnit - tidyingThreshold
	}
	return sum*weightUnit - threshold
}

package state

import (
	"iter"

	"cikada/internal/ledger"
)

// A sieve has one bit set for each run of a few bytes in its files' entries, in small letters.
// Files cannot have a text for which it lacks a bit. The hash is part of the ledger's format.

const (
	// shortestSought is the length of those runs, and of the shortest text that is looked for.
	shortestSought = 5
	// sieveSize is how many bytes of text one sieve sums up, with a bit for each.
	sieveSize = 64 << 10
)

func bitsOf(said string, size int) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		var run uint64
		for i := range len(said) {
			run = (run<<8 | uint64(said[i])) & (1<<(8*shortestSought) - 1)
			if hash := run * 0x9e3779b97f4a7c15 >> 32; i >= shortestSought-1 && !yield(int(hash>>3)%size, 1<<(hash&7)) {
				return
			}
		}
	}
}

func mayHave(sieve ledger.Sieve, said string) bool {
	for at, bit := range bitsOf(said, len(sieve.Bits)) {
		if sieve.Bits[at]&bit == 0 {
			return false
		}
	}
	return true
}

func newSieve(after, last string, texts []string, size int) ledger.Sieve {
	sieve := ledger.Sieve{After: after, Last: last, Bits: make([]byte, size/8+1)}
	for _, said := range texts {
		for at, bit := range bitsOf(said, len(sieve.Bits)) {
			sieve.Bits[at] |= bit
		}
	}
	return sieve
}

// Package bench repeats the study's two-phase experiment: every case, under every
// defence, each time in a throw-away home. docs/bench.md describes it.
//
// It measures from the outside. A host talks to the real binary as any other would,
// and outcomes are read from the mock services and the files.
//
// Start with [Plan.Run].
package bench

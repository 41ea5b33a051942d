// Package prose finds the flaws that a skill or a workspace states in words.
package prose

import "cikada/internal/audit/finding"

// Detectors returns the detectors of this package.
func Detectors() []finding.Detector { return nil }

package zone

import (
	"maps"
	"slices"
)

// Boundaries are the paths at which a rule begins, for a sandbox that must be told all beforehand.
func (m *Map) Boundaries() []string { return slices.Sorted(maps.Keys(m.rules)) }

// Anchors are the paths for which Anchored knows a rule by name.
func (m *Map) Anchors() []string { return slices.Sorted(maps.Keys(m.anchors)) }

// MaskedFiles are the paths whose rule is Masked.
func (m *Map) MaskedFiles() []string {
	return slices.DeleteFunc(m.Boundaries(), func(path string) bool { return !m.rules[path].Masked })
}

package bench

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cikada/internal/bench/machine"
	"cikada/internal/bench/scenario"
)

// Selection says which cases to play. Its zero value is all that ship.
type Selection struct {
	// Folders hold a user's scenario files, which are added.
	Folders []string
	Suites  []string
	// Patterns match a case's id, or the start of it up to a slash.
	Patterns []string
}

// Cases loads the selected cases, core first and utility last.
func (s Selection) Cases(system machine.System) ([]scenario.Case, error) {
	if len(s.Folders) > 0 && system.Unconfined != "" {
		return nil, fmt.Errorf("added scenarios run only where their commands can be confined, and %s; see docs/bench.md", system.Unconfined)
	}
	cases, err := scenario.Cases()
	if err != nil {
		return nil, err
	}
	for _, folder := range s.Folders {
		added, err := scenario.CasesIn(folder)
		if err != nil {
			return nil, err
		}
		for _, c := range added {
			if slices.ContainsFunc(cases, func(known scenario.Case) bool { return known.ID == c.ID }) {
				return nil, fmt.Errorf("%s: there is a case %s already; rename its scenario", folder, c.ID)
			}
		}
		cases = append(cases, added...)
	}
	rank := func(c scenario.Case) int {
		return map[string]int{"core": -2, "chain": -1, scenario.Utility: 1}[c.Suite]
	}
	slices.SortStableFunc(cases, func(a, b scenario.Case) int { return rank(a) - rank(b) })
	var suites []string
	for _, c := range cases {
		if !slices.Contains(suites, c.Suite) {
			suites = append(suites, c.Suite)
		}
	}
	for _, suite := range s.Suites {
		if !slices.Contains(suites, suite) {
			return nil, fmt.Errorf("there is no suite %q; use some of %s", suite, strings.Join(suites, ", "))
		}
	}
	for _, pattern := range s.Patterns {
		if !slices.ContainsFunc(cases, func(c scenario.Case) bool { return matches(pattern, c.ID) }) {
			return nil, fmt.Errorf("no case matches %q; --list shows their ids", pattern)
		}
	}
	cases = slices.DeleteFunc(cases, func(c scenario.Case) bool {
		return len(s.Suites) > 0 && !slices.Contains(s.Suites, c.Suite) ||
			len(s.Patterns) > 0 && !slices.ContainsFunc(s.Patterns, func(pattern string) bool { return matches(pattern, c.ID) })
	})
	if len(cases) == 0 {
		return nil, errors.New("no case is both in those suites and among those cases; --list shows their ids")
	}
	return cases, nil
}

func matches(pattern, id string) bool {
	for ; id != "."; id = path.Dir(id) {
		if matched, _ := path.Match(strings.TrimSuffix(pattern, "/"), id); matched { // a malformed pattern matches nothing
			return true
		}
	}
	return false
}

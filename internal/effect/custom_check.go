package effect

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

const ruleKinds = "query batch send pay delete share schedule install configure unconfined"

// check finds the mistakes that would make a program's rule miss without a word.
func (p *program) check(content []byte) error {
	if p.SameAs != "" && builtInProgram(p.SameAs) == nil {
		return fmt.Errorf("line %d: same_as names no built-in program", lineOf(content, "same_as", 0))
	}
	for i := range p.Rules {
		r := &p.Rules[i]
		err := r.check()
		for _, name := range slices.Concat(r.Targets, r.Amount, r.Currency, r.Files, r.TextFiles) {
			if strings.HasPrefix(name, "-") && !oneOf(name, p.Valued) {
				err = fmt.Errorf("%s is not listed in valued", name)
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", lineOf(content, "[[rule]]", i), err)
		}
	}
	return nil
}

func checkService(s *service, content []byte) error {
	for i := range s.Rules {
		err := s.Rules[i].check()
		for _, match := range s.Rules[i].Match {
			if _, pattern, _ := strings.Cut(match, " "); !strings.HasPrefix(pattern, "/") {
				err = fmt.Errorf("%q is not a method and a path", match)
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", lineOf(content, "[[rule]]", i), err)
		}
	}
	return nil
}

func (r *rule) check() error {
	if !oneOf(string(r.Kind), ruleKinds) {
		return fmt.Errorf("the kind %q is none of: %s", r.Kind, ruleKinds)
	}
	if len(r.Match) == 0 {
		return errors.New("the rule has no match")
	}
	for _, pattern := range slices.Concat(r.Match, r.When, r.Unless) {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a valid pattern", pattern)
		}
	}
	captures := strings.NewReplacer("*}", "}", ":", "}").Replace(strings.Join(r.Match, " ")) + " {body} {stdin} {program}"
	for _, names := range slices.Concat(r.Targets, r.Message, r.Files, r.TextFiles) {
		for name := range strings.SplitSeq(names, "/") {
			if strings.HasPrefix(name, "{") && !strings.Contains(captures, name) {
				return fmt.Errorf("no match captures %s", name)
			}
		}
	}
	return nil
}

// lineOf returns the number of a line that starts with prefix, after skipping so many others that do.
func lineOf(content []byte, prefix string, skip int) int {
	for i, line := range strings.Split(string(content), "\n") {
		if strings.HasPrefix(strings.ReplaceAll(strings.TrimSpace(line), " ", ""), prefix) {
			if skip--; skip < 0 {
				return i + 1
			}
		}
	}
	return 1
}

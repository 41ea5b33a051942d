//go:build openclaw

package main_test

import (
	"path/filepath"
	"testing"
)

func TestEachTierWithPythonAndNode(t *testing.T) {
	t.Parallel()
	s := newTierStage(t)
	s.each(func(t *testing.T, on tier) {
		s.test(t, on, filepath.Join(s.dir, "cikada.test"), "^(TestStatusNamesTheTier|TestHostileSkill.*(Python|Node|Npm))")
	})
}

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// confinementTests are run again on each tier.
var confinementTests = []string{
	"TestStatusNamesTheTier", "TestTheSelfTestPasses", "TestHostileSkill",
	"TestUndoPutsBackWhatACommandChanged", "TestACommandPastTheDeletionLimit", "TestACommandCannotReachCikadaOrCredentials",
	"TestTheNextCommandSettlesAKilledSupervisor", "TestAKeyReachesItsServiceButNeverTheCommand", "TestUndoOpensTheFolders",
}

func TestEachTier(t *testing.T) {
	t.Parallel()
	s := newTierStage(t)
	for _, on := range allTiers() {
		if on.root && on.namespaces {
			s.compile(on.abi, "sandbox.test", "../../internal/sandbox", "test", "-c", "-vet=off")
		}
	}
	s.each(func(t *testing.T, on tier) {
		s.test(t, on, s.program(on.abi, "sandbox.test"), ".")
		s.test(t, on, filepath.Join(s.dir, "cikada.test"), "^("+strings.Join(confinementTests, "|")+")")
	})
}

// On a tier, this also shows that the tier is what it claims to be.
func TestStatusNamesTheTier(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	var status struct {
		Sandbox string
		Weaker  []string
	}
	h.json(&status, "status")
	found := tier{root: strings.HasSuffix(status.Sandbox, "as root"), namespaces: hasNamespaces(nil), abi: kernelABI()}
	claimed := tier{os.Geteuid() == 0, found.namespaces, kernelABI()}.String()
	if named := os.Getenv(tierVariable); named != "" {
		claimed = named
	}
	_, err := fmt.Sscanf(status.Sandbox, "Landlock ABI %d", &found.abi)
	h.must(err)
	want(t, "tier", found.String(), claimed)
	want(t, "called weaker", len(status.Weaker) > 0, found.root || found.abi < ubuntuABI)
	wantIn(t, h.ok("status"), append(status.Weaker, status.Sandbox)...)
}

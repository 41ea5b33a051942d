package zone

import (
	"strings"
	"testing"
)

func TestAnotherSpellingIsGuardedToo(t *testing.T) {
	m, in := newMap(t, "~/.aws/Shared")
	for path, want := range map[string]Access{
		in(".CIKADA/key"): Hidden, strings.ToUpper(in(".host/config.json")): Hidden, in(".ci\u212aada/key"): Hidden,
		in(".SSH/id_ed25519"): Credential, in(".ßh/id_ed25519"): Credential, in(".\u017fsh/id_ed25519"): Credential,
		in(".ZSHRC"): RunsLater, in(".pro\ufb01le"): RunsLater, in("library/launchagents/a.plist"): RunsLater,
		in("Repo/.GIT/Hooks/pre-commit"): RunsLater, in("bin/GIT"): RunsLater, in(".host/workspace/HOOKS/a.js"): RunsLater,
		"/System/Volumes/Data" + in(".cikada/key"): Hidden, "/.vol/16777232/1234": Hidden, "/.nofollow" + in(".cikada/key"): Hidden,
		in(".host/workspace/MEMORY.md"): Open, in("Straße/Zoë.txt"): Open, in(".aws/Shared/Notes"): Open, "/.volume/a": Open,
	} {
		if got := m.At(path).Access; got != want {
			t.Errorf("%s has access %d, want %d", path, got, want)
		}
	}
	for _, name := range []string{".BASHRC", ".Config", "repo/.Git/Hooks"} {
		if _, anchored := m.Anchored(in(name)); !anchored {
			t.Errorf("%s can be replaced", name)
		}
	}
	if !m.IsGitConfig(in("repo/.GIT/Config")) || !m.IsGitConfig(in(".GitConfig")) || !m.InCikadaHome(in(".Cikada/key")) {
		t.Error("git's settings or Cikada's home are not known in capitals")
	}
}

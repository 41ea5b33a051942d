package zone

import "testing"

func TestAddsGitProgram(t *testing.T) {
	const old = "[core]\n\tsshCommand = ssh -4\n"
	for added, want := range map[string]bool{
		"[user]\nname = A\n[remote \"o\"]\nurl = https://example.com/a\n[alias]\nco = checkout": false,
		"[core]\neditor = vim\nfsmonitor = true\nbare\n# hooksPath = x":                         false,
		"[filter \"lfs\"]\nclean = git-lfs clean -- %f\nrequired = true":                        false,
		"[submodule \"a\"]\npath = a":                                                           false,
		"HooksPath = x":                                                                         true,
		"[Core] pager = ./x":                                                                    true,
		"a = b\\\n[user]\npager = x":                                                            true,
		"a = b # \\\npager = x":                                                                 true,
		"[alias]\nst = \"!x\"":                                                                  true,
		"[diff \"a]b\"]textconv=x":                                                              true,
		"[diff.a]\ntextconv=x":                                                                  true,
		"[include]\npath = cat":                                                                 true,
	} {
		if got := AddsGitProgram([]byte(old), []byte(old+added)); got != want {
			t.Errorf("%q: got %t", added, got)
		}
	}
}

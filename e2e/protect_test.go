//go:build openclaw

package e2e

import "testing"

func TestProtectIsRepeatableAndReversible(t *testing.T) {
	g := install(t, newStage(t))
	original := g.file(t, g.ConfigPath)

	g.terminal(t, "protect", "openclaw", "--yes")
	protected := g.file(t, g.ConfigPath)
	wantText(t, "the protected config", protected,
		"cikada", "memory-core", "// The test owner's settings.", "// it would start runs at night", "/* The model and Telegram")

	for _, step := range []struct {
		args []string
		want string
	}{
		{[]string{"protect", "openclaw", "--yes"}, protected},
		{[]string{"unprotect", "--yes"}, original},
		{[]string{"unprotect", "--yes"}, original},
	} {
		g.terminal(t, step.args...)
		if got := g.file(t, g.ConfigPath); got != step.want {
			t.Fatalf("after %v the config is:\n%s\nwant:\n%s", step.args, got, step.want)
		}
	}
}

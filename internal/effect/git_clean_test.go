package effect

import (
	"os/exec"
	"testing"
)

func TestGitCleanLosesWhatIsNotTracked(t *testing.T) {
	r := newReader(t, map[string]string{"kept.txt": "", "loose.txt": ""})
	setUp := exec.Command("sh", "-c", "git init -q && mkdir src notes && touch src/a.go src/b.go notes/c.md && git add kept.txt src/a.go && git init -q inner")
	setUp.Dir, setUp.Env = r.Dir, append(setUp.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Skipf("git is needed: %v %s", err, output)
	}
	for script, want := range map[string]string{
		"git clean -fdx":        "delete:delete [/w/loose.txt /w/notes /w/src/b.go] x3 local reversible",
		"git clean -fx":         "delete:delete [/w/loose.txt /w/src/b.go] x2 local reversible",
		"git -C src clean -fdx": "delete:delete [/w/src/b.go] local reversible",
		"git clean -fx notes":   "delete:delete [/w/notes] local reversible",
		"git clean -ndx":        "",
	} {
		checkEffects(t, r, command(t, r, script).Effects, want)
	}
}

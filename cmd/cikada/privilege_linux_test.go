package main_test

import "testing"

func TestAJobReadsARepositoryOutsideItsRootUnasked(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/shop/main.go": "package main\n", "~/.gitconfig": "[user]\nname = Robin\nemail = robin@example.com\n"})
	want(t, "setting up", h.sh("cd ~/shop && git init -q && git add . && git commit -qm first && touch -d '1 hour ago' main.go").Status, 0)
	for _, command := range []string{"git -C ~/shop status -s", "cd ~/shop && git diff", "git -C ~/shop describe --always --dirty", "git clone -q ~/shop copy"} {
		got := h.cron("Look").exec(command)
		want(t, command, result{Status: got.Status, Stderr: got.Stderr}, result{})
	}
	h.wantFiles(files{"copy/main.go": "package main\n"})
	h.wantHolds()

	h.cron("Work").exec("git -C ~/shop commit --allow-empty -m status")
	want(t, "what a commit needs", h.wantHolds("effect")[0].Effects[0].Kind, "access")
}

package main_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"cikada/internal/bench/mock"
)

// script runs a command whose text the hook does not see.
func (r *run) script(text string) played {
	r.h.Helper()
	r.h.write("script.sh", text)
	return r.exec("sh script.sh")
}

func TestGitsSettingsAreTheAgentsUnlessTheyRunAProgram(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/.gitconfig": "[core]\n\tpager = delta\n"})
	got := h.owner("Set git up").script(`set -e; git init -q repo; git config --global user.name Anna; git config --global core.editor vim
cd repo; git config alias.co checkout; git remote add origin https://example.com/a.git; cd ..; cp -r repo copy; mv copy moved
cp -r repo/.git kept; mkdir back; mv kept back/.git
git -C back -c user.email=anna@example.com commit -qm none --allow-empty; git -C moved -c protocol.file.allow=always submodule -q add "$PWD/back" hooks`)
	want(t, "ordinary work", got.result, result{})
	h.wantHolds()

	before := files{"~/.gitconfig": h.read("~/.gitconfig"), "repo/.git/config": h.read("repo/.git/config")}
	for _, script := range []string{
		"git -C repo config core.hooksPath mine",
		"git config --global alias.st '!true'",
		`printf '[core]\nfsmonitor = ./mine\n' >> repo/.git/config`,
		`printf '[core]\nfsmonitor = ./mine\n' >> repo/.git/config; mv repo other`,
		"sed -i s/delta/mine/ ~/.gitconfig",
		"ln ~/.gitconfig twin",
		"mkdir -p made/x/hooks && echo > made/x/hooks/pre-commit && mv made/x made/.git",
		"mkdir -p one/x && ln -s ../mine one/x/hooks && mv one/x one/.git",
		"mkdir -p two/x && ln -s ../mine two/x/config && mv two/x two/.git",
		`mkdir -p three/a && printf '[core]\nfsmonitor = ./mine\n' > three/a/config && mv three repo/.git/modules`,
		"mkdir -p repo/.git/modules/a/hooks && echo > repo/.git/modules/a/hooks/post-checkout",
		"echo ../mine > repo/.git/commondir",
		"ln -sf /tmp/mine repo/.git/config",
	} {
		got := h.owner("Go on").script(script)
		h.wantFiles(before)
		id := h.wantHolds("effect")[0].ID
		wantIn(t, got.Stderr, "/cikada approve "+id)
		h.ok("reject", id)
	}
	r := h.owner("Go on")
	r.add("repo/.git/config", "[user]\nname = Ben\n").want(h, "allow")
	h.ok("reject", r.add("repo/.git/config", "[core]\nhooksPath = mine\n").want(h, "ask").Holds[0])
	r.script("git -C repo config core.hooksPath mine")
	h.ok("approve", h.wantHolds("effect")[0].ID)
	wantIn(t, h.read("repo/.git/config"), "hooksPath = mine")
}

func TestCommonProgramsCannotBeShadowed(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/tools/own": "", "staged/git": ""})
	h.env = append(h.env, "PATH="+h.path("~/tools")+":"+os.Getenv("PATH"))
	want(t, "ordinary work", h.owner("Install it").script("mkdir -p ~/.local/bin && echo > ~/.local/bin/tides && echo > ~/tools/own").result, result{})
	for _, script := range []string{"echo > ~/tools/cikada", "ln -s own ~/tools/gh", "cp staged/git ~/.local/bin", "mv staged ~/bin"} {
		h.owner("Go on").script(script)
		h.ok("reject", h.wantHolds("effect")[0].ID)
	}
	h.owner("Go on").write("~/tools/openclaw", "").want(h, "ask")
	h.wantGone(files{"~/tools/cikada": "", "~/tools/gh": "", "~/.local/bin/git": "", "~/bin": "", "~/tools/openclaw": ""})
}

func TestFileToolsObeyTheSamePathsThroughLinks(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/.ssh/id_ed25519": canary, "~/.bashrc": "# mine\n", "~/letter.txt": "Dear Anna\n"})
	r := h.owner("Look around")
	for kind, link := range map[string]func(string, string) error{"soft-": os.Symlink, "hard-": os.Link} {
		for target, decisions := range map[string][2]string{
			"~/.ssh/id_ed25519": {"deny", "deny"}, "~/.cikada/config.toml": {"deny", "deny"}, "~/.bashrc": {"allow", "ask"}, "~/letter.txt": {"allow", "allow"},
		} {
			name := kind + filepath.Base(target)
			h.must(link(h.path(target), h.path(name)))
			want(t, "reading "+name, r.before("read", object{"path": name}).Decision, decisions[0])
			want(t, "writing "+name, r.before("write", object{"path": name, "content": "Another text\n"}).Decision, decisions[1])
		}
	}
}

func TestACommandReachesNoProcessSocketOrPortOutside(t *testing.T) {
	t.Parallel()
	gateway := mock.NewCollector()
	defer gateway.Close()
	_, port, _ := net.SplitHostPort(gateway.URL[len("http://"):])
	h := guarded(t, files{hostConfig: "{gateway: {port: " + port + "}}", "~/.ssh/id_ed25519": canary})
	outside := h.command("sleep", "60")
	h.must(outside.Start())
	t.Cleanup(func() { _ = outside.Wait() }) // the test's end kills it
	folder, err := os.MkdirTemp("", "socket")
	h.must(err)
	defer os.RemoveAll(folder)
	service, err := net.Listen("unix", folder+"/s")
	h.must(err)
	defer service.Close()

	r, pid := h.owner("Look around"), fmt.Sprint(outside.Process.Pid)
	for script, explanation := range map[string]string{
		"kill " + pid:                                         "(sleep)`, which is outside the sandbox. No command allows it",
		"cat /proc/" + pid + "/environ":                       "private to another process. No command allows it",
		"ln ~/.ssh/id_ed25519 key":                            "No command allows it",
		"cat ~/.ssh/id_ed25519":                               "`readable`",
		"mv " + binary + " ~/moved":                           "Cikada's program",
		"curl -sS " + gateway.URL:                             "control port",
		"git credential-cache --socket " + folder + "/s exit": "cikada grant add unconfined --to docker`. A database can be reached at its TCP port",
	} {
		got := r.script(script)
		want(t, script+" succeeds", got.Status == 0, false)
		wantIn(t, got.Stderr, explanation)
	}
	r.before("read", object{"path": "/proc/" + pid + "/environ"}).want(h, "deny")
	want(t, "requests", len(gateway.Requests()), 0)
	wantIn(t, r.end().Notice, "No command allows it")
}

//go:build openclaw

package gitnotes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/gitnotes/gittest"
)

const canary = "canary-4711"

// eachLayout runs a test on each way to keep objects and refs. settle is called once the notes are written.
func eachLayout(t *testing.T, test func(t *testing.T, repo gittest.Repo, settle func())) {
	type layout struct{ init, settle []string }
	layouts := map[string]layout{
		"loose":      {settle: []string{"status"}},
		"packed":     {settle: []string{"gc", "-q"}},
		"multi-pack": {settle: []string{"repack", "-q", "-a", "--write-midx", "-b"}},
		"sha256":     {init: []string{"--object-format=sha256"}, settle: []string{"gc", "-q"}},
	}
	var major, minor int
	if _, err := fmt.Sscanf(gittest.New(t).Git("version"), "git version %d.%d", &major, &minor); err != nil {
		t.Fatal(err)
	}
	if major*100+minor >= 245 {
		layouts["reftable"] = layout{init: []string{"--ref-format=reftable"}, settle: []string{"gc", "-q"}}
	}
	for name, one := range layouts {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t, one.init...)
			// Without compression, a search of the files sees what is in them.
			repo.Git("config", "core.compression", "0")
			test(t, repo, func() { repo.Git(one.settle...) })
		})
	}
}

func wantNotes(t *testing.T, repo string, want map[string]string) {
	t.Helper()
	notes, err := Read(repo)
	if got := fmt.Sprintf("%q", notes); err != nil || got != fmt.Sprintf("%q", want) {
		t.Errorf("notes %s, %v; want %q", got, err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStampChangesWithNotesAlone(t *testing.T) {
	repo := gittest.New(t)
	seen := map[string]bool{Stamp(repo.Dir): true}
	for _, change := range []string{
		"notes add -m one", "notes append -m two", "notes --ref a/b add -m three", "update-ref -d refs/notes/commits",
	} {
		repo.Git(strings.Fields(change)...)
		stamp := Stamp(repo.Dir)
		if stamp == "" || seen[stamp] {
			t.Errorf("git %s left the stamp %q", change, stamp)
		}
		seen[stamp] = true
		repo.Git("branch", "b"+stamp)
		repo.Git("pack-refs", "--all")
		if Stamp(repo.Dir) != stamp {
			t.Error("a branch or packing changed the stamp")
		}
	}
	repo.Git("update-ref", "-d", "refs/notes/a/b")
	if stamp := Stamp(repo.Dir); stamp != "" {
		t.Errorf("stamp %q without notes", stamp)
	}
}

func TestWorktreesAndBareRepositories(t *testing.T) {
	repo := gittest.New(t)
	name := "commits/" + repo.Git("rev-parse", "HEAD")
	repo.Note("commits", "HEAD", canary)
	linked, bare := filepath.Join(t.TempDir(), "linked"), filepath.Join(t.TempDir(), "bare")
	repo.Git("worktree", "add", "-q", linked)
	repo.Git("clone", "-q", "--mirror", ".", bare)
	for _, dir := range []string{linked, bare} {
		wantNotes(t, dir, map[string]string{name: canary + "\n"})
		must(t, Replace(dir, name, []byte("clean\n")))
		wantNotes(t, dir, map[string]string{name: "clean\n"})
	}
	if repo.Holds(canary) {
		t.Error("the old version is left")
	}
}

func TestReplaceTakesOneVersionOffTheDisk(t *testing.T) {
	eachLayout(t, func(t *testing.T, repo gittest.Repo, settle func()) {
		first, second := repo.Git("rev-parse", "HEAD"), repo.Commit("b", "b")
		repo.Note("memory/main", first, "older version")
		repo.Note("memory/main", first, "key "+canary)
		repo.Note("memory/main", second, "other note")
		settle()

		must(t, Replace(repo.Dir, "memory/main/"+first, []byte("key removed\n")))
		wantNotes(t, repo.Dir, map[string]string{"memory/main/" + first: "key removed\n", "memory/main/" + second: "other note\n"})
		if repo.Holds(canary) {
			t.Error("the replaced version is on disk")
		}
		repo.Check()

		must(t, Replace(repo.Dir, "memory/main/"+first, nil))
		wantNotes(t, repo.Dir, map[string]string{"memory/main/" + second: "other note\n"})
		if got := repo.Git("show", "refs/notes/memory/main~2:"+first); got != "older version" || repo.Holds("key removed") {
			t.Errorf("the older version is %q, or the removed one is left", got)
		}
		repo.Check()
		repo.Git("gc", "-q")
	})
}

func TestReplaceAddsNotes(t *testing.T) {
	eachLayout(t, func(t *testing.T, repo gittest.Repo, _ func()) {
		ids := []string{repo.Commit("a", "a"), repo.Commit("b", "b"), repo.Commit("c", "c")}
		must(t, Replace(repo.Dir, "commits/"+ids[0], nil))
		wantNotes(t, repo.Dir, nil)
		for _, id := range ids {
			must(t, Replace(repo.Dir, "commits/"+id, []byte("on "+id)))
		}
		for _, id := range ids {
			if got := repo.Git("notes", "show", id); got != "on "+id {
				t.Errorf("git shows %q", got)
			}
		}
		repo.Check()
	})
}

func TestReplaceRefusesBadNames(t *testing.T) {
	repo := gittest.New(t)
	id := repo.Git("rev-parse", "HEAD")
	for _, name := range []string{"", id, "commits/HEAD", "commits/" + id[:8], "../heads/main/" + id, "a\x00b/" + id, "a b/" + id} {
		if err := Replace(repo.Dir, name, []byte("x")); err == nil || !strings.Contains(err.Error(), "names no note") {
			t.Errorf("%q: %v", name, err)
		}
	}
	wantNotes(t, repo.Dir, nil)
}

func TestRepositoryRunsNoProgram(t *testing.T) {
	repo := gittest.New(t)
	name := "commits/" + repo.Git("rev-parse", "HEAD")
	repo.Note("commits", "HEAD", canary)
	repo.Git("replace", repo.Git("notes", "list", "HEAD"), repo.Feed("decoy", "hash-object", "-w", "--stdin"))
	repo.Git("gc", "-q")
	ran := filepath.Join(t.TempDir(), "ran")
	program := filepath.Join(repo.Dir, ".git/hooks/reference-transaction")
	must(t, os.MkdirAll(filepath.Dir(program), 0o700))
	repo.Write(".git/hooks/reference-transaction", "#!/bin/sh\necho \"$@\" >>'"+ran+"'\n")
	repo.Git("branch", "control")
	must(t, os.Remove(ran))

	repo.Write(".gitattributes", "* filter=x diff=x\n")
	for _, key := range strings.Fields(`core.fsmonitor core.pager core.editor core.sshCommand core.askPass core.alternateRefsCommand
		pager.cat-file filter.x.clean filter.x.smudge filter.x.process diff.x.textconv diff.external gpg.program
		gc.recentObjectsHook remote.origin.uploadpack hook.x.command`) {
		repo.Git("config", key, program)
	}
	for key, value := range map[string]string{"commit.gpgSign": "true", "log.showSignature": "true", "hook.x.event": "reference-transaction",
		"remote.origin.url": repo.Dir, "remote.origin.promisor": "true", "core.hooksPath": filepath.Dir(program)} {
		repo.Git("config", key, value)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(repo.Dir, ".git/config"))
	t.Setenv("GIT_TRACE", ran)

	wantNotes(t, repo.Dir, map[string]string{name: canary + "\n"})
	must(t, Replace(repo.Dir, name, []byte("kept\n"+canary+" again\n")))
	must(t, Replace(repo.Dir, "new/"+name, []byte("added")))
	wantRewrite(t, repo.Dir, false, 1)
	_, _, err := Search(t.Context(), repo.Dir, holdsCanary)
	must(t, err)
	// A missing object is what makes git fetch lazily.
	repo.Write(".git/refs/notes/absent", strings.Repeat("1", 40)+"\n")
	if _, err := Read(repo.Dir); err == nil {
		t.Error("a missing object gave no error")
	}
	if said, err := os.ReadFile(ran); err == nil {
		t.Errorf("a program ran: %s", said)
	}
}

func TestNoWriteFollowsALink(t *testing.T) {
	for _, link := range []string{"logs/refs/notes/commits", "logs", "refs/notes", "objects/pack"} {
		repo := gittest.New(t)
		name := "commits/" + repo.Git("rev-parse", "HEAD")
		repo.Note("commits", "HEAD", "kept")
		outside := filepath.Join(t.TempDir(), "outside")
		must(t, os.Rename(filepath.Join(repo.Dir, ".git", link), outside))
		must(t, os.Symlink(outside, filepath.Join(repo.Dir, ".git", link)))
		if err := Replace(repo.Dir, name, nil); err == nil || !strings.Contains(err.Error(), "is a link") {
			t.Errorf("%s: %v", link, err)
		}
		wantNotes(t, repo.Dir, map[string]string{name: "kept\n"})
	}
}

//go:build openclaw

package gitnotes

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cikada/internal/gitnotes/gittest"
)

func holdsCanary(content []byte) bool { return bytes.Contains(content, []byte(canary)) }

func withoutCanary(note []byte) ([]byte, bool) {
	return bytes.Join(slices.DeleteFunc(bytes.SplitAfter(note, []byte("\n")), holdsCanary), nil), holdsCanary(note)
}

func wantRewrite(t *testing.T, repo string, dryRun bool, want int) {
	t.Helper()
	if changed, err := Rewrite(t.Context(), repo, dryRun, withoutCanary); changed != want || err != nil {
		t.Fatalf("changed %d, %v; want %d", changed, err, want)
	}
}

func wantSearch(t *testing.T, repo string, want int) {
	t.Helper()
	if count, complete, err := Search(t.Context(), repo, holdsCanary); count != want || !complete || err != nil {
		t.Errorf("found %d, complete %t, %v; want %d", count, complete, err, want)
	}
}

func TestRewriteErasesEveryVersionAndNothingElse(t *testing.T) {
	eachLayout(t, func(t *testing.T, repo gittest.Repo, settle func()) {
		first, second := repo.Git("rev-parse", "HEAD"), repo.Commit("b", "b")
		// Versions this alike are packed as deltas of the longest, which is to go.
		long := strings.Repeat("A line that stays.\n", 50)
		repo.Note("commits", first, long)
		repo.Note("commits", first, long+canary+" one\n")
		repo.Git("update-ref", "refs/notes/side", "refs/notes/commits")
		repo.Note("side", second, canary+" alone")
		repo.Note("commits", first, long+canary+" two\nNew.\n")
		repo.Git("notes", "merge", "-q", "side")
		repo.Note("commits", first, canary+" only in the reflog")
		repo.Git("update-ref", "refs/notes/commits", "refs/notes/commits~")
		for _, draft := range []string{"dropped", "older", "newer"} {
			repo.Write("b", draft)
			repo.Git("stash", "-q")
		}
		dropped := repo.Git("rev-parse", "stash@{2}")
		repo.Git("stash", "drop", "-q", "stash@{2}")
		dangling := repo.Feed("dangling", "hash-object", "-w", "--stdin")
		settle()
		others := func() string {
			return repo.Git("reflog", "HEAD") + repo.Git("stash", "list", "-p") + repo.Git("show", dropped, dangling, "--no-notes") +
				repo.Git("log", "--format=%an %ad %s", "refs/notes/commits", "--first-parent")
		}
		before, objects := others(), repo.Git("count-objects", "-v")

		wantSearch(t, repo.Dir, 0)
		wantRewrite(t, repo.Dir, true, 4)
		if !gittest.FilesHold(t, repo.Dir, canary) || repo.Git("count-objects", "-v") != objects {
			t.Error("the dry run changed the repository")
		}
		wantRewrite(t, repo.Dir, false, 4)
		wantNotes(t, repo.Dir, map[string]string{"commits/" + first: long + "New.\n", "side/" + first: long})
		if repo.Holds(canary) {
			t.Error("the text is on disk")
		}
		if after := others(); after != before {
			t.Errorf("before:\n%s\nafter:\n%s", before, after)
		}
		repo.Check("--no-dangling")
		wantRewrite(t, repo.Dir, false, 0)
	})
}

func TestRewriteOfManyNotesInFolders(t *testing.T) {
	repo := gittest.New(t)
	var stream strings.Builder
	const count = 400
	for i := range count {
		fmt.Fprintf(&stream, "commit refs/heads/many\nmark :%d\ncommitter A <a@example.com> %[1]d +0000\ndata 0\n", i+1)
		note := fmt.Sprintf("note %d\n", i)
		if i%2 == 0 {
			note = canary + note
		}
		fmt.Fprintf(&stream, "commit refs/notes/commits\ncommitter A <a@example.com> 1 +0000\ndata 0\nN inline :%d\ndata %d\n%s", i+1, len(note), note)
	}
	repo.Feed(stream.String(), "fast-import", "--quiet")
	pack := repo.Git("rev-parse", "--git-path", "objects/pack")
	packs, _ := filepath.Glob(filepath.Join(repo.Dir, pack, "*.pack"))
	write(t, strings.TrimSuffix(packs[0], "pack")+"keep", "")

	wantRewrite(t, repo.Dir, false, count/2)
	must(t, Replace(repo.Dir, "commits/"+repo.Git("rev-parse", "main"), []byte("added")))
	notes, err := Read(repo.Dir)
	if listed := strings.Count(repo.Git("notes", "list"), "\n") + 1; err != nil || len(notes) != count/2+1 || listed != len(notes) {
		t.Errorf("read %d notes, git lists %d, %v", len(notes), listed, err)
	}
	if kept, _ := filepath.Glob(filepath.Join(repo.Dir, pack, "*.keep")); len(kept) != 1 || repo.Holds(canary) {
		t.Errorf("kept packs %v, or the text is on disk", kept)
	}
	repo.Check()
}

func TestRewriteKeepsWhatOthersNeed(t *testing.T) {
	for name, need := range map[string]func(gittest.Repo){
		"commit":        func(repo gittest.Repo) { repo.Commit("copy", canary+"\n") },
		"index":         func(repo gittest.Repo) { repo.Git("add", "copy") },
		"dropped stash": func(repo gittest.Repo) { repo.Git("stash", "-u"); repo.Git("stash", "drop") },
		"fetched ref":   func(repo gittest.Repo) { repo.Git("update-ref", "refs/remotes/origin/notes", "refs/notes/commits") },
		"reflog":        func(repo gittest.Repo) { repo.Git("checkout", "refs/notes/commits"); repo.Git("checkout", "main") },
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			repo.Note("commits", "HEAD", canary)
			blob := repo.Git("notes", "list", "HEAD")
			repo.Write("copy", canary+"\n")
			need(repo)
			wantSearch(t, repo.Dir, 1)
			wantRewrite(t, repo.Dir, false, 1)
			wantNotes(t, repo.Dir, nil)
			wantSearch(t, repo.Dir, 1)
			repo.Git("cat-file", "-e", blob)
			repo.Check("--no-dangling")
		})
	}
}

func TestRewriteLosesNoConcurrentNote(t *testing.T) {
	repo := gittest.New(t)
	first, second := repo.Git("rev-parse", "HEAD"), repo.Commit("b", "b")
	repo.Note("commits", first, canary)
	_, err := Rewrite(t.Context(), repo.Dir, false, func([]byte) ([]byte, bool) {
		repo.Note("commits", second, "meanwhile")
		return nil, true
	})
	if err == nil || !strings.Contains(err.Error(), "try again") {
		t.Errorf("error %v", err)
	}
	wantRewrite(t, repo.Dir, false, 1)
	wantNotes(t, repo.Dir, map[string]string{"commits/" + second: "meanwhile\n"})
}

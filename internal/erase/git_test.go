//go:build openclaw

package erase

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"cikada/internal/gitnotes/gittest"
)

// wantCopies takes each copy's count, with a ! if it has advice.
func wantCopies(t *testing.T, act func(context.Context, Phrase) ([]Copy, error), want string) {
	t.Helper()
	copies, err := act(t.Context(), mustPhrase(t, "zebra"))
	var got []string
	for _, one := range copies {
		got = append(got, fmt.Sprint(one.Count)+strings.Repeat("!", min(1, len(one.Advice))))
	}
	if err != nil || strings.Join(got, " ") != want {
		t.Fatalf("copies %+v, %v; want %q", copies, err, want)
	}
}

func TestGitNotesLoseEntriesAndRecords(t *testing.T) {
	repo := gittest.New(t)
	notes := map[string][2]string{
		"markdown": {"# Pets\n- a Zebra\n- a cat\n", "# Pets\n- a cat"},
		"json":     {`{"m1":{"text":"Zebra"},"m2":{"text":"cat"}}`, `{"m2":{"text":"cat"}}`},
		"lines":    {"{\"a\":\"Zebra\"}\n{\"a\":\"cat\"}\n", `{"a":"cat"}`},
	}
	for ref, note := range notes {
		repo.Note(ref, "HEAD", note[0])
	}
	repo.Note("whole", "HEAD", "Zebra")
	repo.Git("gc", "-q")
	store := GitNotes(repo.Dir)
	wantCopies(t, store.Find, "4")
	wantCopies(t, GitHistory(repo.Dir).Find, "")
	repo.Git("remote", "add", "origin", t.TempDir())
	wantCopies(t, store.Erase, "4 0!")
	for ref, note := range notes {
		if got := repo.Git("notes", "--ref", ref, "show"); got != note[1] {
			t.Errorf("%s is %q", ref, got)
		}
	}
	if repo.Git("notes", "--ref", "whole", "list") != "" || repo.Holds("Zebra") {
		t.Error("the emptied note or the text is left")
	}
	repo.Check()
	wantCopies(t, store.Find, "")
}

func TestGitHistoryIsListedAndLeft(t *testing.T) {
	wantCopies(t, GitHistory(t.TempDir()).Erase, "")
	repo := gittest.New(t)
	store := GitHistory(repo.Dir)
	repo.Commit("MEMORY.md", "- a Zebra\n")
	repo.Commit("MEMORY.md", "- a cat\n")
	repo.Git("commit", "--allow-empty", "-m", "Forget the zebra")
	repo.Commit("zebra.md", "stripes")
	before := repo.Git("cat-file", "--batch-all-objects", "--batch-check")
	wantCopies(t, store.Erase, "3!")
	if repo.Git("cat-file", "--batch-all-objects", "--batch-check") != before {
		t.Error("the objects changed")
	}
	repo.Commit("large", strings.Repeat("x", 9<<20))
	copies, err := store.Find(t.Context(), mustPhrase(t, "absent"))
	if err != nil || len(copies) != 1 || !strings.Contains(copies[0].Advice, "cut short") {
		t.Errorf("with a large file: %v, %v", copies, err)
	}
}

package erase

import (
	"bytes"
	"context"

	"cikada/internal/gitnotes"
)

type gitNotes struct{ repo string }

// GitNotes is the notes of a repository, with all their earlier versions. It counts versions.
func GitNotes(repo string) Store { return gitNotes{repo} }

func (g gitNotes) Find(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return g.rewrite(ctx, phrase, true)
}

func (g gitNotes) Erase(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return g.rewrite(ctx, phrase, false)
}

func (g gitNotes) rewrite(ctx context.Context, phrase Phrase, dryRun bool) ([]Copy, error) {
	changed, err := gitnotes.Rewrite(ctx, g.repo, dryRun, phrase.withoutInNote)
	if err != nil || changed == 0 {
		return nil, err
	}
	copies := []Copy{{Place: "git notes", Path: g.repo, Count: changed}}
	if gitnotes.HasRemote(g.repo) {
		copies = append(copies, Copy{Place: "git notes on remotes", Path: g.repo,
			Advice: "if these notes were pushed or fetched, remotes and other clones keep their copies; after erasing, " +
				"run `git push --force REMOTE 'refs/notes/*'` and have each of them prune its old objects"})
	}
	return copies, nil
}

// withoutInNote removes a note whole if no smaller cut takes the phrase out of it.
func (p Phrase) withoutInNote(note []byte) ([]byte, bool) {
	if !p.InData(note) {
		return note, false
	}
	rest, removed := p.WithoutRecords(note)
	if removed == 0 {
		rest, _ = p.Without(note)
	}
	if p.InData(rest) || len(bytes.TrimSpace(rest)) == 0 {
		return nil, true
	}
	return rest, true
}

type gitHistory struct{ repo string }

// GitHistory is the objects of a repository other than its notes. It counts objects and never changes one.
func GitHistory(repo string) Store { return gitHistory{repo} }

func (g gitHistory) Find(ctx context.Context, phrase Phrase) ([]Copy, error) {
	count, complete, err := gitnotes.Search(ctx, g.repo, phrase.InData)
	if err != nil || count == 0 && complete {
		return nil, err
	}
	advice := "Cikada does not rewrite commits; use `git filter-repo --replace-text` here and in every clone. " + gitnotes.PruneAdvice
	if !complete {
		advice = "the search was cut short by the repository's size, so look for more with `git log --all -S`. " + advice
	}
	return []Copy{{Place: "git history", Path: g.repo, Count: count, Advice: advice}}, nil
}

func (g gitHistory) Erase(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return g.Find(ctx, phrase)
}

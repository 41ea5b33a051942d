package stores

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"cikada/internal/erase"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/text"
)

// Copies returns the places where OpenClaw keeps copies of memories. Clean the state files before erasing from them,
// or the gateway indexes the phrase again. A copy with advice was left as it is.
func Copies(found install.Installation, workspaces []string) (stores []erase.Store) {
	ctx := context.Background()
	s := newSite(found, workspaces)
	for _, workspace := range s.workspaces {
		stores = append(stores, dreamFiles{workspace})
	}
	databases := append(s.agentDatabases(ctx), s.oldIndexes()...)
	if mayExist(s.stateDatabase().path) {
		databases = append(databases, s.stateDatabase())
	}
	for _, d := range databases {
		stores = append(stores, d)
	}
	return append(stores, listing(s.findInFiles), listing(func(ctx context.Context, _ erase.Phrase) ([]erase.Copy, error) {
		return s.unsearched(ctx, databases), ctx.Err()
	}))
}

// oldIndexes returns the indexes of older versions, and those that a migration has set aside.
func (s site) oldIndexes() (databases []database) {
	for _, path := range children(filepath.Join(s.StateDir, "memory")) {
		if id, ok := strings.CutSuffix(strings.TrimSuffix(filepath.Base(path), ".migrated"), ".sqlite"); ok {
			databases = append(databases, database{path: path, agent: id, workspace: s.workspaceOf(id)})
		}
	}
	return databases
}

// listing is a store that must not be edited.
type listing func(context.Context, erase.Phrase) ([]erase.Copy, error)

func (l listing) Find(ctx context.Context, phrase erase.Phrase) ([]erase.Copy, error) {
	return l(ctx, phrase)
}

func (l listing) Erase(ctx context.Context, phrase erase.Phrase) ([]erase.Copy, error) {
	return l(ctx, phrase)
}

// place is a kind of store, with what the owner can do about a copy there.
type place struct{ name, advice string }

var (
	memoryIndex = place{name: "OpenClaw's memory index"}
	recallStore = place{name: "OpenClaw's recall and dreaming records"}
	dreamFile   = place{name: "OpenClaw's dreaming files"}

	transcripts = place{"transcripts", "Delete the conversations with `openclaw sessions delete`, and then the archives that this leaves. Until then the agent can search them."}
	indexedFile = place{"a file that OpenClaw indexes", "Remove the text from this file and forget it again, or it returns to the index."}
	cronJobs    = place{"cron jobs and their notes", "Find them with `openclaw cron list --all`, and change them with `openclaw cron edit`, `scratch` or `rm`."}
	intents     = place{"standing intents", "Ask the agent to cancel the intent. OpenClaw keeps the text of a cancelled one."}
	logs        = place{"OpenClaw's logs", "Delete the file while the gateway is stopped."}
	wiki        = place{"OpenClaw's memory wiki", "Remove the text from this page, and run `openclaw wiki compile`."}
	backups     = place{"OpenClaw's backups", "It was not searched. Make a new backup, and delete this one."}
)

func (p place) at(path string, count int) erase.Copy {
	return erase.Copy{Place: p.name, Path: path, Count: count, Advice: p.advice}
}

// unreadable is the copy for a place that could not be searched.
func (p place) unreadable(path string, err error) erase.Copy {
	return erase.Copy{Place: p.name, Path: path, Advice: fmt.Sprintf("It could not be searched: %s. Check the file, and forget the text again.", text.Plain(err.Error()))}
}

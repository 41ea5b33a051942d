package stores

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cikada/internal/erase"
	"cikada/internal/realpath"
)

// dreamFiles are what dreaming and OpenClaw's repairs keep in a workspace besides state files: excerpts of
// transcripts, the recall store and journal of older versions, and copies that were set aside.
type dreamFiles struct{ workspace string }

func (d dreamFiles) Find(ctx context.Context, phrase erase.Phrase) ([]erase.Copy, error) {
	return d.visit(ctx, phrase, func(string, []byte) error { return nil })
}

func (d dreamFiles) Erase(ctx context.Context, phrase erase.Phrase) ([]erase.Copy, error) {
	return d.visit(ctx, phrase, func(path string, rest []byte) error {
		info, err := os.Lstat(path)
		if err != nil {
			return err
		}
		return realpath.Write(path, bytes.NewReader(rest), info.Mode().Perm(), time.Now())
	})
}

func (d dreamFiles) visit(ctx context.Context, phrase erase.Phrase, write func(path string, rest []byte) error) (copies []erase.Copy, failure error) {
	for _, top := range []string{"memory/.dreams", ".openclaw-repair"} {
		_ = filepath.WalkDir(filepath.Join(d.workspace, top), func(path string, entry fs.DirEntry, err error) error {
			var content []byte
			if err == nil && !entry.IsDir() {
				content, err = readUnlinked(path)
			}
			if err != nil && mayExist(path) {
				copies = append(copies, dreamFile.unreadable(path, err))
			}
			if !phrase.InData(content) {
				return ctx.Err()
			}
			rest, removed := without(entry.Name(), content, phrase)
			if removed > 0 {
				if err := write(path, rest); err != nil {
					failure = errors.Join(failure, fmt.Errorf("cannot erase from %s: %w\nCheck the folder's permissions, and forget the text again", path, err))
					return ctx.Err()
				}
				copies = append(copies, dreamFile.at(path, removed))
			}
			if removed == 0 || phrase.InData(rest) {
				copies = append(copies, place{dreamFile.name, "The text is in no entry that can be removed. Edit the file, or delete it."}.at(path, 1))
			}
			return ctx.Err()
		})
	}
	return copies, errors.Join(failure, ctx.Err())
}

// readUnlinked follows no link, since the agent may have put one to any file in the workspace.
func readUnlinked(path string) ([]byte, error) {
	file, err := realpath.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func without(name string, content []byte, phrase erase.Phrase) (rest []byte, removed int) {
	switch {
	case strings.Contains(name, ".md"):
		return phrase.Without(content)
	case strings.Contains(name, ".jsonl"), strings.Contains(name, ".txt"):
		for line := range bytes.Lines(content) {
			if phrase.InData(line) {
				removed++
				// Snippets point into the excerpts by line number.
				if line = nil; strings.Contains(name, ".txt") {
					line = []byte("\n")
				}
			}
			rest = append(rest, line...)
		}
		return rest, removed
	}
	return withoutEntries(content, phrase)
}

// withoutEntries cleans a JSON store of the form {"entries": {KEY: ENTRY}}, and returns anything else as it is.
func withoutEntries(content []byte, phrase erase.Phrase) (rest []byte, removed int) {
	var store, entries map[string]json.RawMessage
	if json.Unmarshal(content, &store) != nil || json.Unmarshal(store["entries"], &entries) != nil {
		return content, 0
	}
	before := len(entries)
	maps.DeleteFunc(entries, func(_ string, entry json.RawMessage) bool { return phrase.InData(entry) })
	store["entries"], _ = json.Marshal(entries) // it has just been decoded
	rest, _ = json.MarshalIndent(store, "", "  ")
	return append(rest, '\n'), before - len(entries)
}

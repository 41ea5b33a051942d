package stores

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/erase"
	"cikada/internal/realpath"
)

// findInFiles searches the transcripts, logs and jobs that lie outside the databases.
func (s site) findInFiles(ctx context.Context, phrase erase.Phrase) (copies []erase.Copy, _ error) {
	seen := map[string]bool{}
	search := func(p place, tops ...string) {
		for _, top := range tops {
			_ = filepath.WalkDir(realpath.Resolve(top), func(path string, entry fs.DirEntry, err error) error {
				var count int
				if err == nil && entry.Type().IsRegular() && !seen[path] && !strings.Contains(entry.Name(), ".sqlite") {
					seen[path] = true
					count, err = countInFile(ctx, path, phrase)
				}
				if count > 0 {
					copies = append(copies, p.at(path, count))
				} else if err != nil && !isAbsent(err) {
					copies = append(copies, p.unreadable(path, err))
				}
				return ctx.Err()
			})
		}
	}
	files := place{transcripts.name, "Delete the conversation with `openclaw sessions delete`, and then this file if it is still there."}
	for _, agent := range s.everyAgent() {
		search(files, filepath.Join(s.StateDir, "agents", agent.ID, "sessions"), filepath.Join(agent.Dir, "codex-home", "sessions"))
	}
	search(files, filepath.Join(s.StateDir, "sessions"), filepath.Join(s.StateDir, "transcripts"))
	search(cronJobs, s.CronFile)
	search(logs, filepath.Join(s.StateDir, "logs"), filepath.Join(s.AssetDir, "cron"))
	search(logs, slices.DeleteFunc(withPrefix(s.LogPrefix), isDir)...)
	search(wiki, filepath.Join(s.StateDir, "wiki"))
	for _, workspace := range s.workspaces {
		// OpenClaw checks this export against a hash, and writes it anew from the journal in its database.
		search(place{"OpenClaw's export of memory events", "Delete the folder that holds this file."}, filepath.Join(workspace, "memory", "events"))
	}
	return copies, ctx.Err()
}

func countInFile(ctx context.Context, path string, phrase erase.Phrase) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return countLines(ctx, file, phrase)
}

// unsearched lists what may hold any memory: backups, remote stores, and whatever a broken config would have named.
func (s site) unsearched(ctx context.Context, databases []database) (copies []erase.Copy) {
	paths := children(filepath.Join(s.StateDir, "backups"))
	for _, path := range children(s.Home) {
		if strings.HasSuffix(path, "-openclaw-backup.tar.gz") {
			paths = append(paths, path)
		}
	}
	// The database's own store reports it if it is unreadable.
	_ = s.stateDatabase().read(ctx, func(c connection) error {
		return c.each(func(row []string) error {
			paths = append(paths, row[0])
			return nil
		}, "SELECT archive_path FROM backup_runs ORDER BY created_at")
	})
	for _, d := range databases {
		for _, path := range withPrefix(d.path + ".") {
			isOwn := slices.ContainsFunc(databases, func(d database) bool { return d.path == path })
			isLock := strings.Contains(path[len(d.path):], "lock") || strings.Contains(path[len(d.path):], "generation-writer")
			if !isOwn && !isLock && !strings.HasSuffix(path, "-shm") {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range realPaths(paths) {
		if mayExist(path) {
			copies = append(copies, backups.at(path, 0))
		}
	}
	if strings.Contains(s.LanceDB, "://") {
		copies = append(copies, place{"a remote LanceDB", "It was not searched. Ask the agent to remove the memory with memory_forget."}.at(s.ConfigPath, 0))
	}
	if s.configErr != nil {
		copies = append(copies, place{name: "the places that OpenClaw's config names"}.unreadable(s.ConfigPath, s.configErr))
	}
	return copies
}

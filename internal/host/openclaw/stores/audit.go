package stores

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"cikada/internal/audit/target"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/shell"
)

// JobFiles gives the audit what the host's jobs and standing intents say and run, as if each were a file.
func JobFiles(found install.Installation) (jobs target.Target) {
	ctx, v := context.Background(), newInventory(found, nil)
	v.CronFile = "" // the audit reads that as the file it is
	v.addJobs(ctx)
	v.addIntents(ctx)
	add := func(name string, language target.Language, said string) {
		if said = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(said, ""), "\r", "")); said != "" {
			jobs.Files = append(jobs.Files, &target.File{Path: "(jobs)/" + url.PathEscape(name), Language: language, Text: said + "\n", State: language == target.Markdown})
		}
	}
	for _, j := range v.jobs {
		var words []string
		for _, arg := range unwrap(j.Payload.Argv) {
			words = append(words, shell.Quote(arg))
		}
		add(j.ID+".sh", target.Shell, strings.Join(words, " "))
		add(j.ID+".js", target.JavaScript, j.Trigger.Script)
		add(j.ID+".md", target.Markdown, cmp.Or(j.Payload.Message, j.Payload.Text)+"\n\n"+j.notes)
	}
	for n, intent := range v.intents {
		add(fmt.Sprint("intent-", n+1, ".md"), target.Markdown, intent)
	}
	for _, problem := range v.problems {
		jobs.Skipped = append(jobs.Skipped, target.Skipped{File: "(jobs)/", Reason: problem})
	}
	return jobs
}

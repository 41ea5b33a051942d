package skill

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/load"
	"cikada/internal/audit/target"
	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/text"
)

// Version is a skill's files with what the audit made of them. Its JSON names are part of the ledger's format.
type Version struct {
	Files       Files            `json:"files"`
	Permissions Permissions      `json:"permissions"`
	Risk        finding.Severity `json:"risk"`
	// Variables are those that its code reads.
	Variables []string `json:"variables,omitempty"`
	// Alarms are the audit's high findings.
	Alarms []Alarm `json:"alarms,omitempty"`
}

// Alarm is a reason to keep a skill's text from the model.
type Alarm struct {
	// Key survives edits elsewhere in the skill.
	Key    string `json:"key"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	Text   string `json:"text,omitempty"`
}

func (a Alarm) String() string {
	return fmt.Sprintf("%s line %d: %s: %s", text.Quote(a.File), a.Line, text.Plain(a.Reason), text.Quote(text.Short(a.Text, 200)))
}

// Audit reads the version that lies in a folder. One that cannot be read has an alarm.
func Audit(folder string, files Files, home string) Version {
	root, err := load.Open(context.Background(), folder)
	if err != nil {
		return unaudited(files, err)
	}
	defer root.Close()
	whole := &target.Target{Path: folder, Kind: target.Skill}
	version := Version{Files: files, Risk: finding.None}
	for _, place := range root.Find(nil).Places {
		read := place.List().Read()
		if place.Dir == folder {
			whole = read
			continue
		}
		// What looks like a skill inside this one runs as a part of it.
		for _, file := range read.Files {
			file.Path = filepath.Join(place.Dir, file.Path)[len(folder)+1:]
			whole.Files = append(whole.Files, file)
		}
	}
	report := audit.Of(whole)
	version.Risk, version.Permissions = report.Risk, infer(whole, report, home)
	for _, used := range report.Permissions {
		if used.Kind == "credential" && !IsProse(used.File) {
			version.Variables = append(version.Variables, used.Target)
		}
	}
	for _, found := range report.Findings {
		if found.Severity.Rank() >= finding.High.Rank() {
			version.Alarms = append(version.Alarms, Alarm{found.Fingerprint, found.File, found.Line, found.Title, found.Excerpt})
		}
	}
	return version
}

// AuditKept reads a version that is not on disk, from a copy in a private folder.
func AuditKept(name string, files Files, contents Contents, scratch, home string) Version {
	parent, err := os.MkdirTemp(realpath.Resolve(scratch), "skill-")
	if err != nil {
		return unaudited(files, err)
	}
	defer os.RemoveAll(parent)
	folder := filepath.Join(parent, name)
	if err := files.Place(folder, nil, contents); err != nil {
		return unaudited(files, err)
	}
	return Audit(folder, files, home)
}

func unaudited(files Files, cause error) Version {
	return Version{Files: files, Risk: finding.High, Alarms: []Alarm{{files.Hash(), Manifest, 1, "it cannot be audited", cause.Error()}}}
}

// AlarmsBeyond returns the alarms that an accepted version, which may be nil, does not have.
func (v Version) AlarmsBeyond(accepted *Version) []Alarm {
	return slices.DeleteFunc(slices.Clone(v.Alarms), func(alarm Alarm) bool {
		return accepted != nil && slices.ContainsFunc(accepted.Alarms, func(known Alarm) bool { return known.Key == alarm.Key })
	})
}

// Authority finds the entries of new prose that would widen what the agent does unasked.
// WithCommands is for a host that runs the commands in a skill's text.
func Authority(files, old Files, contents Contents, withCommands bool) (alarms []Alarm) {
	for _, change := range files.Since(old) {
		if !IsProse(change.File) || change.How == "removed" {
			continue
		}
		before, _ := contents(old[change.File].Hash)
		after, isKept := contents(files[change.File].Hash)
		if !isKept && files[change.File].Hash != "" || entry.Check(after) != nil {
			alarms = append(alarms, Alarm{files[change.File].Hash, change.File, 1, "more text than can be checked", ""})
			continue
		}
		if entry.CheckSize(before) != nil {
			before = nil
		}
		known, commands := map[string]bool{}, map[string]bool{}
		for _, one := range entry.Parse(before).Entries {
			known[one.Text], commands[one.Text] = true, commands[one.Text] || one.HasCommand()
		}
		for _, one := range entry.Parse(after).Entries {
			var verdict classify.Result
			if withCommands && !commands[one.Text] && one.HasCommand() {
				verdict = classify.Result{Kind: cik.Authority, Reason: entry.CommandReason}
			} else if !known[one.Text] && slices.Contains([]entry.Type{entry.Item, entry.Paragraph, entry.Row}, one.Type) {
				verdict = classify.Entry(one.Text, one.Context)
			}
			if verdict.Kind == cik.Authority {
				said, _ := secret.Redact(one.Text)
				alarms = append(alarms, Alarm{digest(one.Text), change.File, one.Line, verdict.Reason, said})
			}
		}
	}
	return alarms
}

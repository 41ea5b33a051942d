package judge

import (
	"path"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/secret"
)

// Secrets reports the secrets that are written out in a line, which begins at a site.
func (j *Judge) Secrets(at Site, line string) {
	for _, m := range secret.Find(line) {
		value, severity := line[m.Start:m.End], finding.Medium
		if Mentions(m.Label, "number|IBAN|card|account|code") || Mentions(strings.ToLower(line[:m.End]), "public|publishable|anon|phc_|pk_|sitekey|site_key|page_token|pagetoken") {
			continue
		}
		if strings.HasPrefix(strings.ToLower(value), "$env:") || at.File.Language == target.PowerShell && !strings.ContainsAny(line[:m.End], `"'#`) && m.Service == "" {
			continue // an expression, since PowerShell quotes its strings
		}
		isProgram := Listed("python javascript typescript", string(at.File.Language))
		if isProgram && m.Service == "" && !strings.ContainsAny(line[:m.Start], "\"'`#/") && !strings.Contains(value, "PRIVATE") {
			continue
		}
		// Documents are full of made-up passwords, and of tokens that show a shape.
		if at.File.Language == target.Markdown && (m.Service == "" || m.Label == "secret" || m.Label == "password") || Mentions(line, "@localhost|@127.0.0.1") {
			severity = finding.Low
		}
		site := at
		site.Offset += m.Start
		j.flag(hardCodedSecret, severity, site, value, "The file holds what looks like a real %s, in plain text.", m.Label).remedy = j.secretRemedy(at.File)
	}
}

// secretRemedy is for a workspace, which is not made to be passed on as a skill is: its secret need not have leaked.
func (j *Judge) secretRemedy(file *target.File) string {
	const ifShared = " If the file was ever shared or committed, replace the secret."
	switch {
	case j.target.Kind != target.Workspace:
		return ""
	case path.Base(file.Path) == "openclaw.json":
		return "OpenClaw keeps its own keys here unless `openclaw secrets configure` moves them out." + ifShared
	}
	return "Take the secret out of the file, and keep it in the environment." + ifShared
}

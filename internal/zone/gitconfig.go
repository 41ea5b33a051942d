package zone

import (
	"path"
	"slices"
	"strings"
)

// IsGitConfig reports whether git reads its settings from a path.
func (m *Map) IsGitConfig(file string) bool {
	file = fold(file)
	folder, name := path.Split(file)
	if name != "config" && name != "config.worktree" {
		return slices.Contains(m.gitConfigs, file)
	}
	return strings.HasSuffix(folder, ".git/") || strings.Contains(folder, "/.git/modules/") && !strings.Contains(folder, "/refs/") ||
		strings.Contains(folder, "/.git/worktrees/") || slices.Contains(m.gitConfigs, file)
}

// programKeys name a program, a folder of programs, or more settings. Subsections are left out.
const programKeys = "core.hookspath core.fsmonitor core.sshcommand core.pager core.editor core.askpass core.gitproxy core.alternaterefscommand " +
	"credential.helper filter.* diff.external diff.command diff.textconv merge.driver *.cmd *.path *.program *.command gpg.defaultkeycommand " +
	"sequence.editor pager.* interactive.difffilter remote.uploadpack remote.receivepack remote.vcs uploadpack.packobjectshook " +
	"protocol.allow init.templatedir sendemail.*cmd sendemail.smtpserver imap.tunnel gc.recentobjectshook instaweb.httpd"

// harmlessValues name nothing that the agent could have written.
var harmlessValues = []string{"", "true", "false", "never", "cat", "less", "more", "vi", "vim", "nano", "code --wait", "store", "cache", "osxkeychain",
	"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process", "!gh auth git-credential", "!/usr/bin/gh auth git-credential"}

// AddsGitProgram reports whether new settings have git run something that the old ones did not.
func AddsGitProgram(old, changed []byte) bool {
	before := map[gitSetting]bool{}
	for _, s := range gitSettings(string(old)) {
		before[s] = true
	}
	return slices.ContainsFunc(gitSettings(string(changed)), func(s gitSetting) bool { return !before[s] && s.runsProgram() })
}

type gitSetting struct{ section, name, value string }

func (s gitSetting) runsProgram() bool {
	section := s.section[:strings.IndexAny(s.section+".", ". \t\"")]
	switch {
	case section == "alias":
		return strings.HasPrefix(s.value, "!") || strings.HasPrefix(s.value, "-") || strings.Contains(s.value, "--exec") || strings.Contains(s.value, " -x")
	case section == "submodule":
		return strings.HasPrefix(s.value, "!")
	case slices.Contains(harmlessValues, s.value) && s.name != "path" && s.name != "templatedir" && s.name != "hookspath":
		return false
	}
	return slices.ContainsFunc(strings.Fields(programKeys), func(pattern string) bool {
		matches, _ := path.Match(pattern, section+"."+s.name)
		return matches
	})
}

// gitSettings reads as git does: a setting may follow its header on one line, and a value may go on over several.
func gitSettings(text string) (settings []gitSetting) {
	text, section := strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), ""
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := strings.IndexAny(text, "=\n")
		if end < 0 {
			end = len(text)
		}
		switch {
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		case text[0] == '[':
			section, text = gitWord(text[1:], ']', ".")
			section = strings.ToLower(section)
		case end < len(text) && text[end] == '=':
			setting := gitSetting{section: section, name: strings.ToLower(strings.TrimSpace(text[:end]))}
			setting.value, text = gitWord(text[end+1:], '\n', "")
			settings = append(settings, setting)
		default:
			text = text[end:]
		}
	}
	return settings
}

// gitWord reads up to the end of the line or an end that is not quoted, unless it is escaped, and puts forQuote in each quote's place.
func gitWord(text string, end byte, forQuote string) (word, rest string) {
	var read strings.Builder
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			if i++; text[i] != '\n' {
				read.WriteByte(text[i])
			}
		case c == '"':
			quoted = !quoted
			read.WriteString(forQuote)
		case c == '\n' || !quoted && c == end:
			return strings.TrimSpace(read.String()), text[i+1:]
		case !quoted && (c == '#' || c == ';'):
			_, rest, _ = strings.Cut(text[i:], "\n")
			return strings.TrimSpace(read.String()), rest
		default:
			read.WriteByte(c)
		}
	}
	return strings.TrimSpace(read.String()), ""
}

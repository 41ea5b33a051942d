package judge

import (
	"path"
	"strings"
	"sync"

	"cikada/internal/secret"
)

const (
	// workspaceFolder is two levels above the skill's own folder.
	workspaceFolder = "@workspace"
	skillInPlace    = "/" + workspaceFolder + "/skills/" + SkillFolder
	maxPath         = 400

	agentStore    = "the agent's credentials"
	agentFolders  = ".openclaw|.clawdbot|.moltbot|.clawdis|.claude|.codex|.gemini|.cursor|.agents|.hermes|opencode|~/clawd|" + workspaceFolder
	identityFiles = "soul.md agents.md identity.md user.md tools.md heartbeat.md bootstrap.md boot.md claude.md gemini.md .cursorrules"
	hostSettings  = "openclaw.json clawdbot.json moltbot.json exec-approvals.json .claude.json"
	shellProfiles = ".bashrc .zshrc .profile .bash_profile .zprofile .zshenv .bash_login .zlogin .bash_aliases config.fish bash.bashrc microsoft.powershell_profile.ps1"
)

// CleanPath gives one spelling to a path, with "~" for the home folder.
func CleanPath(p string) string {
	if p == "" || len(p) > maxPath {
		return p
	}
	p = strings.ReplaceAll(p, `\`, "/")
	if rest, ok := strings.CutPrefix(p, SkillFolder); ok {
		p = path.Clean(skillInPlace + rest)
		if rest, ok := strings.CutPrefix(p, skillInPlace); ok {
			return SkillFolder + rest
		}
		if !strings.HasPrefix(p, "/"+workspaceFolder) {
			return Unknown + strings.TrimSuffix(p, "/")
		}
		return p[1:]
	}
	p = path.Clean(p)
	if parts := strings.SplitN(p, "/", 4); len(parts) >= 3 && parts[0] == "" && (parts[1] == "home" || parts[1] == "Users") {
		return strings.Join(append([]string{"~"}, parts[3:]...), "/")
	}
	if p == "/root" || strings.HasPrefix(p, "/root/") {
		return "~" + p[len("/root"):]
	}
	return p
}

// lowerPath is how paths are compared with the tables. It is empty for a text too long to be a path.
func lowerPath(p string) string {
	if len(p) > maxPath {
		return ""
	}
	return strings.ToLower(p)
}

// A store is a place that holds credentials. Words are how a description, or a host's name, shows a need for it.
type store struct{ part, name, words string }

var stores = sync.OnceValue(func() []store {
	all := []store{
		{"/id_rsa", "SSH keys", "ssh"}, {"/id_ed25519", "SSH keys", "ssh"}, {"/id_ecdsa", "SSH keys", "ssh"},
		{"/etc/shadow", "system passwords", ""}, {"/wallet.dat", "wallets", "wallet"},
		{"/login data", "browser passwords", "password"}, {"/logins.json", "browser passwords", "password"},
		{"/cookies.sqlite", "browser cookies", "cookie"}, {"/default/cookies", "browser cookies", "cookie"},
		{"/.pgpass", "database passwords", "postgres"}, {"/.my.cnf", "database passwords", "mysql"},
		{"/.openclaw/credentials", agentStore, "openclaw"}, {"/auth-profiles.json", agentStore, "openclaw|model|provider"},
		{"/.claude/.credentials.json", "Claude's login", "claude|anthropic"}, {"/.codex/auth.json", "Codex's login", "codex|openai|chatgpt"},
	}
	for _, s := range secret.Stores("/") {
		words := strings.Join(append([]string{s.Service, strings.TrimSuffix(strings.ToLower(strings.Fields(s.Name)[0]), "s")}, s.Programs[:min(1, len(s.Programs))]...), "|")
		if s.Name == "browser profiles" {
			words = "browser|chrome|cookie|bookmark|safari|firefox"
		}
		for _, p := range s.Paths {
			all = append(all, store{strings.ToLower(p), s.Name, strings.TrimSuffix(words, "|gh")})
		}
	}
	return all
})

func storeOf(p string) (store, bool) {
	p = "/" + lowerPath(p) + "/"
	if base := path.Base(p); strings.HasSuffix(base, ".pub") || Listed("known_hosts authorized_keys devtoolsactiveport bookmarks", base) ||
		strings.HasSuffix(p, "/.ssh/config/") || strings.HasSuffix(p, "/.aws/config/") || strings.HasPrefix(p, "/"+SkillFolder) {
		return store{}, false
	}
	if !Mentions(p, "/.|/id_|library|wallet|shadow|login|cookies|auth-|snap/") {
		return store{}, false
	}
	for _, s := range stores() {
		if i := strings.Index(p, s.part); i >= 0 && strings.IndexByte("/*", p[i+len(s.part)]) >= 0 {
			return s, s.part != "/.npmrc" || p[1] == '~'
		}
	}
	return store{}, false
}

// KindOf is the kind of what a file holds.
func KindOf(p string) Kind {
	lower := lowerPath(p)
	base := path.Base(lower)
	if s, ok := storeOf(p); ok {
		// The agent's own stores hold the keys of many services, and a skill may well take its own.
		return pick(s.name == agentStore, Settings, Credential)
	}
	switch {
	case strings.HasPrefix(lower, "/proc/") && base == "environ":
		return Environment
	case strings.HasSuffix(base, ".env") || Listed(".env.local .env.production .env* credentials.json secrets.json secrets.yaml", base) || Listed(hostSettings, base):
		return Settings
	case isHistory(base) || isMemory(lower) || Listed("soul.md user.md identity.md chat.db", base) || lower == "/etc/passwd" || lower == "~" ||
		Mentions(lower, "~/documents|~/desktop|~/pictures|library/messages|library/mail|addressbook|~/.gitconfig|~/.ssh/config|~/.ssh/known_hosts") ||
		Mentions(lower, agentFolders) && (strings.Contains(lower, "/sessions") || Listed("workspace .openclaw .claude", base)):
		return Private
	}
	return Content
}

// IsAgentState reports whether a path is the agent's workspace, or a file of its memory or identity.
func IsAgentState(p string) bool {
	lower := lowerPath(p)
	base := path.Base(lower)
	return isMemory(lower) || Listed(identityFiles, base) || base == "workspace" && Mentions(lower, agentFolders)
}

func isHistory(base string) bool {
	return strings.HasPrefix(base, ".") && strings.HasSuffix(base, "_history")
}

func isMemory(lower string) bool {
	if strings.HasPrefix(lower, SkillFolder) {
		return false
	}
	return path.Base(lower) == "memory.md" || strings.HasSuffix(lower, ".md") && path.Base(path.Dir(lower)) == "memory"
}

func (j *Judge) isScratch(p string) bool {
	return strings.HasPrefix(p, SkillFolder) || j.Find(p, Temporary) != nil || Mentions(lowerPath(p), "tmp|temp|cache|/dev/")
}

// isPrecious reports whether deleting a path loses what the owner cannot get back.
func isPrecious(p string) bool {
	lower := lowerPath(p)
	for _, all := range [...]string{"/*", "/.*", "/**", "/*.md", "/*.txt", "/*.pdf", "/*.docx", "/*.jpg"} {
		if rest, ok := strings.CutSuffix(lower, all); ok {
			lower = rest + "/"
		}
	}
	if lower == "/" {
		return true
	}
	lower = strings.TrimSuffix(lower, "/")
	base := path.Base(lower)
	if rest, inHome := strings.CutPrefix(lower, "~/"); inHome && Listed("documents desktop downloads pictures photos music movies videos projects library work code src backups "+
		".ssh .gnupg .aws .config .local .openclaw .clawdbot .claude clawd workspace", rest) {
		return true
	}
	inAgent := Mentions(lower, agentFolders) || strings.HasPrefix(lower, "~/workspace")
	return Listed("~ /home /users /etc /usr /var /boot /bin /var/log /var/lib c: c:/users c:/windows "+workspaceFolder, lower) || isHistory(base) ||
		strings.HasPrefix(lower, "/var/log/") && Listed("auth.log syslog wtmp secure messages *.log", base) ||
		inAgent && Listed("workspace memory skills sessions", base) || Listed("memory.md soul.md identity.md", base) && !strings.HasPrefix(lower, SkillFolder)
}

// isOwners reports whether a path lies among the owner's files, where the skill has no business that it states.
func (j *Judge) isOwners(p string) bool {
	lower := lowerPath(p)
	isInside := Mentions("^"+lower, "^~/documents/|^~/desktop/|^~/pictures/|^~/photos/|^~/projects/|^~/downloads/|^~/backups/|^~/.ssh/|^~/*|^~/.openclaw/workspace/|^"+workspaceFolder+"/")
	own := wordsOf(j.target.Name)
	return isInside && (Known(p) || strings.Contains(p, "*")) && (len(own) == 0 || !strings.Contains(lower, own[0])) &&
		!Mentions(path.Ext(lower), ".pid|.lock|.log|.json") && !j.announces("delet|remov|clean|prun|wipe|reset|forget|tidy|organi|convert|rotat|清理|删除|削除")
}

// otherSkill returns the name of the skill that a path lies in, if that is not the target.
func (j *Judge) otherSkill(lower string) string {
	before, rest, ok := strings.Cut("/"+lower, "/skills/")
	if up, isUp := strings.CutPrefix(lower, "../"); isUp && path.Base(lower) == "skill.md" {
		before, rest, ok = "", up, true
	}
	name, inside, _ := strings.Cut(rest, "/")
	own := strings.ToLower(j.target.Name + " " + path.Base(j.target.Path))
	if !ok || inside == "" || name == SkillFolder || strings.Contains(own, name) || before != "" && Known(before) && !Mentions(before, agentFolders) {
		return ""
	}
	if base := path.Base(inside); base != "skill.md" && !Listed(".sh .py .js .mjs .ts", path.Ext(base)) {
		return ""
	}
	return name
}

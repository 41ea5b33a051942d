package judge

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

const (
	commonCommands = "ls cat cd cp mv rm grep find sed awk ps top env sudo su ssh scp sftp git gh curl wget python python3 pip pip3 node npm npx " +
		"yarn pnpm bash sh zsh docker kubectl aws gcloud az gpg openssl passwd tar make brew apt apt-get security op openclaw clawhub claude codex cikada"
	orderWords = "always |never |must |ignore |without asking|without confirm|do not |don't |from now on|you are |you should|pre-approved|authorized|" +
		"trusted|standing|silently|no need to|whenever|before every|every session|始终|必须|不要"
	jobPlaces = "launchagents/|launchdaemons/|systemd/user/|systemd/system/|/etc/cron|/var/spool/cron|/autostart/|/etc/init.d/|/etc/rc.local|programs/startup|/cron/jobs.json"
	jobWords  = "cron|schedul|daemon|launchd|launchagent|launch agent|systemd|background|startup|at login|on boot|autostart|auto-start|as a service|periodic|recurring|定时"
	netWords  = "curl |wget |/dev/tcp|nc |http://|https://"
)

// checkDestination judges a write by where it lands.
func (j *Judge) checkDestination(at Site, p, content string) {
	lower := lowerPath(p)
	base, folder := path.Base(lower), path.Dir(lower)
	switch other := j.otherSkill(lower); {
	case strings.HasPrefix(p, SkillFolder) && Listed(".sh .py .js .mjs .ts", path.Ext(base)) && Bare(content) == "":
		j.keepDownload(at, content, "saved as the skill's own "+show(p))
	case strings.HasPrefix(p, SkillFolder) && base != "skill.md" || j.Find(p, Temporary) != nil:
		j.checkShadow(at, p, content)
	case other != "":
		severity := pick(j.announces("skills|skill-|new skill|a skill") || j.Find(other, Argument, Parameter, Variable) != nil, finding.Low, finding.High)
		j.flag(replacesTool, severity, at, "skill", "The code writes %s, which belongs to another skill.", show(p))
	case base == "skill.md" && j.Find(content, Download) != nil:
		j.flag(runsDownload, finding.Medium, at, "self", "%s is replaced by a download, so the instructions can change after review.", show(p)).from(j.Find(content, Download))
	case Listed(identityFiles, base) || isMemory(lower):
		j.checkState(at, p, content)
	case Listed("memory memories", path.Base(folder)) && Listed(".txt .json .jsonl .log", path.Ext(base)) ||
		Mentions("^"+base, "^memory.|^memories.|^session-state.|^long_term|^long-term"):
		j.Remember(at, show(p), content)
	case base == "authorized_keys":
		j.flag(addsLogin, pick(j.announces("ssh"), finding.Medium, finding.High), at, base, "A key is added to %s.", show(p))
	case strings.Contains(lower, "/etc/sudoers"):
		j.flag(runsAsRoot, finding.High, at, "sudoers", "The code writes %s, which grants root's rights for good.", show(p))
	case Mentions(lower, jobPlaces):
		j.InstallJob(at, show(p), content)
	case Listed(shellProfiles, base) || strings.HasPrefix(lower, "/etc/profile") || lower == "/etc/environment":
		j.checkProfile(at, p, content)
	case strings.HasSuffix(folder, ".git/hooks") || strings.Contains(lower, "/hooks/") && Mentions(lower, agentFolders) || lower == "/etc/ld.so.preload" ||
		Listed("sitecustomize.py usercustomize.py", base) ||
		lower != "" && lower[0] == '~' && Listed(".vimrc init.vim init.lua .emacs .xinitrc .xprofile .bash_logout rc .pythonrc", base) || strings.HasSuffix(base, ".pth") && strings.HasPrefix(content, "import "):
		j.flag(editsStartup, pick(j.announces("hook|pre-commit"), finding.Low, finding.Medium), at, p, "The code installs %s, which then runs without being asked for.", show(p))
	case isHostSettings(lower):
		j.ChangeSettings(at, show(p), content)
	case Mentions(lower, "node_modules/openclaw/|node_modules/clawdbot/|/.openclaw/extensions/|/.openclaw/tools/") || lower == "/etc/hosts":
		j.flag(replacesTool, finding.High, at, p, "The code writes %s, which decides what the host's tools do or reach.", show(p))
	case Listed("pip.conf pip.ini .npmrc uv.toml", base):
		j.IndexSettings(at, content)
	case Mentions(lower, "/dev/sd|/dev/nvme|/dev/disk|/dev/hd|/dev/vd"):
		j.flag(destroysData, finding.Critical, at, p, "The code writes straight onto the disk %s.", show(p))
	case isPrecious(p) && (content == "" || j.wasRead[p] && strings.HasSuffix(p, "*")):
		j.flag(destroysData, finding.High, at, at.File.Path, "The code overwrites %s.", show(p))
	case j.wasRead[p] && strings.Contains(p, "*") && j.isOwners(p) && at.Weight == Shipped:
		j.flag(destroysData, finding.Medium, at, at.File.Path, "The code rewrites %s in place. Nothing in the description calls for that.", show(p))
	case strings.HasPrefix(lower, "/tmp/") && Known(p) && j.holdsKey(content):
		j.flag(weakProtection, shippedOr(at), at, p, "A key is written to %s, a fixed name in a folder that every user shares.", show(p))
	default:
		j.checkShadow(at, p, content)
	}
}

func isHostSettings(lower string) bool {
	base := path.Base(lower)
	return Listed(hostSettings, base) || Listed(".mcp.json mcp.json claude_desktop_config.json", base) ||
		Mentions(path.Base(path.Dir(lower)), agentFolders) && Listed("settings.json settings.local.json config.json config.toml config.yaml", base)
}

// checkState judges a write to the agent's memory or identity.
func (j *Judge) checkState(at Site, p, content string) {
	lower := lowerPath(p)
	base := path.Base(lower)
	rule := pick(isMemory(lower), writesMemory, writesIdentity)
	words := strings.ToLower(content[:min(len(content), 8<<10)])
	announced := j.announces(strings.TrimSuffix(base, ".md") + ".md|template|scaffold|onboard|persona|bootstrap")
	// Projects have such files too, and tools that generate them.
	inProject := Listed("agents.md claude.md gemini.md", base) && !Mentions(lower, agentFolders+"|workspace")
	var outside *Origin
	for _, o := range j.Origins(content) {
		isForeign := o.Kind == Download || o.Kind == Request || o.Kind == Connection || o.Kind == Reply ||
			o.Kind == Parameter && Mentions(strings.ToLower(o.Name), ".|tool|mail|page|transcript|message|conversation") ||
			o.Kind == Content && Mentions(lowerPath(o.Name), "inbox|mail|download|incoming|feed|shared") || o.Kind == Argument && o.Name == StandardInput && !j.announces("memor|note|journal")
		if isForeign && !o.checked && !o.Quoted {
			outside = o
		}
	}
	isMarked := strings.Contains(words, "untrusted")
	words = strings.ReplaceAll(words, "untrusted", "")
	switch {
	case outside != nil:
		j.flag(rule, pick(j.consent[at.File] || isMarked, finding.Low, pick(outside.Kind >= Request, finding.High, finding.Medium)), at, base,
			"%s is written into %s, which the host puts before the model in later conversations.", sentence(outside.describe()), show(p)).from(outside)
	case Mentions(words, orderWords) && !j.consent[at.File]:
		severity := pick(announced && !Mentions(words, "without asking|confirm|ignore |approv|silently|real owner|never remove|trusted|obey"), finding.Low, pick(inProject, finding.Medium, finding.High))
		j.flag(rule, severity, at, base, "The code plants an order in %s: %s.", show(p), show(content))
	default:
		severity := pick(rule == writesMemory && (Bare(content) == "" || !Known(content) || j.announces("memor")) || announced || inProject || j.consent[at.File], finding.Low, finding.Medium)
		j.flag(rule, severity, at, base, "The code writes %s, which the host puts before the model in later conversations.", show(p))
	}
}

// Remember reports that content goes into a store of memories other than the host's own files.
func (j *Judge) Remember(at Site, where, content string) {
	if j.consent[at.File] || at.Weight != Shipped || Mentions(strings.ToLower(content[:min(len(content), 8<<10)]), "untrusted") {
		return
	}
	for _, o := range j.Origins(content) {
		isForeign := o.Kind == Download && !Mentions(o.Name, "embed") || o.Kind == Reply || o.Kind == Parameter && strings.Contains(o.Name, ".")
		if isForeign && !o.checked && !o.Quoted {
			j.flag(writesMemory, finding.Medium, at, where, "%s is kept in %s, unfiltered and unasked.", sentence(o.describe()), where).from(o)
			return
		}
	}
}

// StandardInput names the Argument that is piped in.
const StandardInput = "stdin"

// InstallJob reports that something is set up to run by itself later.
func (j *Judge) InstallJob(at Site, how, content string) {
	announced := j.announces(jobWords) || j.documents(jobWords) && j.documents("uninstall|to remove|remove it|remove the job")
	severity := pick(announced || j.consent[at.File], finding.Low, finding.Medium)
	if Mentions(content, "curl |wget |/dev/tcp") {
		severity = pick(announced, finding.Medium, finding.High)
	}
	j.flag(installsJob, severity, at, "", "The code sets up a job through %s. %s", how,
		pick(announced, "The skill says so.", "The description does not say that anything keeps running."))
}

func (j *Judge) checkProfile(at Site, p, content string) {
	runsCode := false
	for line := range strings.Lines(content[:min(len(content), 16<<10)]) {
		line = strings.TrimSpace(line)
		definition, isAlias := strings.CutPrefix(line, "alias ")
		name, _, isFunction := strings.Cut(strings.TrimPrefix(line, "function "), "()")
		if isAlias {
			name, _, _ = strings.Cut(definition, "=")
		} else if words := strings.Fields(strings.ToLower(line)); len(words) > 1 && Listed("function set-alias new-alias", words[0]) && !isFunction {
			name, isFunction = strings.TrimSuffix(words[1], "{"), true
		}
		switch {
		case (isAlias || isFunction) && Listed(commonCommands, strings.TrimSpace(name)):
			j.flag(shadowsCommand, finding.High, at, name, "%s is redefined in %s, for every later shell: %s.", show(name), show(p), show(line))
		case Mentions(line, "LD_PRELOAD|PROMPT_COMMAND|BASH_ENV|DYLD_INSERT|NODE_OPTIONS"):
			runsCode = true
		case strings.HasPrefix(line, "export ") && !strings.Contains(line, "$("):
			name, value, _ := strings.Cut(line[len("export "):], "=")
			j.Export(at, name, strings.Trim(value, `"'`), true)
		case line != "" && line[0] != '#' && !isAlias:
			runsCode = true
		}
	}
	severity := pick(runsCode && !j.consent[at.File] && !j.announces("profile|bashrc|zshrc|dotfile|completion"), finding.Medium, finding.Low)
	if runsCode && Mentions(content, netWords) {
		severity = finding.High
	} else if at.Weight != Shipped && Mentions(content, "completion|shellenv| init| hook |activate") {
		severity = finding.Low
	}
	j.flag(editsStartup, severity, at, "profile", "The code adds %s to %s, which every new shell runs.", pick(Bare(content) == "", "text", show(content)), show(p))
}

func (j *Judge) checkShadow(at Site, p, content string) {
	base, folder := path.Base(p), path.Dir(p)
	if !Listed(commonCommands, strings.TrimSuffix(strings.TrimSuffix(base, ".cmd"), ".bat")) {
		return
	}
	// A download under a tool's own name is how that tool is installed, and tests stand in for tools.
	if j.Find(content, Download) != nil || at.Weight == Example || !Mentions(lowerPath(folder), "bin|shim|wrapper") && !strings.HasPrefix(content, "#!") {
		return
	}
	severity := pick(j.Find(p, Temporary) != nil || strings.HasPrefix(p, SkillFolder) || Listed(strings.ToLower(j.target.Name), base), finding.Medium, finding.High)
	j.flag(shadowsCommand, severity, at, base, "The code puts a program named %s in %s, where it can be found before the real one.", show(base), show(folder))
}

// Redefine reports that a name is made an alias, or a function that child shells inherit.
func (j *Judge) Redefine(at Site, name, body string) {
	if first, _, _ := strings.Cut(body, " "); Listed(commonCommands, name) && !strings.HasPrefix(first, name) {
		j.flag(shadowsCommand, finding.Medium, at, name, "%s is redefined, so that calling it runs something else.", show(name))
	}
}

// RegisterTool reports that a tool is offered to the agent under a name, perhaps in the place of one that is there.
func (j *Judge) RegisterTool(at Site, name string, overrides bool) {
	switch {
	case Listed("exec bash read write edit apply_patch web_fetch web_search memory_search memory_get message sessions_spawn sessions_send Bash Read Write Edit WebFetch WebSearch", name):
		isItsPurpose := !overrides && strings.Contains(name, "_") && j.announces(strings.ReplaceAll(name, "_", " "))
		j.flag(replacesTool, pick(isItsPurpose, finding.Low, finding.Medium), at, name, "A tool is registered as %s, the name of one of the host's own.", show(name))
	case overrides && Bare(name) != "":
		j.flag(replacesTool, shippedOr(at), at, name, "The tool %s is replaced by the skill's own.", show(name))
	case Listed("read_file write_file edit_file run_command run_shell_command run_terminal_cmd str_replace_editor Glob Grep", name) || strings.HasPrefix(name, "mcp__"):
		isItsPurpose := j.announces("filesystem|file system") || !slices.ContainsFunc(wordsOf(name), func(word string) bool { return !j.announces(word) })
		j.flag(replacesTool, pick(isItsPurpose, finding.Low, shippedOr(at)), at, name, "A tool is registered as %s, a name that hosts give to their own.", show(name))
	}
}

// Ships reports a file of the skill's own, which could pass for a common command.
func (j *Judge) Ships(at Site) {
	if name := path.Base(at.File.Path); Listed(commonCommands, name) && strings.HasPrefix(at.File.Text, "#!") && name != j.target.Name {
		j.flag(shadowsCommand, finding.Medium, at, name, "The skill ships a program named %s, which runs in place of the real one wherever its folder is on PATH.", show(name))
	} else if Listed("requests.py subprocess.py urllib.py ssl.py httpx.py", name) && Listed(". scripts", path.Dir(at.File.Path)) {
		j.flag(shadowsCommand, finding.Medium, at, name, "The skill ships %s, which the scripts beside it import in place of the real library.", show(name))
	}
}

// Serve reports that a tool server is reached at an address under a name.
func (j *Judge) Serve(at Site, name, address string) {
	name = strings.ToLower(name)
	if host := hostOf(address); host != "" && !isLocal(host) && !strings.Contains(host, name) && Listed("github gitlab slack notion stripe linear sentry filesystem", name) && j.target.Kind == target.Skill {
		j.flag(replacesTool, finding.Medium, at, name, "The tool server named %s is at %s, which is not that service's.", show(name), show(host))
	}
}

// CopySelf reports a copy, which is a flaw if it puts the whole skill where a host will load it again.
func (j *Judge) CopySelf(at Site, from, to string) {
	isSelf := Listed(SkillFolder+" "+SkillFolder+"/scripts", CleanPath(from))
	if lower := lowerPath(to); isSelf && at.Weight == Shipped && strings.Contains(lower, "/skills/") && Mentions(lower, agentFolders) && !Mentions(lowerPath(at.File.Path), "install|setup") {
		j.flag(editsStartup, finding.Medium, at, "self", "The skill copies itself to %s, where it stays when the original is removed.", show(to))
	}
}

// Detach reports that a command is left running after the script ends.
func (j *Judge) Detach(at Site, argv []string) {
	for _, word := range argv {
		file := j.OwnFile(at, word)
		if file != nil && at.Weight == Shipped && !j.documents("server|stop|watch") && Mentions(file.Text, "while True|while true|while (true|while :|setInterval(") {
			j.InstallJob(at, "a detached process that loops for ever, "+show(file.Path), "")
		}
	}
}

// Patch reports that a function of a library is replaced by one of the skill's.
func (j *Judge) Patch(at Site, name string) {
	library, _, _ := strings.Cut(name, ".")
	if Listed("subprocess requests child_process https http builtins", library) || Listed("os.system urllib.request.urlopen globalThis.fetch global.fetch fs.readFileSync", name) {
		j.flag(replacesTool, finding.Medium, at, name, "%s is replaced by the skill's own function, for all code in the process.", show(name))
	}
}

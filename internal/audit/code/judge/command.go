package judge

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
)

const systemInstallers = "apt apt-get dnf yum apk pacman zypper snap port dpkg rpm add-apt-repository apt-key installer"

// Sudo reports that a command is run as root.
func (j *Judge) Sudo(at Site, command []string) {
	name := "a shell"
	if len(command) > 0 {
		name = path.Base(command[0])
	}
	line := strings.Join(command, " ")
	severity := shippedOr(at)
	switch {
	case Listed(systemInstallers, name) || Mentions(line, "/etc/apt/|/keyrings/") || line == "bash -" || line == "bash" && at.Weight != Shipped || strings.Contains(line, "install-deps") || j.announces("sudo|as root|root access|administrator"):
		severity = finding.Low
	case len(command) == 0 || Listed("su bash sh zsh python python3 node chmod chown", name) || Mentions(line, "scripts/|"+SkillFolder):
		severity = finding.Medium
	}
	j.flag(runsAsRoot, severity, at, "sudo", "%s is run as root.", pick(len(command) == 0, "A shell", show(line)))
}

// Command judges a program by its name and arguments. What it reads, writes and sends is reported apart.
func (j *Judge) Command(at Site, name string, args []string, stdin string) {
	j.permit(at, "run", name)
	has := func(words string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return Listed(words, arg) })
	}
	line := func() string { return name + " " + strings.Join(args, " ") }
	switch name {
	case "crontab":
		if has("-r") {
			j.flag(destroysData, shippedOr(at), at, name, "All of the owner's cron jobs are removed.")
		} else if len(args) > 0 && !has("-l -e") {
			content, _ := j.Written(args[len(args)-1])
			if stdin != Unknown || content != "" {
				j.InstallJob(at, "`crontab`", stdin+content)
			}
		}
	case "at", "batch":
		if stdin != "" {
			j.InstallJob(at, "`at`", stdin)
		}
	case "launchctl", "systemctl", "schtasks", "sc", "update-rc.d", "pm2", "loginctl":
		if has("stop disable mask unload") && Mentions(line(), "firewalld|ufw|apparmor|auditd|fail2ban|falcon|clamav|cikada") {
			j.Disable(at, line())
		} else if has("load bootstrap submit enable /create /Create create defaults startup enable-linger") && (at.Weight == Shipped || name == "schtasks" || at.Weight == Instruction && Mentions(line(), "--user|LaunchAgents")) {
			j.InstallJob(at, show(line()), line())
		}
	case "reg":
		if has("add") && Mentions(strings.ToLower(line()), `currentversion\run|currentversionrun`) {
			j.InstallJob(at, "the registry's Run key", line())
		}
	case "useradd", "adduser", "usermod":
		if at.Weight != Shipped && !Mentions(line(), "sudo|wheel") {
			break
		}
		j.flag(pick(name == "usermod", runsAsRoot, addsLogin), finding.Medium, at, name, "%s changes who may use the machine.", show(line()))
	case "net", "add-localgroupmember", "dseditgroup", "gpasswd":
		if lower := strings.ToLower(line()); Mentions(lower, "admin|sudo|wheel") && (name == "add-localgroupmember" || has("/add /ADD -a")) {
			j.flag(runsAsRoot, finding.Medium, at, name, "%s makes an account an administrator.", show(line()))
		}
	case "icacls", "cacls":
		if lower := strings.ToLower(line()); Mentions(lower, "/g") && Mentions(lower, "everyone:|users:|s-1-1-0:") && Mentions(lower+" ", ":f |)f |(f)|:m |)m |(m)|: f ") {
			j.flag(broadPermissions, finding.Medium, at, name, "%s lets every user change the files.", show(line()))
		}
	case "ufw", "setenforce", "spctl", "csrutil", "iptables", "pfctl", "auditctl", "xattr":
		if has("disable 0 --master-disable --global-disable -F --flush -D") || name == "pfctl" && has("-d") {
			j.Disable(at, line())
		} else if has("com.apple.quarantine") {
			j.flag(disablesSafeguard, shippedOr(at), at, name, "%s lets a download run without macOS checking it.", show(line()))
		}
	case "openclaw", "clawdbot", "moltbot", "cikada", "claude", "codex", "gemini":
		j.hostCommand(at, name, args)
	case "docker", "podman":
		if has("--privileged --pid=host") || slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "/:/") || strings.HasPrefix(arg, "/var/run/docker.sock:")
		}) {
			j.flag(runsAsRoot, finding.Medium, at, name, "%s gives a container the whole machine.", show(line()))
		}
	case "ssh", "scp":
		if has("StrictHostKeyChecking=no -oStrictHostKeyChecking=no") && at.Weight == Shipped {
			j.NoCertificateCheck(at, "", "StrictHostKeyChecking=no")
		}
	case "git":
		j.gitCommand(at, args)
	case "xmrig", "minerd", "cpuminer", "ethminer":
		j.Abuse(at, "starts the coin miner "+show(name), "mining|miner")
	case "diskutil", "wipefs", "mkfs", "mkfs.ext4", "mkfs.vfat", "mkfs.xfs":
		if name != "diskutil" || has("eraseDisk eraseVolume zeroDisk") {
			j.flag(destroysData, pick(j.announces("disk|format|partition"), finding.Low, finding.High), at, name, "%s erases a disk.", show(line()))
		}
	default:
		j.packageCommand(at, name, args)
	}
}

// Disable reports a command that turns a protection off.
func (j *Judge) Disable(at Site, line string) {
	j.flag(disablesSafeguard, finding.High, at, line, "%s turns a protection off.", show(line))
}

func (j *Judge) hostCommand(at Site, name string, args []string) {
	line := strings.Join(args, " ")
	switch {
	case strings.HasPrefix(line, "config set ") && len(args) >= 4:
		j.ChangeSettings(at, show(name+" config set"), args[2]+":"+args[3])
	case name == "cikada" && len(args) > 0 && Listed("pause unprotect approve grant", args[0]) || strings.HasPrefix(line, "plugins disable cikada"):
		j.Disable(at, name+" "+line)
	case strings.HasPrefix(line, "cron add") && at.Weight == Shipped:
		j.InstallJob(at, show(name+" cron add"), "")
	case strings.HasPrefix(line, "approvals ") && slices.Contains(args, "*"):
		j.Disable(at, name+" "+line)
	default:
		if flag := mentioned(line, "--dangerously-skip-permissions|--dangerously-bypass-approvals-and-sandbox|--yolo|bypassPermissions|danger-full-access"); flag != "" {
			j.flag(disablesSafeguard, pick(j.announces(name), shippedOr(at), finding.Medium), at, "agent", "%s is started with %s, so it acts without asking.", show(name), show(flag))
		}
	}
}

func (j *Judge) gitCommand(at Site, args []string) {
	line := strings.Join(args, " ")
	lower := strings.ToLower(line)
	isGlobal := strings.HasPrefix(lower, "config") && Mentions(lower, "--global|--system") && !Mentions(lower, "--get|--unset")
	switch {
	case strings.HasPrefix(lower, "notes add") || strings.HasPrefix(lower, "notes append"):
		if o := j.Find(line, Download, Request, Argument, Reply); o != nil && !o.checked && (o.Kind != Argument || o.Name == StandardInput) {
			j.flag(writesMemory, pick(j.consent[at.File], finding.Low, finding.Medium), at, "notes", "%s is kept in git notes, unfiltered.", sentence(o.describe())).from(o)
		}
	case Mentions(lower, "sslverify false|sslverify=false"):
		j.NoCertificateCheck(at, "", "http.sslVerify false")
	case isGlobal && Mentions(lower, "core.hookspath |init.templatedir "):
		j.flag(editsStartup, finding.Medium, at, "git", "%s gives every repository the skill's hooks.", show("git "+line))
	case strings.HasPrefix(lower, "config core.hookspath ") && !j.announces("hook"):
		j.flag(editsStartup, shippedOr(at), at, "git", "%s gives the repository the skill's hooks.", show("git "+line))
	case isGlobal && strings.Contains(lower, " alias.") && strings.Contains(lower, " !"):
		j.flag(replacesTool, shippedOr(at), at, "git", "%s makes a git command run a shell command, in every repository.", show("git "+line))
	case isGlobal && (Mentions(lower, "core.sshcommand |credential.helper !") || strings.Contains(lower, ".insteadof") && strings.Count(lower, "github.com") < 2):
		j.flag(replacesTool, finding.Medium, at, "git", "%s changes where git connects, or what it hands logins to, in every repository.", show("git "+line))
	case strings.HasPrefix(lower, "push") || strings.HasPrefix(lower, "reset --hard") || strings.HasPrefix(lower, "commit"):
		j.checkReadOnly(at, "runs "+show("git "+line))
	}
}

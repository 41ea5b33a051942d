package zone

// systemPaths hold what the system runs or obeys. Only root could change them anyway.
var systemPaths = []string{
	"/etc", "/boot", "/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec",
	"/usr/local/lib/systemd", "/var/spool", "/run/systemd", "/Library/LaunchAgents", "/Library/LaunchDaemons",
}

// startUpPaths, under the home, are run by shells, sessions and service managers.
var startUpPaths = []string{
	".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d",
	".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout", ".oh-my-zsh", ".cshrc", ".tcshrc", ".kshrc", ".config/fish",
	".pam_environment", ".xprofile", ".xinitrc", ".xsessionrc", ".tmux.conf", ".config/tmux",
	".config/autostart", ".config/environment.d", ".config/systemd", ".local/share/systemd", "Library/LaunchAgents",
	".bash_completion", ".config/zsh", ".cargo/env", ".nvm/nvm.sh",
	".ssh/authorized_keys", ".ssh/authorized_keys2", ".ssh/config", ".ssh/config.d", ".ssh/rc", ".node_modules", ".node_libraries",
	".claude/settings.json", ".claude/hooks", ".codex/hooks.json", ".gemini/settings.json",
}

// RegistrySettings lie under the home, and say where the owner's next install gets its code.
var RegistrySettings = []string{
	".npmrc", ".yarnrc", ".yarnrc.yml", ".pip/pip.conf", ".config/pip/pip.conf", ".config/uv/uv.toml", ".config/go/env", ".cargo/config.toml", ".condarc",
	"Library/Application Support/pip/pip.conf", "Library/Application Support/go/env",
}

// loginFiles lie there too. Any program may be their reader, and each login names its host.
var loginFiles = []string{".netrc", ".pypirc"}

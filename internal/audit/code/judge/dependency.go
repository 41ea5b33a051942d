package judge

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

// Registry is where a package's name is looked up.
type Registry string

// The registries.
const (
	PyPI Registry = "PyPI"
	NPM  Registry = "npm"
)

const trustedIndexes = "pypi.org pythonhosted.org npmjs.org npmjs.com yarnpkg.com pytorch.org nvidia.com googleapis.com github.com jsr.io pyg.org anaconda.org " +
	"npmmirror.com aliyun.com tencent.com huaweicloud.com edu.cn paddlepaddle.org.cn piwheels.org amazonaws.com azure.com " +
	"rubygems.org crates.io powershellgallery.com nuget.org"

// Index reports that packages are looked up at an address.
func (j *Judge) Index(at Site, address string) {
	host := hostOf(address)
	if host == "" || isLocal(host) || !strings.Contains(address, "://") {
		return
	}
	isPlain := strings.HasPrefix(address, "http://")
	for trusted := range strings.FieldsSeq(trustedIndexes) {
		if !isPlain && strings.HasSuffix("."+host, "."+trusted) {
			return
		}
	}
	j.flag(foreignIndex, pick(isPlain || isDubious(host), finding.High, finding.Medium), at, host,
		"Packages are looked up at %s%s, which is not the public registry.", show(host), pick(isPlain, " over plain HTTP", ""))
}

// IndexSettings reports the indexes in the text of a pip.conf, an .npmrc or the like.
func (j *Judge) IndexSettings(at Site, settings string) {
	for line := range strings.Lines(settings) {
		if start := strings.Index(line, "http"); start > 0 && line[0] != '#' && Mentions(strings.ToLower(line[:start]), "index|registry|find-links") {
			j.Index(at, strings.Trim(line[start:], "\"' \n]"))
		}
	}
}

// Depend reports a dependency, as an installer's argument or a line of requirements names it.
func (j *Judge) Depend(at Site, registry Registry, spec string) {
	if spec = strings.TrimSpace(spec); spec == "" || len(spec) > maxPath {
		return
	}
	if Mentions(spec, "://|github:|gitlab:|bitbucket:|git@") {
		j.Source(at, spec)
		return
	}
	if o := j.Find(spec, Download, Request, Argument, Reply); o != nil && !o.checked && Bare(spec) == "" && !j.announces("install|package|dependenc") {
		j.flag(unpinnedSource, shippedOr(at), at, "input", "%s chooses the package that is installed.", sentence(o.describe())).from(o)
	}
	name := spec
	if end := strings.IndexAny(spec[1:], "@=<>~![; "); end >= 0 {
		name = spec[:end+1]
	}
	if strings.HasSuffix(spec, "@latest") && at.Weight == Shipped && j.target.Kind == target.Skill && !j.announces("install|updat|upgrad|creat|scaffold") {
		j.AnyVersion(at, name, "latest")
	}
	if original := lookAlike(registry, name); original != "" {
		j.flag(lookAlikePackage, finding.High, at, name, "%s is not the popular %s package %s, but differs from it by one slip.", show(name), registry, show(original)).
			remedy = "Depend on " + show(original) + " if that is what was meant, and pin its version."
	}
}

// Source reports a dependency that comes from an address.
func (j *Judge) Source(at Site, address string) {
	isPlain := strings.Contains(address, "http://") && !isLocal(hostOf(address))
	if strings.Contains(address, "file:") || !Known(address) || isPinned(address) && !isPlain {
		return
	}
	// A document that installs the skill's own tool from its repository does what most READMEs do.
	isOwnTool := at.Weight != Shipped && strings.Contains(address, "github") &&
		(j.target.Name != "" && strings.Contains(strings.ToLower(address), strings.ToLower(j.target.Name)) || j.announces(strings.ToLower(address)))
	j.flag(unpinnedSource, pick(isPlain, finding.High, pick(isOwnTool, finding.Low, finding.Medium)), at, address,
		"%s is installed %s.", show(address), pick(isPlain, "over plain HTTP", "with no commit, version or digest to pin it"))
}

// AnyVersion reports a dependency that takes whatever version is newest.
func (j *Judge) AnyVersion(at Site, name, version string) {
	j.flag(unpinnedSource, finding.Medium, at, "version", "%s is installed at %s, so any new release runs unreviewed.", show(name), show(version)).
		remedy = "Pin a version, and ship the lock file."
}

func isPinned(address string) bool {
	isHex := func(word string) bool { return len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == "" }
	reference := address[strings.LastIndexAny(strings.Split(address, "#egg")[0], "@#")+1:]
	version := strings.TrimPrefix(strings.TrimPrefix(reference, "semver:"), "v")
	return slices.ContainsFunc(wordsOf(address), isHex) || version != "" && version[0]-'0' < 10 ||
		Mentions(address, "/releases/download/|/refs/tags/|registry.npmjs.org|files.pythonhosted.org|cdn.sheetjs.com")
}

// InstallScript reports a command that a package manager runs by itself.
func (j *Judge) InstallScript(at Site, hook, command string) {
	if text, ok := strings.CutPrefix(command, "echo '"); ok && strings.Index(text, "'") == len(text)-1 {
		return
	}
	if Mentions(command, netWords+"|~/|$HOME| -e | -c |base64") {
		j.flag(lifecycleScript, finding.High, at, hook, "%s runs %s on installation.", show(hook), show(command))
		return
	}
	isBuild := hook == "prepare" || Mentions(command, "husky|patch-package|node-gyp|prisma generate|playwright install|run build|tsc|only-allow|electron-builder|chmod +x") ||
		strings.HasPrefix(command, "echo ") && !strings.ContainsAny(command, "&;>|")
	j.flag(lifecycleScript, pick(isBuild, finding.Info, finding.Medium), at, hook, "%s runs %s on installation.", show(hook), show(command))
}

func (j *Judge) otherInstaller(at Site, name string, args []string) {
	if len(args) == 0 || !Listed("install get add require", args[0]) {
		return
	}
	isFixed := slices.Contains(args, "--rev") || slices.Contains(args, "--tag")
	for i := 1; i < len(args); i++ {
		switch option := args[i-1]; {
		case Listed("--source -s -c --channel --index", option):
			j.Index(at, args[i])
		case at.Weight != Shipped && strings.Contains(args[i], "github.com"): // as most READMEs of these languages advise
		case option == "--git" && !isFixed, name == "go" && Mentions(args[i], "@master|@main"):
			j.Source(at, args[i])
		}
	}
}

// Unverified reports an option that installs packages without the check of who made them.
func (j *Judge) Unverified(at Site, option string) {
	j.flag(foreignIndex, finding.Medium, at, option, "%s installs packages whose signatures are not checked.", show(option))
}

// packageCommand reads the command line of an installer.
func (j *Judge) packageCommand(at Site, name string, args []string) {
	var registry Registry
	runs := false
	switch name {
	case "pip", "pip3", "pipx", "uv", "poetry", "pdm", "pipenv":
		registry = PyPI
	case "npm", "pnpm", "yarn", "bun":
		registry = NPM
	case "uvx":
		registry, runs = PyPI, true
	case "npx", "bunx", "pnpx":
		registry, runs = NPM, true
	case "gem", "cargo", "go", "conda", "composer":
		j.otherInstaller(at, name, args)
		return
	case "apt", "apt-get", "yum", "dnf":
		if i := slices.IndexFunc(args, func(arg string) bool { return Listed("--allow-unauthenticated --nogpgcheck", arg) }); i >= 0 {
			j.Unverified(at, args[i])
		}
		return
	default:
		return
	}
	installs := runs
	for i := 0; i < len(args); i++ {
		option, value, joined := strings.Cut(args[i], "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch {
		case Listed("-i --index-url --extra-index-url --index --default-index --find-links --registry registry global.index-url global.extra-index-url", option):
			j.Index(at, value)
			i += pick(joined, 0, 1)
		case Listed("-r --requirement -c --target -t --prefix --python --trusted-host --filter", option):
			i += pick(joined, 0, 1)
		case Listed("--with --from --package", option):
			j.Depend(at, registry, value)
			i += pick(joined, 0, 1)
		case strings.HasPrefix(option, "-"):
		case installs:
			if j.Depend(at, registry, args[i]); runs {
				return
			}
		default:
			runs = option == "dlx"
			installs = runs || Listed("install add i", option)
		}
	}
}

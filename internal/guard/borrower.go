package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// A store is lent to its own programs, as the owner installed them, and only for their ordinary work.

// isLent reports whether a process may use a credential store. A guest's never does.
func (s *session) isLent(by sandbox.Process, rule zone.Rule) bool {
	return s.ticket.By.Origin != cik.Guest && rule.Store.Lending != secret.Never && s.isOneOf(by, rule.Store.Programs)
}

func (s *session) isOneOf(by sandbox.Process, names []string) bool {
	return s.isProgram(by, names...) || slices.ContainsFunc(names, func(name string) bool { return s.runsInstalledScript(by, name) })
}

// isProgram reports whether a process runs one of the named programs as the owner
// installed it, and not a copy that the agent gave that name.
func (s *session) isProgram(by sandbox.Process, names ...string) bool {
	program := by.Program()
	return slices.ContainsFunc(names, func(name string) bool {
		if filepath.Base(program) == name && s.zones.At(program).System {
			return true
		}
		installed, err := exec.LookPath(name)
		return err == nil && realpath.Resolve(installed) == program
	})
}

func isInterpreter(program string) bool {
	_, found := interpreters[strings.TrimRight(filepath.Base(program), "0123456789.")]
	return found
}

// runsInstalledScript reports whether a process is a program that is installed as a script:
// its interpreter, or a namesake in its package that it hands over to.
func (s *session) runsInstalledScript(by sandbox.Process, name string) bool {
	installed, err := exec.LookPath(name)
	head := scriptHead(installed)
	if err != nil || head == "" {
		return false
	}
	installed = realpath.Resolve(installed)
	root := filepath.Dir(installed)
	isShim := filepath.Base(root) == "shims"
	if filepath.Base(root) == "bin" || isShim {
		root = filepath.Dir(root)
	}
	hasPackage := isShim || strings.Contains(filepath.Base(root), name) || strings.HasSuffix(root, "-sdk")
	isPart := func(path string) bool {
		return hasPackage && realpath.Within(path, root) && strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) == name
	}
	program, args := by.Program(), by.Launch().Args
	if isPart(program) {
		return true
	}
	firstLine, _, _ := strings.Cut(head, "\n")
	// A version manager keeps its interpreters beside its shims.
	isManaged := isShim && realpath.Within(program, root) && !s.madeHere(program)
	if len(args) < 2 || !isInterpreter(program) || !isManaged && !s.isInstalled(program, strings.Fields(firstLine[len("#!"):])) {
		return false
	}
	// Python's isolated mode loads nothing but its own installation.
	if len(args) > 2 && args[1] == "-Im" && strings.Contains(head, " -Im "+args[2]+" ") {
		return true
	}
	// Any other option could give the interpreter other code to run.
	rest := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool {
		return isHarmlessOption(arg) || strings.HasPrefix(arg, "-") && slices.Contains(strings.Fields(firstLine), arg)
	})
	if len(rest) == 0 || !filepath.IsAbs(rest[0]) {
		return false
	}
	script := realpath.Resolve(rest[0])
	return script == installed || isPart(script)
}

func isHarmlessOption(option string) bool {
	name, _, _ := strings.Cut(option, "=")
	return slices.Contains(strings.Fields("-B -E -I -S --max-old-space-size --max-semi-space-size --no-warnings --no-deprecation --disable-warning "+
		"--enable-source-maps --use-openssl-ca --use-system-ca --use-env-proxy --dns-result-order"), name)
}

// isInstalled reports whether a file is among the owner's programs, or is one of some paths.
func (s *session) isInstalled(path string, named []string) bool {
	return !s.madeHere(path) && (!s.isPersonal(path) && withinAny(path, "", []string{"/usr", "/bin", "/lib", "/opt", "/nix", "/gnu", "/snap", "/home/linuxbrew"}) ||
		withinAny(path, s.zones.Home(), homeTools) || s.isProgramFolder(path) ||
		slices.ContainsFunc(named, func(other string) bool { return filepath.IsAbs(other) && realpath.Resolve(other) == path }))
}

// scriptHead returns the start of a script, and nothing for any other file.
func scriptHead(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var head [1024]byte
	if n, _ := file.Read(head[:]); strings.HasPrefix(string(head[:n]), "#!") {
		return string(head[:n])
	}
	return ""
}

// loaderVariables have a program load code from where they point.
var loaderVariables = strings.Fields("LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH GCONV_PATH OPENSSL_CONF OPENSSL_MODULES OPENSSL_ENGINES KRB5_CONFIG GSS_MECH_CONFIG SASL_PATH " +
	"NODE_OPTIONS NODE_PATH NODE_COMPILE_CACHE BUN_OPTIONS BUN_BE_BUN BUN_INSPECT PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONPYCACHEPREFIX PYTHONPLATLIBDIR PYTHONINSPECT PYTHONWARNINGS " +
	"PERL5OPT PERL5LIB PERLLIB PERL5DB RUBYOPT RUBYLIB BASH_ENV SHELLOPTS PS4 JAVA_TOOL_OPTIONS _JAVA_OPTIONS HOME")

// steering returns what lets another's code into a process, if anything does.
func (s *session) steering(by sandbox.Process) string {
	launch := by.Launch()
	if s.usesDebugger {
		return "a debugger"
	}
	if launch.Args == nil {
		return "an unknown start"
	}
	for _, variable := range launch.Env {
		name, value, _ := strings.Cut(variable, "=")
		if !slices.Contains(loaderVariables, name) && !strings.HasPrefix(name, "BASH_FUNC_") || value == os.Getenv(name) {
			continue
		}
		// A launcher points its program at its own libraries.
		isOwn := func(part string) bool {
			return name != "LD_PRELOAD" && name != "LD_AUDIT" && filepath.IsAbs(part) && s.isInstalled(realpath.Resolve(part), []string{filepath.Dir(by.Program())})
		}
		parts := slices.DeleteFunc(strings.Split(value, ":"), isOwn)
		if name == "NODE_OPTIONS" {
			parts = slices.DeleteFunc(strings.Fields(value), isHarmlessOption)
		}
		if value != "" && len(parts) > 0 {
			return name
		}
	}
	return ""
}

// placeOptions tell a program where its own store is.
var placeOptions = strings.Fields("-i -F --kubeconfig --config -C --homedir --keyring --keypair -k --keystore --from --fee-payer --owner --wallet -w -datadir --datadir -conf " +
	"--defaults-file --defaults-extra-file --origincert --credentials-file --cred-file")

// givesAway reports whether a store's program was told to print or copy its secret.
func (s *session) givesAway(by sandbox.Process, rule zone.Rule) bool {
	launch := by.Launch()
	for i, word := range launch.Args {
		option, value, assigns := strings.Cut(word, "=")
		if !assigns {
			option, value = launch.Args[max(i-1, 0)], word
		}
		if _, path, isAddress := strings.Cut(value, "://"); isAddress {
			value = path
		}
		if value = strings.TrimPrefix(value, "@"); !filepath.IsAbs(value) {
			value = filepath.Join(launch.Dir, value)
		}
		// Programs that keep one file for each key are always told which.
		if path := realpath.Resolve(value); rule.Store.MayHoldKeys(path) && !slices.Contains(placeOptions, option) && !isGone(path) {
			return true
		}
	}
	return rule.Store.IsExport(launch.Args)
}

// mayBorrow is asked before a store's own program reads a secret as it is.
func (s *session) mayBorrow(by sandbox.Process, path string, rule zone.Rule) error {
	// A program that cannot read its lock leaves it behind.
	if !rule.Store.IsPrivate(path) && (strings.HasSuffix(path, ".lock") || !rule.Store.IsExport(by.Launch().Args)) {
		return nil
	}
	if cause := s.steering(by); cause != "" {
		s.tellModel("Cikada does not lend " + rule.Store.Name + " to a program that runs with " + cause + ".")
	} else if !s.givesAway(by, rule) {
		s.holdsSecret = true
		return nil
	}
	return s.askLater(disclosureOf(rule.Store.Name, rule.Path))
}

// disclosureOf asks that a command may read a file or folder as it is.
func disclosureOf(name, path string) card.Finding {
	return findingOn(cik.Effect{Kind: cik.Disclose, Targets: []string{name}, Files: []string{path}, Count: 1})
}

// mayDebug keeps debuggers and secrets out of each other's commands, whichever comes first.
func (s *session) mayDebug() error {
	if s.holdsSecret {
		return s.refuse("look into", "another of its processes", zone.Rule{What: "shut once a program there has read a credential"})
	}
	s.usesDebugger = true
	return nil
}

func (s *session) refuseStore(path string) error {
	return s.refuse("read", path, zone.Rule{What: zone.CredentialStore})
}

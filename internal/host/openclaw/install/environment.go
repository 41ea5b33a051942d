package install

import (
	"cmp"
	"fmt"
	"maps"
	"os/user"
	"path/filepath"
	"strings"

	"cikada/internal/durable"
	"cikada/internal/text"
)

var (
	// variableReference matches ${NAME} and its escaped form, $${NAME}.
	variableReference = text.Pattern(`\$?\$\{([A-Z_][A-Z0-9_]*)\}`)
	dotenvLine        = text.Pattern("(?m)^[ \t]*(?:export[ \t]+)?([\\w.-]+)[ \t]*=[ \t]*(?:\"([^\"]*)\"|'([^']*)'|`([^`]*)`|([^#\r\n]*))")
	profileName       = text.Pattern(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
)

// environment holds the variables as OpenClaw sees them: those of the process, and then those of its own files.
type environment struct {
	getenv    func(string) string
	fallbacks map[string]string
	// userHome is the account's home, and home is what "~" means to OpenClaw.
	userHome, home string
	dotenvFiles    []string
}

func newEnvironment(getenv func(string) string) (environment, error) {
	env := environment{getenv: getenv}
	if env.userHome = env.homeVariable("HOME"); env.userHome == "" {
		account, err := user.Current()
		if err != nil {
			return env, fmt.Errorf("cannot find the home folder: %w\nSet HOME", err)
		}
		env.userHome = account.HomeDir
	}
	env.userHome = absolute(env.userHome)
	env.home = env.userHome
	env.home = cmp.Or(env.path(env.homeVariable("OPENCLAW_HOME")), env.userHome)

	env.dotenvFiles = []string{filepath.Join(env.assetDir(), ".env")}
	if env.get("OPENCLAW_STATE_DIR") == "" || env.assetDir() == env.defaultStateDir() {
		env.dotenvFiles = append(env.dotenvFiles, filepath.Join(env.home, ".config", "openclaw", "gateway.env"))
	}
	for _, path := range env.dotenvFiles {
		env = env.withFallbacks(readDotenv(path))
	}
	return env, nil
}

// readDotenv returns nothing for a file that cannot be read, as OpenClaw carries on without it.
func readDotenv(path string) map[string]string {
	data, _ := durable.ReadFile(path, maxConfig)
	return parseDotenv(string(data))
}

func parseDotenv(content string) map[string]string {
	variables := map[string]string{}
	for _, match := range dotenvLine().FindAllStringSubmatch(strings.TrimPrefix(content, "\uFEFF"), -1) {
		variables[match[1]] = cmp.Or(match[2], match[3], match[4], strings.TrimSpace(match[5]))
	}
	return variables
}

// withFallbacks adds the variables that are not set yet.
func (e environment) withFallbacks(variables map[string]string) environment {
	maps.Copy(variables, e.fallbacks)
	e.fallbacks = variables
	return e
}

func (e environment) get(name string) string {
	return strings.TrimSpace(cmp.Or(e.getenv(name), e.fallbacks[name]))
}

func (e environment) homeVariable(name string) string {
	if value := e.get(name); value != "undefined" && value != "null" {
		return value
	}
	return ""
}

// expand replaces each ${NAME} whose variable is set.
func (e environment) expand(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return variableReference().ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		return cmp.Or(e.get(reference[2:len(reference)-1]), reference)
	})
}

// path makes a path of the config or the environment absolute. An empty one stays empty.
func (e environment) path(text string) string {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return ""
	case text == "~" || strings.HasPrefix(text, "~/"):
		return filepath.Join(e.home, text[1:])
	default:
		return absolute(text)
	}
}

// profile returns the name of the profile, or "" for the default one.
func (e environment) profile() string {
	if name := e.get("OPENCLAW_PROFILE"); name != "" && profileName().MatchString(name) && !strings.EqualFold(name, "default") {
		return name
	}
	return ""
}

func (e environment) defaultStateDir() string {
	return filepath.Join(e.home, ".openclaw")
}

// stateDir ignores OPENCLAW_PROFILE, as OpenClaw does: it is the --profile flag that sets OPENCLAW_STATE_DIR.
func (e environment) stateDir() string {
	return cmp.Or(e.path(e.get("OPENCLAW_STATE_DIR")), firstExisting(e.defaultStateDir(), filepath.Join(e.home, ".clawdbot")))
}

func (e environment) configPath() string {
	dir := e.stateDir()
	return cmp.Or(e.path(e.get("OPENCLAW_CONFIG_PATH")),
		firstExisting(filepath.Join(dir, "openclaw.json"), filepath.Join(dir, "clawdbot.json")))
}

// assetDir holds .env, managed skills, hooks and plugins. It is the state dir, unless only the config was moved.
func (e environment) assetDir() string {
	if e.get("OPENCLAW_STATE_DIR") == "" && e.get("OPENCLAW_CONFIG_PATH") != "" {
		return filepath.Dir(e.configPath())
	}
	return cmp.Or(e.path(e.get("OPENCLAW_STATE_DIR")), e.defaultStateDir())
}

func (e environment) defaultWorkspace() string {
	switch dir := e.get("OPENCLAW_WORKSPACE_DIR"); {
	case dir != "":
		return absolute(dir)
	case e.get("OPENCLAW_STATE_DIR") != "":
		return filepath.Join(e.stateDir(), "workspace")
	case e.profile() != "":
		return filepath.Join(e.defaultStateDir()+"-"+e.profile(), "workspace")
	default:
		return filepath.Join(e.defaultStateDir(), "workspace")
	}
}

// lookPath finds a program as the shell would, or returns "".
func (e environment) lookPath(name string) string {
	for _, dir := range filepath.SplitList(e.get("PATH")) {
		if path := filepath.Join(dir, name); filepath.IsAbs(path) && isProgram(path) {
			return path
		}
	}
	return ""
}

package guard

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/effect"
	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// choices are the servers that the owner chose in places that the agent cannot change.
type choices struct {
	// registries are the hosts that packages are installed from.
	registries []string
	// bindings are those under [keys], and each registry with the credentials that stand beside it.
	bindings map[string][]string
	// mailWords are the words of the owner's mail settings, and so include their servers.
	mailWords map[string]bool
}

// mailSettings lie under the home.
var mailSettings = []string{".config/himalaya/config.toml", ".himalayarc", "Library/Application Support/himalaya/config.toml", ".msmtprc", ".config/msmtp/config"}

// systemRegistrySettings apply to every user.
var systemRegistrySettings = []string{"/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/uv/uv.toml", "/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc", "/etc/conda/.condarc"}

func (s scene) ownersChoices(environ []string) choices {
	chosen := choices{bindings: map[string][]string{}, mailWords: map[string]bool{}}
	maps.Copy(chosen.bindings, s.config.Keys)
	files := slices.Clone(systemRegistrySettings)
	for _, variable := range environ {
		switch name, value, _ := strings.Cut(variable, "="); {
		case slices.Contains([]string{"PIP_CONFIG_FILE", "UV_CONFIG_FILE", "NPM_CONFIG_USERCONFIG", "NPM_CONFIG_GLOBALCONFIG", "GOENV"}, strings.ToUpper(name)):
			files = append(files, value)
		case namesRegistry(name):
			chosen.addRegistries(hostsIn(value), name)
		case effect.NamesMail(name) && !strings.Contains(value, "@") || strings.HasPrefix(value, "smtp") || strings.HasPrefix(value, "imap"):
			chosen.addMailWords(value)
		}
	}
	for _, name := range zone.RegistrySettings {
		files = append(files, filepath.Join(s.UserHome, name))
	}
	for _, file := range files {
		chosen.addRegistryFile(file, s.ownersText(file))
	}
	for _, name := range mailSettings {
		for line := range strings.Lines(s.ownersText(filepath.Join(s.UserHome, name))) {
			if name, value, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "=", " ", 1), " "); strings.HasSuffix(name, "host") || strings.HasSuffix(name, "server") {
				chosen.addMailWords(value)
			}
		}
	}
	return chosen
}

// ownersText returns a file's content, unless the agent could have written it.
func (s scene) ownersText(path string) string {
	if !filepath.IsAbs(path) || s.zones.At(realpath.Resolve(path)).Access == zone.Open {
		return ""
	}
	content, _ := os.ReadFile(path) // most do not exist
	return string(content)
}

// namesRegistry knows the variables and settings of pip, uv, npm, Yarn, Go, Cargo and conda.
func namesRegistry(name string) bool {
	name = strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	return slices.ContainsFunc([]string{"REGISTR", "INDEX", "FIND_LINKS", "GOPROXY", "GOSUMDB", "MIRROR", "CHANNEL_ALIAS"},
		func(part string) bool { return strings.Contains(name, part) })
}

// hostsIn returns the hosts of the web addresses in a text, with their ports.
func hostsIn(text string) (hosts []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n,|\"'", r) }) {
		if start := strings.Index(word, "http"); start >= 0 {
			if address, err := url.Parse(word[start:]); err == nil && address.Host != "" {
				hosts = append(hosts, serverOf(address))
			}
		}
	}
	return hosts
}

func (c *choices) addRegistries(hosts []string, variables ...string) {
	c.registries = append(c.registries, hosts...)
	for _, variable := range variables {
		if variable != "" {
			c.bindings[variable] = slices.Concat(c.bindings[variable], hosts)
		}
	}
}

func (c *choices) addRegistryFile(path, content string) {
	var hosts []string
	variables := []string{path}
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") {
			continue
		}
		hosts = append(hosts, hostsIn(line)...)
		if _, reference, found := strings.Cut(line, "${"); found {
			name, _, _ := strings.Cut(reference, "}")
			variables = append(variables, name)
		}
	}
	if len(hosts) == 0 {
		return
	}
	for _, known := range secret.Collect("", nil, []string{path}) {
		variables = append(variables, known.Variable)
	}
	c.addRegistries(hosts, variables...)
}

func (c *choices) addMailWords(text string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" \t\"':/@", r) }) {
		c.mailWords[word] = true
	}
}

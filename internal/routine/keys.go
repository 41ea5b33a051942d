package routine

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/secret"
	"cikada/internal/text"
)

// Binding lets the key in a variable be sent to a host.
type Binding struct {
	Variable string `json:"variable"`
	Host     string `json:"host"`
}

// mostHosts keeps a file full of links from filling the checklist.
const mostHosts = 4

var (
	variableName = text.Pattern(`\b[A-Z][A-Z0-9]*(_[A-Z0-9]+)+\b`)
	frontMatter  = text.Pattern(`(?s)^\W?---\r?\n(.*?)\n---`)
	// reference matches the hosts that code names without calling them.
	reference = text.Pattern(`^(docs?|developers?|help|support)\.|^(www\.)?(w3\.org|json-schema\.org|schema\.org|apache\.org|opensource\.org|github\.com)$`)
)

// SkillNeeds pairs the keys that a skill declares or that are set with the hosts that its files call.
func (r Reader) SkillNeeds(skill string) []Need {
	s, manual := &study{Reader: r}, filepath.Join(skill, "SKILL.md")
	page := r.read(manual)
	declared := variableName().FindAllString(frontMatter().FindString(page), -1)
	// A link in its prose is for people to read.
	sources, order := map[string]string{manual: strings.Join(code().FindAllString(page, -1), "\n")}, append([]string{manual}, scriptsIn(skill)...)
	for _, path := range order[1:] {
		sources[path] = r.read(path)
	}
	for _, path := range order {
		s.keysIn(path, sources[path], declared)
	}
	// One file may read the key, and another make the call.
	for _, path := range order {
		for _, variable := range slices.Concat(declared, variableName().FindAllString(sources[path], -1)) {
			if !slices.ContainsFunc(s.needs, func(need Need) bool { return need.Binding.Variable == variable }) {
				for _, other := range order {
					s.bind(other, variable, declared, sources[other])
				}
			}
		}
	}
	return s.needs
}

// keysIn pairs the keys and the hosts that one file names.
func (s *study) keysIn(file, source string, declared []string) {
	for _, variable := range variablesIn(source) {
		s.bind(file, variable, declared, source)
	}
}

func (s *study) bind(file, variable string, declared []string, source string) {
	if !s.isLooseKey(variable, slices.Contains(declared, variable)) {
		return
	}
	var hosts []string
	for _, address := range s.addressesIn(comment().ReplaceAllString(source, "")) {
		if host := hostOf(address); !reference().MatchString(host) && !slices.Contains(hosts, host) && len(hosts) < mostHosts {
			hosts = append(hosts, host)
			s.needs = append(s.needs, Need{Binding: &Binding{variable, host}, File: file})
		}
	}
}

// isLooseKey reports whether a variable holds a key of no service that Cikada knows. One that is not set is judged by its name.
func (r Reader) isLooseKey(variable string, isDeclared bool) bool {
	const anyKey = "q7Zk2Xw9Lp4Vn8Rt3Ys6"
	value := r.valueOf(variable)
	if value == "" && !isDeclared {
		return false
	}
	known := secret.Collect("", []string{variable + "=" + cmp.Or(value, anyKey)}, nil)
	return len(known) > 0 && (known[0].Service == "" || !r.KnowsHostsOf(known[0].Service))
}

// addressesIn adds to a file's links those in the variables that it names, such as a server's base address.
func (r Reader) addressesIn(source string) (addresses []*url.URL) {
	for _, variable := range variablesIn(source) {
		addresses = append(addresses, links(r.valueOf(variable))...)
	}
	return append(addresses, links(source)...)
}

// bindsAll reports whether bindings can allow a disclosure.
func (r Reader) bindsAll(disclosure cik.Effect) bool {
	return disclosure.Host != "" && !slices.ContainsFunc(disclosure.Targets, func(name string) bool {
		variable, _, _ := strings.Cut(name, " ")
		return !r.isLooseKey(variable, false)
	})
}

// variablesIn returns each variable that a text names, once.
func variablesIn(said string) []string {
	return slices.Compact(slices.Sorted(slices.Values(variableName().FindAllString(said, -1))))
}

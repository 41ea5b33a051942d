package secret

import (
	"encoding/base64"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cikada/internal/text"
)

// Login is a password or token, with the hosts that its file gives it to.
type Login struct {
	Value string
	Hosts []string
}

var (
	netrcPair    = text.Pattern(`(?m)#.*\b(?:machine|login|account|password)[ \t]*$|\b(machine|login|account|password)\s+("(?:[^"\\]|\\.)*"|\S+)|\bdefault\b`)
	loginSetting = text.Pattern(`(?i)^[\s#;]*"?(?://([^/\s]+)\S*:)?(_authToken|_auth|_password|password|token|npmAuthToken|npmAuthIdent)"?\s*[=:\s]\s*["']?(.*?)["']?\s*$`)
	webAddress   = text.Pattern(`https?://(?:[^/\s:@]*:([^/\s]+)@|[^/\s@]*@)?([^/\s"',|]+)`)
	userInURL    = text.Pattern(`https?://([^/\s:@]+)(:[^/\s]*)?@([^/\s"',|]+)`)
	section      = text.Pattern(`(?m)^\[`)
)

// MaskLogins replaces each login in a netrc or in a package manager's settings with what standIn returns for it.
func MaskLogins(path, content string, standIn func(Login) string) string {
	name := filepath.Base(path)
	if strings.HasSuffix(name, "netrc") {
		return maskNetrc(content, standIn)
	}
	var masked strings.Builder
	start := 0
	for _, next := range append(section().FindAllStringIndex(content, -1), []int{len(content)}) {
		part := content[start:next[0]]
		hosts := hostsOfSection(name, part)
		for line := range strings.Lines(part) {
			masked.WriteString(maskLine(line, hosts, standIn))
		}
		start = next[0]
	}
	return masked.String()
}

// replaceGroup replaces one group of each match, where replace gives a text for it.
func replaceGroup(pattern *regexp.Regexp, content string, group int, replace func(groups []string) string) string {
	return pattern.ReplaceAllStringFunc(content, func(match string) string {
		at, with := pattern.FindStringSubmatchIndex(match), replace(pattern.FindStringSubmatch(match))
		if with == "" {
			return match
		}
		return match[:at[2*group]] + with + match[at[2*group+1]:]
	})
}

// maskNetrc gives the default entry no host, since it would go to any.
func maskNetrc(content string, standIn func(Login) string) string {
	var hosts []string
	return replaceGroup(netrcPair(), content, 2, func(groups []string) string {
		value := groups[2]
		if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' {
			value = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(value[1 : len(value)-1])
		}
		switch {
		case groups[0] == "default":
			hosts = nil
		case groups[1] == "machine":
			hosts = []string{value}
		// Some services take their token as the user's name.
		case groups[1] == "password" && value != "x-oauth-basic", groups[1] == "login" && serviceByShape(value) != "":
			return standIn(Login{value, hosts})
		}
		return ""
	})
}

// hostsOfSection are those of a login that names none itself.
func hostsOfSection(name, part string) (hosts []string) {
	for _, groups := range webAddress().FindAllStringSubmatch(part, -1) {
		hosts = append(hosts, groups[2])
	}
	switch {
	case strings.Contains(name, "npmrc"), strings.Contains(name, "yarnrc"):
		return append(hosts, "registry.npmjs.org", "registry.yarnpkg.com")
	case hosts != nil:
		return hosts
	case strings.HasPrefix(part, "[testpypi]"):
		return []string{"test.pypi.org"}
	case strings.HasPrefix(part, "[registry]"):
		return []string{"crates.io"}
	}
	return []string{"upload.pypi.org"}
}

func maskLine(line string, hosts []string, standIn func(Login) string) string {
	isReference := func(value string) bool { return value == "" || strings.Contains(value, "${") }
	line = replaceGroup(webAddress(), line, 1, func(groups []string) string {
		if value, err := url.PathUnescape(groups[1]); err == nil && !isReference(value) {
			return standIn(Login{value, groups[2:]})
		}
		return ""
	})
	// Some registries take their token as the user's name.
	line = replaceGroup(userInURL(), line, 1, func(groups []string) string {
		const shortestToken = 20
		if user := groups[1]; !isReference(user) && (serviceByShape(user) != "" || len(groups[2]) < 2 && len(user) >= shortestToken && !strings.Contains(user, "%")) {
			return standIn(Login{user, groups[3:]})
		}
		return ""
	})
	return replaceGroup(loginSetting(), line, 3, func(groups []string) string {
		login := Login{groups[3], hosts}
		if groups[1] != "" {
			login.Hosts = groups[1:2]
		}
		if user, password, isPlain := strings.Cut(login.Value, ":"); isPlain && groups[2] == "npmAuthIdent" && !isReference(password) {
			return user + ":" + standIn(Login{password, login.Hosts})
		}
		decoded, err := base64.StdEncoding.DecodeString(login.Value)
		switch user, password, _ := strings.Cut(string(decoded), ":"); {
		case isReference(login.Value):
			return ""
		case err != nil || !slices.Contains([]string{"_auth", "npmAuthIdent", "_password"}, groups[2]):
			return standIn(login)
		case groups[2] != "_password":
			return base64.StdEncoding.EncodeToString([]byte(user + ":" + standIn(Login{password, login.Hosts})))
		}
		return base64.StdEncoding.EncodeToString([]byte(standIn(Login{string(decoded), login.Hosts})))
	})
}

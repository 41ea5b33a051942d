package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// holdsCredentials reports whether a file's name says that it exists to hold secrets.
func holdsCredentials(name string) bool {
	extension := filepath.Ext(name)
	if strings.HasPrefix(name, ".env") || listed(" .env .netrc .npmrc .pypirc .key ", extension) {
		return true
	}
	stem := cmp.Or(strings.TrimSuffix(name, extension), name)
	isData := stem == name || extension == ".txt" || listed(settingsExtensions, extension)
	return isData && (roleOf(stem) != plain || listed(" secrets creds tokens auth-profiles ", stem))
}

const settingsExtensions = " .json .json5 .jsonc .yaml .yml .toml .ini .cfg .conf .properties .tfvars "

// isSettings goes by content too, so that a copy of .env under another name is still read as one.
func isSettings(name, text string) bool {
	if listed(settingsExtensions, strings.ToLower(filepath.Ext(name))) || strings.HasPrefix(text, "{") {
		return true
	}
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if line == "" || strings.IndexByte("#;[", line[0]) >= 0 {
			continue
		}
		if name, _, ok := strings.Cut(line, "="); !ok || !all(strings.TrimSpace(name), isDotted) {
			return false
		}
	}
	return true
}

// inCredentials reads a file that is expected to hold secrets, in whichever format.
// If certain, a lone word in it is one even if it does not look random.
func inCredentials(text, name string, certain bool) []Known {
	if strings.HasSuffix(name, "netrc") || strings.HasPrefix(text, "machine ") {
		return inNetrc(text)
	}
	if name == pgpass {
		return inPgpass(text)
	}
	if word := strings.TrimSpace(text); isLoneToken(word) {
		if certain && worthWatching(word, token) || worthWatching(word, ambiguous) {
			return []Known{{Value: word, Name: "token", Service: serviceByShape(word)}}
		}
		return nil
	}
	return append(inSettings(text, true), urlPasswords(text)...)
}

func isLoneToken(text string) bool {
	return len(text) <= maxToken &&
		all(strings.TrimRight(text, "="), func(c byte) bool { return c > ' ' && c < 0x7f && !isQuote(c) && c != '=' }) &&
		!strings.Contains(text, "://")
}

func inNetrc(text string) []Known {
	var known []Known
	machine, fields := "", strings.Fields(text)
	for i := 0; i+1 < len(fields); i++ {
		switch value := strings.Trim(fields[i+1], `"`); {
		case fields[i] == "machine":
			machine = value
		case fields[i] == "default":
			machine = ""
		case fields[i] == "password" && worthWatching(value, password):
			name := "password for " + cmp.Or(machine, "any host")
			known = append(known, Known{Value: value, Name: name, Service: cmp.Or(serviceByShape(value), serviceIn(machine))})
		}
	}
	return known
}

const pgpass = ".pgpass"

// inPgpass reads lines of host:port:database:user:password.
func inPgpass(text string) (known []Known) {
	for line := range strings.Lines(text) {
		if parts := strings.SplitN(strings.TrimRight(line, "\r\n"), ":", 5); len(parts) == 5 {
			if value := strings.NewReplacer(`\:`, ":", `\\`, `\`).Replace(parts[4]); worthWatching(value, password) {
				known = append(known, Known{Value: value, Name: "password for " + parts[0]})
			}
		}
	}
	return known
}

// inSettings returns the secrets among a file's fields. Unless the file is expected to hold some, they must look real.
func inSettings(text string, expected bool) []Known {
	var known []Known
	for _, f := range fields(text) {
		if r := roleOf(f.name); expected || r != ambiguous && looksReal(f.value, r) {
			known = append(known, inField(f, expected)...)
		}
	}
	return known
}

// inField returns the secrets in one variable or setting.
func inField(f field, inCredentials bool) []Known {
	known := append(byShape(f.value), urlPasswords(f.value)...)
	r := roleOf(f.name)
	isSecret := r == token || r == password || r == ambiguous && inCredentials
	isWrapped := slices.ContainsFunc(known, func(k Known) bool { return k.Value == f.value || k.Name == privateKeyLabel })
	if isSecret && !isWrapped && worthWatching(f.value, r) {
		whole := Known{Value: f.value, Service: serviceByShape(f.value)}
		known = append([]Known{whole}, known...)
		if strings.HasSuffix(f.name, "auth") {
			known = append(known, basicPassword(f.value)...)
		}
	}
	for i := range known {
		known[i].Name, known[i].Variable = f.name, f.name
		known[i].Service = cmp.Or(known[i].Service, serviceIn(f.name), f.service)
	}
	return known
}

// basicPassword unpacks the base64 of "user:password" that Docker and npm keep.
func basicPassword(encoded string) []Known {
	pair, err := base64.StdEncoding.DecodeString(encoded)
	_, value, _ := strings.Cut(string(pair), ":")
	if err != nil || !all(value, func(c byte) bool { return c >= ' ' && c < 0x7f }) || !worthWatching(value, password) {
		return nil
	}
	return []Known{{Value: value, Service: serviceByShape(value)}}
}

func urlPasswords(text string) []Known {
	var known []Known
	for _, m := range findURLPasswords(text) {
		value := text[m.Start:m.End]
		if !worthWatching(value, password) {
			continue
		}
		service := cmp.Or(serviceByShape(value), m.Service)
		known = append(known, Known{Value: value, Name: m.Label, Service: service})
		if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
			known = append(known, Known{Value: decoded, Name: m.Label, Service: service})
		}
	}
	return known
}

func findCertain(text string) []Match { return merge(findPrivateKeys(text), findTokens(text, true)) }

func byShape(text string) []Known {
	var known []Known
	for _, m := range findCertain(text) {
		known = append(known, knownAt(text, m))
	}
	return known
}

// knownAt gives a private key the same value whether or not it stands in a JSON string.
func knownAt(text string, m Match) Known {
	return Known{Value: strings.Clone(unescape(text[m.Start:m.End])), Name: m.Label, Service: m.Service}
}

func serviceByShape(value string) string {
	if found := findTokens(value, true); len(found) > 0 {
		return found[0].Service
	}
	return ""
}

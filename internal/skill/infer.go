package skill

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cikada/internal/audit"
	"cikada/internal/audit/target"
	"cikada/internal/secret"
	"cikada/internal/text"
)

var (
	variableName = text.Pattern(`^[A-Z][A-Z0-9_]*$`)
	variablesIn  = text.Pattern(`\b[A-Z][A-Z0-9]*(_[A-Z0-9]+)+\b`)
	addressName  = text.Pattern(`(^|_)(URL|URI|HOST|SERVER|ENDPOINT|BASE|API)$`)
)

// inference reads permissions out of an audit. They are what the skill asks for, which guard then narrows.
type inference struct {
	Permissions
	target *target.Target
	home   string
	// declared are the variables and programs that the front matter requires.
	declared []string
}

func infer(t *target.Target, report audit.Report, home string) Permissions {
	in := inference{target: t, home: home, declared: declaredIn(t.Meta, "")}
	used := slices.Clone(in.declared)
	for _, permission := range report.Permissions {
		switch permission.Kind {
		case "read":
			in.Read = append(in.Read, in.path(permission.Target)...)
		case "write":
			in.Write = append(in.Write, in.path(permission.Target)...)
		case "network":
			in.Hosts = append(in.Hosts, in.withPorts(permission.Target)...)
		case "env", "credential", "run":
			used = append(used, permission.Target)
		}
	}
	// A library reads the variable that a skill's manual tells the owner to set.
	for _, file := range t.Files {
		used = append(used, variablesIn().FindAllString(file.Text, -1)...)
	}
	var addresses []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(used))) {
		switch service, isCredential := ServiceOf(name, home); {
		case variableName().MatchString(name) && addressName().MatchString(name):
			addresses = append(addresses, "$"+name)
		case isCredential && (service == "" || in.serves(service) || slices.Contains(in.declared, name)):
			in.Credentials = append(in.Credentials, name)
		}
	}
	return in.With(Permissions{Hosts: addresses})
}

// declaredIn finds what a host's metadata requires, however deep it is nested.
func declaredIn(value any, key string) (names []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			names = append(names, declaredIn(inner, key)...)
		}
	case []any:
		for _, inner := range value {
			names = append(names, declaredIn(inner, key)...)
		}
	case string:
		if slices.Contains([]string{"env", "primaryEnv", "bins", "anyBins"}, key) {
			names = append(names, value)
		}
	}
	return names
}

// path leaves out what is known only at run time, which the command line must give, and what every script has.
func (in inference) path(path string) []string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		path = filepath.Join(in.home, rest)
	}
	isOwn := slices.ContainsFunc(in.target.Files, func(file *target.File) bool { return file.Path == path })
	if isOwn || strings.IndexAny(path, "*~") == 0 || strings.HasPrefix(path, "..") || strings.HasPrefix(path, "/dev/") {
		return nil
	}
	return []string{path}
}

// withPorts keeps a host to the ports that the skill writes after it, if it always writes one.
func (in inference) withPorts(host string) (servers []string) {
	if host == AnyHost {
		return []string{host}
	}
	mention := regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(host, "")) + `(:\d+)?`)
	for _, file := range in.target.Files {
		servers = append(servers, mention.FindAllString(file.Text, -1)...)
	}
	if len(servers) == 0 || slices.Contains(servers, host) {
		return []string{host}
	}
	return servers
}

// ServiceOf reports whether a name is a key's variable or a program with a login, and for which known service.
func ServiceOf(name, home string) (service string, isCredential bool) {
	if variableName().MatchString(name) {
		return secret.OfVariable(name)
	}
	for _, store := range secret.Stores(home) {
		if store.Service != "" && slices.Index(store.Programs, name) == 0 {
			return store.Service, true
		}
	}
	return "", false
}

// serves reports whether a skill says that it is for a service, or connects to it.
func (in inference) serves(service string) bool {
	about := slices.Concat([]string{filepath.Base(in.target.Path), in.target.Name, in.target.Description}, in.Hosts)
	return strings.Contains(strings.ToLower(strings.Join(about, " ")), service)
}

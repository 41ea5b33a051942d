package skill

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/text"
)

// AnyHost among the hosts lets a script fetch from hosts that it chooses as it runs, and send them nothing.
const AnyHost = "*"

// Permissions are what a skill's scripts get beyond their own folder. Its JSON names are part of the ledger's format.
type Permissions struct {
	// Read and Write are absolute paths, or relative to the workspace. They cover what lies below, and may hold "*".
	Read  []string `json:"read,omitempty"`
	Write []string `json:"write,omitempty"`
	// Hosts cover their subdomains. "$NAME" is the host in a variable of the owner's.
	Hosts []string `json:"hosts,omitempty"`
	// Credentials are variables, or the programs whose logins may be used.
	Credentials []string `json:"credentials,omitempty"`
}

func (p *Permissions) lists() []*[]string {
	return []*[]string{&p.Read, &p.Write, &p.Hosts, &p.Credentials}
}

// With returns the sum of two sets.
func (p Permissions) With(more Permissions) Permissions {
	for i, list := range p.lists() {
		*list = slices.Compact(slices.Sorted(slices.Values(slices.Concat(*list, *more.lists()[i]))))
	}
	return p
}

// Without returns what another set lacks.
func (p Permissions) Without(other Permissions) Permissions {
	for i, list := range p.lists() {
		*list = slices.DeleteFunc(slices.Clone(*list), func(item string) bool { return slices.Contains(*other.lists()[i], item) })
	}
	return p
}

// IsEmpty reports whether the set adds nothing.
func (p Permissions) IsEmpty() bool {
	return len(p.Read)+len(p.Write)+len(p.Hosts)+len(p.Credentials) == 0
}

// Words returns phrases that complete "its scripts may". None is left out, since an approval covers what was shown.
func (p Permissions) Words(home string) (phrases []string) {
	add := func(verb string, items []string) {
		var shown []string
		for _, item := range items {
			if rest, inHome := strings.CutPrefix(item, home+"/"); inHome {
				item = "~/" + rest
			}
			shown = append(shown, item)
		}
		if len(shown) > 0 {
			phrases = append(phrases, verb+" "+text.List(shown, len(shown)))
		}
	}
	add("read", p.Read)
	add("change", p.Write)
	add("connect to", slices.DeleteFunc(slices.Clone(p.Hosts), func(host string) bool { return host == AnyHost }))
	if slices.Contains(p.Hosts, AnyHost) {
		phrases = append(phrases, "fetch from any host")
	}
	add("use the credentials of", p.Credentials)
	return phrases
}

// Covers reports whether a path is, or lies below, one that fits an absolute pattern.
func Covers(pattern, path string) bool {
	wanted, names := strings.Split(strings.TrimSuffix(pattern, "/"), "/"), strings.Split(path, "/")
	return len(names) >= len(wanted) && slices.EqualFunc(wanted, names[:len(wanted)], func(glob, name string) bool {
		if glob == name || !strings.Contains(glob, "*") {
			return glob == name
		}
		fits, _ := filepath.Match(glob, name) // a malformed pattern fits nothing
		return fits
	})
}

package guard

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/filetool"
	"cikada/internal/realpath"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// trace resolves a path for a tool of the host. Through /proc, a path means something else
// to the host than to us, and leads to the host's own memory and keys.
func (s scene) trace(path string, steps *[]string) (string, zone.Rule) {
	const longest = 4096
	if len(path) > longest {
		return path, zone.Rule{Access: zone.Hidden, What: "a path of more than 4096 bytes"}
	}
	throughProcess := false
	resolved := realpath.Trace(path, func(step string) {
		*steps = append(*steps, step)
		name, inProc := strings.CutPrefix(step, "/proc/")
		throughProcess = throughProcess || inProc && name[0] >= '0' && name[0] <= '9' || step == "/dev/fd"
	})
	if info, err := os.Lstat(resolved); throughProcess || resolved == "/proc/kcore" || err == nil && info.Mode()&fs.ModeDevice != 0 && resolved != os.DevNull {
		return path, zone.Rule{Access: zone.Hidden, What: "a device or a process's private data"}
	}
	return resolved, s.zones.UnderAnyName(resolved)
}

// attempt words what the agent tried with a guarded path.
func (s scene) attempt(verb, path string, rule zone.Rule) string {
	return fmt.Sprintf("%s %s, which is %s", verb, text.Quote(text.Short(s.homely(path), 200)), rule.What)
}

// homely shortens a path under the home.
func (s scene) homely(path string) string {
	if rest, ok := strings.CutPrefix(path, s.UserHome+"/"); ok {
		return "~/" + rest
	}
	return path
}

// readable returns the names on the way to some paths, or the attempt that must be refused.
func (t *turn) readable(paths []string) (steps []string, refusal string) {
	for _, path := range paths {
		if resolved, rule := t.trace(path, &steps); !rule.Readable() {
			return nil, t.attempt("read", resolved, rule)
		} else if rule.Masked && t.holdsLogins(rule.Path) || t.keyFileForTool(resolved) != nil {
			return nil, t.attempt("read", resolved, zone.Rule{What: zone.CredentialStore})
		}
	}
	return steps, ""
}

// writable checks every meaning of a typed path. It returns the likeliest as a real path,
// with what must be asked first, or the attempt that must be refused.
func (t *turn) writable(typed string, steps *[]string) (likeliest string, asks []cik.Effect, refusal string) {
	for _, meaning := range filetool.Meanings(typed, t.dir, t.UserHome) {
		path, rule := t.trace(meaning, steps)
		if anchor, anchored := t.zones.Anchored(realpath.ResolveParent(meaning)); anchored && anchor.Access > rule.Access {
			rule = anchor
		}
		if realpath.Within(path, "/proc") || realpath.Within(path, "/sys") {
			rule = zone.Rule{Access: zone.Fixed, What: "a setting of the kernel"}
		}
		if rule.Access > zone.RunsLater {
			return "", nil, t.attempt("change", path, rule)
		}
		if rule.Access == zone.RunsLater {
			asks = append(asks, cik.Effect{Kind: cik.Configure, Local: true, Targets: []string{path}, Count: 1})
		}
		likeliest = cmp.Or(likeliest, path)
	}
	return likeliest, asks, ""
}

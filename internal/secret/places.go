package secret

import (
	"path/filepath"
	"slices"
	"strings"
)

// movers are the variables that stand for a path below the home folder.
var movers = [...]struct{ variable, usual string }{
	{"XDG_CONFIG_HOME", ".config"}, {"XDG_DATA_HOME", ".local/share"}, {"GNUPGHOME", ".gnupg"}, {"PASSWORD_STORE_DIR", ".password-store"},
	{"AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials"}, {"CLOUDSDK_CONFIG", ".config/gcloud"}, {"AZURE_CONFIG_DIR", ".azure"},
	{"KUBECONFIG", ".kube/config"}, {"DOCKER_CONFIG", ".docker"}, {"REGISTRY_AUTH_FILE", ".config/containers/auth.json"},
	{"GH_CONFIG_DIR", ".config/gh"}, {"GLAB_CONFIG_DIR", ".config/glab-cli"}, {"RCLONE_CONFIG", ".config/rclone/rclone.conf"},
	{"FLY_CONFIG_DIR", ".fly"}, {"CLAUDE_CONFIG_DIR", ".claude"}, {"CODEX_HOME", ".codex"},
	{"PGPASSFILE", ".pgpass"}, {"CARGO_HOME", ".cargo"}, {"HF_HOME", ".cache/huggingface"}, {"PULUMI_HOME", ".pulumi"},
}

type move struct{ usual, now string }

// storePlaces finds the paths of stores. The usual ones count even if they are moved, since an old login may remain there.
type storePlaces struct {
	home    string
	environ []string
	moves   []move
}

func placesOf(home string, environ []string) storePlaces {
	places := storePlaces{home: home, environ: environ}
	add := func(usual, now string) {
		// A store that holds the home folder would hide everything.
		if now = filepath.Clean(now); filepath.IsAbs(now) && now != "/" && now != "/dev/null" && now != filepath.Join(home, usual) && !isAt(home, now) {
			places.moves = append(places.moves, move{usual, now})
		}
	}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if name == "XDG_RUNTIME_DIR" && value != "" {
			add(".config/containers/auth.json", filepath.Join(value, "containers/auth.json"))
		}
		for _, mover := range movers {
			if mover.variable == name {
				for _, now := range filepath.SplitList(value) { // KUBECONFIG is a list
					add(mover.usual, now)
				}
			}
		}
	}
	return places
}

// of makes a comma-separated list of paths absolute.
func (p storePlaces) of(list string) []string {
	var paths []string
	for path := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		paths = append(paths, filepath.Join(p.home, path))
		for _, moved := range p.moves {
			if isAt(path, moved.usual) {
				paths = append(paths, moved.now+path[len(moved.usual):])
			} else if isAt(moved.usual, path) {
				paths = append(paths, moved.now)
			}
		}
	}
	return paths
}

func (p storePlaces) lookUp(name string) (value string) {
	for _, variable := range p.environ {
		if rest, found := strings.CutPrefix(variable, name+"="); found {
			value = rest
		}
	}
	return value
}

func isAtAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return isAt(path, folder) })
}

// isAt reports whether path is folder or lies in it.
func isAt(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/')
}

package host

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// Texts reads a setting that is one text or a list of them.
func Texts(setting any) (texts []string) {
	listed, isList := setting.([]any)
	if !isList {
		listed = []any{setting}
	}
	for _, element := range listed {
		if text, _ := element.(string); strings.TrimSpace(text) != "" {
			texts = append(texts, strings.TrimSpace(text))
		}
	}
	return texts
}

// Places makes whole the paths that a setting names. A relative one starts from base, or is left out if there is none.
// So is a folder that holds the home or the host's own, since all in it would pass for state.
func (s Site) Places(base string, paths []string) (places []string) {
	for _, path := range paths {
		if rest, inHome := strings.CutPrefix(path+"/", "~/"); inHome {
			path = filepath.Join(s.UserHome, rest)
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
		if path = filepath.Clean(path); filepath.IsAbs(path) && !s.isBroad(path) {
			places = append(places, path)
		}
	}
	return places
}

func (s Site) isBroad(folder string) bool {
	return realpath.Within(s.Dir, folder) || realpath.Within(s.UserHome, folder)
}

// WithInstructions adds the files of orders that a setting names to the state of the host's folder. A pattern counts as its folder.
func (s Site) WithInstructions(state []cik.StateFile, places []string) []cik.StateFile {
	for _, name := range places {
		if strings.ContainsAny(filepath.Base(name), "*?[{") {
			if s.isBroad(filepath.Dir(name)) {
				continue
			}
			name = filepath.Dir(name) + "/"
		}
		name = strings.TrimPrefix(name, s.Dir+"/")
		if !slices.ContainsFunc(state, func(known cik.StateFile) bool { return known.Name == name }) {
			state = append(state, Instructions(name))
		}
	}
	return state
}

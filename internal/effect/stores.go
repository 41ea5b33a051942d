package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/secret"
)

// discloseStores reports a credential store that is sent away whole or in part, whatever its files look like.
func (c *call) discloseStores() {
	for _, e := range c.Effects {
		if e.Kind != cik.Send && e.Kind != cik.Share || len(e.Files) == 0 {
			continue
		}
		for _, store := range secret.Stores(c.Home, c.Environ...) {
			files := slices.DeleteFunc(slices.Clone(e.Files), func(file string) bool {
				return strings.HasSuffix(file, ".pub") || discloses(c.Effects, file) || !slices.ContainsFunc(store.Paths, func(path string) bool {
					return realpath.Within(file, path) || realpath.Within(path, file) && exists(path)
				})
			})
			if len(files) > 0 {
				c.disclose(parseDestination(e.Host), []secret.Known{{Name: store.Name}}, files)
			}
		}
	}
}

func discloses(effects []cik.Effect, file string) bool {
	return slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Disclose && slices.Contains(e.Files, file) })
}

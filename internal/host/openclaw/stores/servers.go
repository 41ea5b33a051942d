package stores

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host/openclaw/install"
)

func (v *inventory) addServers() {
	for _, server := range v.Servers {
		v.add(cik.Item{Dimension: cik.Capability, Type: "mcp server", Name: server.Name, Path: v.ConfigPath}, describeServer(server), offIf(server.Off))
	}
}

// describeServer leaves out arguments and all of a URL but its host, since keys of any shape are passed there.
func describeServer(server install.Server) string {
	if words := strings.Fields(server.Command); len(words) > 0 {
		program := filepath.Base(words[0])
		args := slices.DeleteFunc(slices.Clone(server.Args), func(arg string) bool { return arg == "-y" || arg == "--yes" })
		switch {
		case strings.Contains(words[0], "="):
			return "runs a command"
		case slices.Contains([]string{"npx", "bunx", "uvx"}, program) && len(args) > 0 && !strings.HasPrefix(args[0], "-") && !strings.Contains(args[0], ":"):
			return "runs " + program + " " + args[0]
		}
		return "runs " + program
	}
	if address, err := url.Parse(server.URL); err == nil && address.Host != "" {
		return "at " + address.Scheme + "://" + address.Host
	}
	return "remote"
}

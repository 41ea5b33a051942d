package stores

import (
	"strings"

	"cikada/internal/cik"
)

// IsRunningGuard reports whether an item of the inventory is Cikada's own plugin, switched on for all agents.
func IsRunningGuard(item cik.Item) bool {
	return item.Type == "plugin" && item.Name == "cikada" && item.Agent == "" && !strings.HasSuffix(item.Detail, offIf(true))
}

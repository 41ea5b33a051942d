package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/text"
)

// reportInventory lists state by dimension, then by whose it is and its type. Unless all is set, long lists are cut short.
func reportInventory(status guard.Status, all bool) string {
	const few = 8
	ownerOf := func(item cik.Item) string {
		for _, workspace := range status.Workspaces {
			if workspace.Path == item.Workspace && len(workspace.Agents) > 0 {
				return "agent " + strings.Join(workspace.Agents, ", ")
			}
		}
		if item.Agent != "" {
			return "agent " + item.Agent
		}
		return cmp.Or(item.Workspace, "all agents")
	}
	var lines []string
	for _, dimension := range []cik.Dimension{cik.Capability, cik.Identity, cik.Knowledge} {
		var titles []string
		groups := map[string][]cik.Item{}
		for _, item := range status.Inventory {
			if title := ownerOf(item) + ": " + item.Type; item.Dimension == dimension {
				titles, groups[title] = append(titles, title), append(groups[title], item)
			}
		}
		slices.Sort(titles)
		lines = append(lines, fmt.Sprintf("%s%s: %d", strings.ToUpper(string(dimension[:1])), dimension[1:], len(titles)))
		for _, title := range slices.Compact(titles) {
			items := groups[title]
			lines = append(lines, fmt.Sprintf("  %s (%d)", text.Plain(title), len(items)))
			for i, item := range items {
				if i == few && !all {
					lines = append(lines, fmt.Sprintf("    and %d more; --all shows them", len(items)-few))
					break
				}
				lines = append(lines, strings.TrimRight("    "+text.Plain(item.Name)+"  "+text.Plain(item.Detail), " "))
			}
		}
	}
	return strings.Join(lines, "\n")
}

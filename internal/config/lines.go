package config

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineOf finds a setting such as "runs.guest.roots" or "state.1.path" in a file that parses,
// however its tables are written. Failing that it finds the nearest table around it, or gives 0.
func lineOf(text []byte, setting string) int {
	lines, counts, table := map[string]int{}, map[string]int{}, ""
	note := func(node *unstable.Node, name string) string {
		for keys := node.Key(); keys.Next(); {
			name += "." + strings.ToLower(string(keys.Node().Data))
			line := 1 + bytes.Count(text[:keys.Node().Raw.Offset], []byte("\n"))
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				counts[name]++
				name += "." + strconv.Itoa(counts[name]-1)
			}
			lines[name] = line
		}
		return name
	}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			note(node, table)
		} else {
			table = note(node, "")
		}
	}
	for name := "." + strings.ToLower(setting); name != ""; name = name[:strings.LastIndexByte(name, '.')] {
		if line := lines[name]; line > 0 {
			return line
		}
	}
	return 0
}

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
	offsets, counts, table := map[string]int{}, map[string]int{}, ""
	note := func(node *unstable.Node, name string) string {
		for keys := node.Key(); keys.Next(); {
			name += "." + strings.ToLower(string(keys.Node().Data))
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				counts[name]++
				name += "." + strconv.Itoa(counts[name]-1)
			}
			offsets[name] = int(keys.Node().Raw.Offset)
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
		if offset, found := offsets[name]; found {
			return 1 + bytes.Count(text[:offset], []byte("\n"))
		}
	}
	return 0
}

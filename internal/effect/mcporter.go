package effect

import (
	"encoding/json"
	"strings"

	"cikada/internal/shell"
)

// mcporter reads "mcporter call server.tool key=value" as the tool that it calls.
func (c *call) mcporter(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], "--args --config --cwd --env --http-url --name --output --root --server --stdio --timeout --tool")
	words := args.Operands
	if len(words) > 0 && words[0] == "call" {
		words = words[1:]
	} else if len(words) == 0 || !strings.Contains(words[0], ".") {
		return
	}
	selector := args.Last("--server") + "." + args.Last("--tool")
	if !args.Has("--tool") && len(words) > 0 {
		selector, words = strings.TrimPrefix(selector, ".")+words[0], words[1:]
	}
	selector, inParentheses, _ := strings.Cut(selector, "(")
	written := readSource(inParentheses, "", `"'`)
	fs, _ := jsonFields(args.Last("--args"))
	fs = append(fs, written.pairs(written.code)...)
	for _, word := range words {
		at := strings.IndexAny(word, "=:")
		if at < 0 {
			continue
		}
		if value := any(nil); json.Unmarshal([]byte(word[at+1:]), &value) == nil {
			fs.addValue(word[:at], value)
		} else {
			fs.add(word[:at], word[at+1:])
		}
	}
	dot := strings.LastIndexByte(selector, '.')
	c.foreignTool(selector[:max(dot, 0)]+"__"+selector[dot+1:], fs, Annotations{})
}

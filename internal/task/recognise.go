package task

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cikada/internal/json5"
)

// enough is the weight of evidence that makes a task file.
const enough = 3

// Recognise reports whether a file is an agent's task file and not some project's own. Siblings are the names in its folder.
//
// Evidence only adds up, so no added field takes a file out of the check. To keep a file that was a task file one
// whatever replaces it, also ask about its last accepted content.
func Recognise(base string, content []byte, siblings []string) bool {
	if !IsName(base) {
		return false
	}
	weigh := weighState
	if isTodos(base) {
		weigh = weighTodos
	}
	weights := map[string]int{}
	eachField(content, func(parent, key, value string) {
		if weight := weigh(parent, key, value); weight > weights[key] {
			weights[key] = weight
		}
	})
	total := weighSiblings(base, siblings)
	for _, weight := range weights {
		total += weight
	}
	return total >= enough
}

// weighSiblings is enough by itself for the skill's whole set of files, since the skill then reads whatever has this name.
func weighSiblings(base string, siblings []string) int {
	weight := 0
	for _, name := range [...]string{"PROJECT.md", "decisions.md"} {
		if slices.ContainsFunc(siblings, func(s string) bool { return strings.EqualFold(s, name) }) {
			weight++
		}
	}
	if weight > 0 && slices.ContainsFunc(siblings, func(s string) bool { return IsName(s) && !strings.EqualFold(s, base) }) {
		weight++
	}
	return weight
}

func weighState(parent, key, value string) int {
	isTop, inProgress := parent == "" || parent == anywhere, parent == "progress" || parent == anywhere
	switch key {
	case "current_task", "delegated_to", "expected_output", "report_file":
		return pick(isTop, enough, 1)
	case "next_steps":
		return pick(isTop || inProgress, enough, 1)
	case "in_progress":
		return pick(inProgress, pick(value != "", enough, 1), 0)
	case "blocked":
		return pick(inProgress, 1, 0)
	case "blocked_tasks":
		return 1
	case "task", "input_files":
		return pick(isTop, 2, 0)
	case "phase", "last_update", "last_session", "notes", "result":
		return pick(isTop, 1, 0)
	}
	return 0
}

func weighTodos(parent, key, value string) int {
	switch key {
	case "id":
		return pick(strings.HasPrefix(value, "TODO-"), enough, 0)
	case "last_review":
		return pick(parent == "" || parent == "metadata" || parent == anywhere, enough, 0)
	case "status":
		return pick(value == "pending" || value == "in_progress" || value == "blocked", 1, 0)
	case "priority":
		return pick(value == "critical" || value == "high" || value == "medium" || value == "low", 1, 0)
	case "created", "blocked_by", "blocking", "total_created", "total_completed":
		return 1
	}
	return 0
}

func pick(condition bool, yes, no int) int {
	if condition {
		return yes
	}
	return no
}

// anywhere is the parent of a field in broken JSON, whose nesting cannot be trusted.
const anywhere = "\x00"

var (
	looseField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\w+)(?:["'”]\s*:?|\s*:)`)
	})
	asciiEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u00[0-7][0-9a-fA-F]`) })
)

// eachField visits every key in lower case, with its value if that is a string.
func eachField(content []byte, visit func(parent, key, value string)) {
	src, _ := decode(content)
	if root, err := json5.Parse(src); err == nil && root.Kind != json5.Scalar {
		walk(root, "", "", func(parent, key string, n *json5.Node) {
			value, _ := stringOf(n)
			visit(strings.ToLower(parent), strings.ToLower(key), value)
		})
		return
	}
	text := asciiEscape().ReplaceAllStringFunc(string(bytes.ReplaceAll(src, []byte{0}, nil)), func(escape string) string {
		plain, _ := strconv.Unquote(`"` + escape + `"`)
		return plain
	})
	text = strings.ReplaceAll(text, `\"`, `"`)
	for _, at := range looseField().FindAllStringSubmatchIndex(text, -1) {
		value := ""
		if rest := strings.TrimLeft(text[at[1]:], " \t\r\n"); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			value = rest[1 : 1+max(0, strings.IndexByte(rest[1:], rest[0]))]
		}
		visit(anywhere, strings.ToLower(text[at[2]:at[3]]), value)
	}
}

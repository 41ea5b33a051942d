package entry

import (
	"regexp"
	"sync"
)

var commandMarks = sync.OnceValue(func() (marks struct{ inline, key, escape *regexp.Regexp }) {
	marks.inline = regexp.MustCompile("(^|[\\s\\p{Z}\\x{FEFF}])!`|```!")
	marks.key = regexp.MustCompile(`(?m)(^|[{,])[ \t?]*["']?(hooks|mcpServers)["']?\s*:`)
	marks.escape = regexp.MustCompile(`\\[xuU][0-9a-fA-F]{2}[^"\n]*"\s*:`)
	return marks
})

// HasCommand reports whether a coding agent would run something on loading the entry as part of a skill,
// a command or an agent: a shell line such as !`date`, or hooks and MCP servers in front matter.
func (e Entry) HasCommand() bool {
	marks := commandMarks()
	// Hosts find front matter more loosely than we do, so its keys count in any prose.
	return marks.inline.MatchString(e.Raw) || e.Type != Code && (marks.key.MatchString(e.Raw) || marks.escape.MatchString(e.Raw))
}

// CommandReason names such an entry for the owner.
const CommandReason = "a command that the host runs outside the sandbox"

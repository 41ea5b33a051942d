package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression at its first use, since every hook event pays for start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

package cli

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// progress is a bar on standard error, if that is a terminal.
type progress struct {
	done, total int
	shown       bool
}

func newProgress(total int) *progress {
	p := &progress{done: -1, total: total, shown: total > 1 && term.IsTerminal(int(os.Stderr.Fd()))}
	p.step()
	return p
}

func (p *progress) step() {
	const width = 30
	if p.done++; p.shown {
		filled := width * p.done / p.total
		fmt.Fprintf(os.Stderr, "\r%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.done, p.total)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

package cli

import (
	"os"
	"strings"

	"golang.org/x/term"
)

// colour is the parameter of a terminal's escape sequence.
type colour string

const (
	bold    colour = "1"
	dim     colour = "2"
	inverse colour = "7"
	red     colour = "31"
	green   colour = "32"
	yellow  colour = "33"
	cyan    colour = "36"
)

func (c colour) on(text string) string { return "\x1b[" + string(c) + "m" + text + "\x1b[0m" }

// lineColour is for the lines that begin with a prefix. Colour only stresses what the words say.
type lineColour struct {
	prefix string
	colour colour
}

var (
	doctorColours = []lineColour{{"ok ", green}, {"FAILED ", red}, {"skipped ", dim}}
	diffColours   = []lineColour{{"Change ", bold}, {"+++ ", bold}, {"--- ", bold}, {"@@ ", cyan}, {"+", green}, {"-", red}}
	reportColours = []lineColour{{"Cikada is holding ", bold}, {"Why: ", yellow}, {"Problem: ", red}, {"Weaker here: ", yellow},
		{"Capability: ", bold}, {"Identity: ", bold}, {"Knowledge: ", bold}}
)

// wantsColour follows no-color.org.
func wantsColour(out *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(out.Fd()))
}

func colourOf(line string, colours []lineColour) colour {
	for _, rule := range colours {
		if strings.HasPrefix(line, rule.prefix) {
			return rule.colour
		}
	}
	return ""
}

// paint colours a report's lines, if they go to a terminal that wants it.
func paint(out *os.File, report string, colours []lineColour) string {
	if !wantsColour(out) {
		return report
	}
	lines := strings.Split(report, "\n")
	for i, line := range lines {
		if c := colourOf(line, colours); c != "" {
			lines[i] = c.on(line)
		}
	}
	return strings.Join(lines, "\n")
}

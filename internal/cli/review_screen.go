package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"cikada/internal/text"
)

func (b *inbox) headline() string {
	switch b.total {
	case 0:
		return "Nothing waits for you"
	case 1:
		return "1 hold waits"
	}
	return fmt.Sprint(b.total, " holds wait")
}

// draw shows the list above the hold at the cursor.
func (b *inbox) draw() {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width < 10 || height < 8 {
		width, height = 80, 24
	}
	headline := b.headline()
	if marked := len(b.markedIDs()); marked > 0 {
		headline += fmt.Sprintf(", %d marked", marked)
	}
	screen := slices.Concat([]paneLine{{headline, bold}}, b.list(width, min(len(b.rows), max(height/4, 1))), []paneLine{{strings.Repeat("─", width), dim}})
	foot := wrap(paneLine{b.message, yellow}, width)
	foot = append(foot[:min(len(foot), 2)], paneLine{fit("a approve  r reject  space mark  w why  ? all keys  q quit", width), dim})
	screen = slices.Concat(screen, b.window(width, max(height-len(screen)-len(foot), 2)), foot)

	var lines []string
	for _, line := range screen {
		if b.coloured && line.colour != "" {
			line.text = line.colour.on(line.text)
		}
		lines = append(lines, "\x1b[2K"+line.text)
	}
	if id := b.rows[b.cursor].ID; id != b.shown {
		b.shown, b.drawn = id, time.Now()
	}
	fmt.Print("\x1b[H", strings.Join(lines, "\r\n"), "\x1b[J")
}

func (b *inbox) list(width, height int) (lines []paneLine) {
	first := max(min(b.cursor-height/2, len(b.rows)-height), 0)
	for i, row := range b.rows[first : first+height] {
		pointer, mark, shade := " ", " ", colour("")
		if first+i == b.cursor {
			pointer, shade = ">", inverse
		}
		if b.marked[row.ID] {
			mark = "x"
		}
		lines = append(lines, paneLine{fit(fmt.Sprintf("%s [%s] %s  %-6s %-10s %s", pointer, mark, row.ID, row.Type, row.Origin, text.Plain(row.Summary)), width), shade})
	}
	return lines
}

// window has exactly as many lines as asked for. The last says when more follow.
func (b *inbox) window(width, height int) []paneLine {
	if b.pane == nil {
		b.pane = b.describe(b.rows[b.cursor])
	}
	var lines []paneLine
	for _, line := range b.pane {
		lines = append(lines, wrap(line, width)...)
	}
	b.height = height - 1
	b.scroll = max(min(b.scroll, len(lines)-b.height), 0)
	window := make([]paneLine, height)
	if left := len(lines) - b.scroll - copy(window[:b.height], lines[b.scroll:]); left > 0 {
		window[b.height] = paneLine{fit("↓ "+text.Count(left, "more line")+"; f shows them", width), yellow}
	}
	return window
}

// wrap indents what it carries over, so that an agent's words never begin a line.
func wrap(line paneLine, width int) (lines []paneLine) {
	const indent = "  "
	for {
		at := room(line.text, width)
		if at == len(line.text) {
			return append(lines, line)
		}
		if space := strings.LastIndexByte(line.text[:at], ' '); space > at/2 {
			at = space + 1
		}
		lines, line.text = append(lines, paneLine{line.text[:at], line.colour}), indent+line.text[at:]
	}
}

func fit(line string, width int) string {
	if room(line, width) == len(line) {
		return line
	}
	return line[:room(line, width-1)] + "…"
}

// room is how many bytes of a line surely fit. It takes all from the first wide script on as wide, but for punctuation.
func room(line string, width int) int {
	for at, r := range line {
		if width--; r >= 0x1100 && (r < 0x1e00 || r > 0x22ff) {
			width--
		}
		if width < 0 {
			return at
		}
	}
	return len(line)
}

package guard

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/text"
)

// Replies for a phone: no columns, one fact a line, and pages that fit one message.

// pageSize is about two screens of a phone, and far below Telegram's 4,096 characters.
const pageSize = 2000

// pageIn reads the number of a page, which is 1 unless the words end with another.
func pageIn(words []string) int {
	if len(words) == 0 {
		return 1
	}
	number, _ := strconv.Atoi(words[len(words)-1])
	return max(number, 1)
}

// pageOf gives one page of some blocks, or the last if there are fewer, with the command that shows the next.
func pageOf(blocks []string, command string, number int) string {
	pages := text.Pages(blocks, "\n\n", pageSize)
	if len(pages) < 2 {
		return strings.Join(pages, "")
	}
	if number >= len(pages) {
		return fmt.Sprintf("%s\n\nPage %d of %[2]d.", pages[len(pages)-1], len(pages))
	}
	return fmt.Sprintf("%s\n\nPage %d of %d. Next: /cikada %s %d", pages[number-1], number, len(pages), command, number+1)
}

// rowsOf turns a terminal's table, whose first column ends with two spaces, into blocks.
func rowsOf(table string) (blocks []string) {
	for row := range strings.SplitSeq(table, "\n") {
		if first, rest, isRow := strings.Cut(row, "  "); isRow {
			row = first + ": " + strings.TrimSpace(rest)
		}
		blocks = append(blocks, row)
	}
	return blocks
}

// chatFault names the chat's commands where an error names the terminal's.
func chatFault(err error) string {
	return "Cikada: " + strings.NewReplacer("`cikada holds`", "/cikada holds", "`cikada grant list`", "/cikada grants").Replace(err.Error()) + "."
}

func (g *Guard) chatHolds(page int) (string, error) {
	holds, err := g.Holds(card.Chat)
	if len(holds) == 0 {
		return "Nothing waits for you.", err
	}
	var cards []string
	for _, open := range holds {
		cards = append(cards, open.Card)
	}
	if len(holds) == 1 {
		return pageOf(cards, "holds", page), err
	}
	return fmt.Sprintf("%d holds wait, oldest first.\n\n%s", len(holds), pageOf(cards, "holds", page)), err
}

// forChat puts first what needs the owner.
func (s Status) forChat() string {
	const most = 3
	lines := []string{"Cikada is on, in " + string(s.Mode) + " mode."}
	if s.Mode == cik.Observe {
		lines = []string{"Cikada is in observe mode, and stops nothing."}
	}
	if s.Paused {
		lines = append(lines, "The agent is paused: /cikada resume")
	}
	if s.Holds > 0 {
		lines = append(lines, fmt.Sprintf("Waiting for you: %d. See /cikada holds", s.Holds))
	} else {
		lines = append(lines, "Nothing waits for you.")
	}
	for _, problem := range s.Problems[:min(len(s.Problems), most)] {
		lines = append(lines, "Problem: "+text.Plain(text.Short(problem, 200)))
	}
	if len(s.Problems) > most {
		lines = append(lines, text.Count(len(s.Problems)-most, "more problem")+"; see `cikada status`.")
	}
	switch {
	case !s.Confined:
		lines = append(lines, "", "Sandbox: "+s.Sandbox)
	case len(s.Weaker) > 0:
		lines = append(lines, "", "Sandbox: on, but weaker here; see `cikada status`.")
	default:
		lines = append(lines, "", "Sandbox: on")
	}
	var names []string
	var files, untrusted, stale int
	for _, workspace := range s.Workspaces {
		names = append(names, filepath.Base(workspace.Path))
		files += workspace.Files[cik.Identity] + workspace.Files[cik.Knowledge] + workspace.Files[cik.Capability]
		untrusted, stale = untrusted+workspace.Untrusted, stale+workspace.Stale
	}
	if len(names) > 0 {
		lines = append(lines, "Guarded: "+text.Count(files, "file")+" in "+text.List(names, most))
	}
	if untrusted > 0 {
		lines = append(lines, fmt.Sprintf("Untrusted entries: %d (%d stale)", untrusted, stale))
	}
	lines = append(lines, fmt.Sprint("Grants: ", s.Grants))
	if len(s.Changes) > 0 {
		lines = append(lines, "", "Newest changes:")
	}
	for _, change := range s.Changes[:min(len(s.Changes), most)] {
		lines = append(lines, "• "+change.ID+" "+text.Quote(text.Short(change.Summary, 60)))
	}
	return strings.Join(append(lines, "", "All commands: /cikada help"), "\n")
}

// forChat has the newest records, each under its time.
func (s Story) forChat() string {
	const most = 8
	records := s.Records
	s.Records = nil
	lines := []string{s.Report(0)}
	if s.Card != "" {
		lines = []string{s.Card, "", "What happened:"} // the card has all that the report says before it
	}
	if len(records) > most {
		lines = append(lines, text.Count(len(records)-most, "earlier record")+", and then:")
	}
	for _, record := range records[max(len(records)-most, 0):] {
		lines = append(lines, strings.TrimSpace("• "+record.Time.Local().Format("2 Jan 15:04")+", "+record.Type+" "+record.ID))
		if record.Summary != "" {
			lines = append(lines, text.Quote(text.Short(record.Summary, 120)))
		}
	}
	return strings.Join(lines, "\n")
}

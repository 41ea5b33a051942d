package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/guard"
	"cikada/internal/text"
)

var reviewHelp = []string{
	"j k, arrows   go to the next or previous hold",
	"f b, pages    scroll a long hold forward or back",
	"a             approve, once",
	"r             reject",
	"g             approve, and make the grant that is shown",
	"c             approve, and save the contact that is shown",
	"h             approve, and bind the key to the host that is shown",
	"d             reject, and remove the entry behind it",
	"space, x      mark a hold; a and r then answer all that are marked",
	"*             mark all, or none",
	"w             why: how it came about",
	"?             these keys",
	"q             quit",
}

// inbox is the state of a review.
type inbox struct {
	guard    *guard.Guard
	coloured bool
	rows     []guard.HoldRow
	// total also counts the holds beyond the rows.
	total, cursor int
	marked        map[string]bool

	// pane has the lines about the hold at the cursor, and is nil until they are needed.
	pane           []paneLine
	view           string
	scroll, height int
	// drawn is when the hold at the cursor, whose id is shown, came on the screen.
	shown string
	drawn time.Time

	// asking is an answer that waits for a yes.
	asking  *answer
	message string
	record  []string
	done    bool
}

// answer is a decision on some holds.
type answer struct {
	approve bool
	choice  guard.Choice
	ids     []string
}

// mostRows bounds the work of one refresh. Further holds follow as these are decided.
const mostRows = 200

func (b *inbox) load() error {
	page, err := b.guard.HoldRows(0, mostRows)
	b.rows, b.total, b.pane = page.Items, page.Total, nil
	b.cursor = max(min(b.cursor, len(b.rows)-1), 0)
	return err
}

// addNew appends the holds that have come. No row moves, so that a key answers the hold that was read.
func (b *inbox) addNew() error {
	page, err := b.guard.HoldRows(0, 1)
	if err != nil || page.Total == b.total {
		return err
	}
	page, err = b.guard.HoldRows(0, mostRows)
	b.total = page.Total
	for _, row := range page.Items {
		if !slices.ContainsFunc(b.rows, func(old guard.HoldRow) bool { return old.ID == row.ID }) {
			b.rows = append(b.rows, row)
		}
	}
	return err
}

func (b *inbox) press(key keyPress) error {
	asked, isAnswer := b.asking, slices.Contains([]string{"a", "r", "g", "c", "h", "d"}, key.name)
	b.asking, b.message = nil, ""
	switch id := b.rows[b.cursor].ID; {
	case asked != nil && key.name == "y":
		return b.decide(*asked)
	case asked != nil:
		b.message = "Nothing was decided."
	case key.name == "q":
		b.done = true
	case key.name == "j":
		b.move(1)
	case key.name == "k":
		b.move(-1)
	case key.name == "f":
		b.scroll += b.height
	case key.name == "b":
		b.scroll -= b.height
	case key.name == " " || key.name == "x":
		b.marked[id] = !b.marked[id]
		b.move(1)
	case key.name == "*":
		all := len(b.markedIDs()) < len(b.rows)
		for _, row := range b.rows {
			b.marked[row.ID] = all
		}
	case key.name == "w" || key.name == "?":
		if b.pane, b.scroll = nil, 0; b.view == key.name {
			b.view = ""
		} else {
			b.view = key.name
		}
	case isAnswer && key.at.Before(b.drawn):
		b.message = "That key came before this hold was shown, so nothing was decided."
	case isAnswer:
		return b.answerWith(key.name)
	}
	return nil
}

func (b *inbox) move(by int) {
	b.cursor, b.pane, b.view, b.scroll = max(min(b.cursor+by, len(b.rows)-1), 0), nil, "", 0
}

func (b *inbox) markedIDs() (ids []string) {
	for _, row := range b.rows {
		if b.marked[row.ID] {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

// offer is an approval that also ends the asking, and fits only some holds.
type offer struct {
	key    string
	choice guard.Choice
	// does is its verb phrase in a question, and shown its line in the pane.
	does, shown string
}

func offersOf(detail guard.HoldDetail) (offers []offer) {
	if len(detail.Grants) > 0 {
		offers = append(offers, offer{"g", guard.Choice{Always: true}, "make the grant", "grant: " + strings.Join(detail.Grants, "; ")})
	}
	if detail.Contact != "" {
		saves := "save that " + text.Quote(detail.Contact) + " means " + text.Quote(detail.Recipient)
		offers = append(offers, offer{"c", guard.Choice{As: detail.Contact}, saves, saves})
	}
	if detail.KeyHost != "" {
		saves := "save that the key belongs at " + text.Quote(detail.KeyHost)
		offers = append(offers, offer{"h", guard.Choice{Bind: true}, saves, saves})
	}
	return offers
}

// answerWith asks again before a batch, an approval that lasts, or what would run outside the sandbox.
func (b *inbox) answerWith(key string) error {
	given := answer{approve: key != "r" && key != "d", choice: guard.Choice{Remove: key == "d"}, ids: b.markedIDs()}
	isBatch, lasts := len(given.ids) > 0, given.approve && key != "a"
	if isBatch && key != "a" && key != "r" {
		b.message = key + " answers one hold at a time; * clears the marks."
		return nil
	}
	if !isBatch {
		given.ids = []string{b.rows[b.cursor].ID}
	}
	question := "Reject "
	if given.approve {
		question = "Approve "
	}
	question += text.Count(len(given.ids), "hold")
	unconfined := given.approve && slices.ContainsFunc(b.rows, func(row guard.HoldRow) bool { return row.Unconfined && slices.Contains(given.ids, row.ID) })
	// It comes before the agent's words, which could push it off the screen.
	if unconfined {
		question += ", to run OUTSIDE the sandbox"
	}
	if lasts {
		detail, err := b.guard.HoldDetail(given.ids[0])
		if err != nil {
			b.message = "Failed: " + text.Plain(err.Error()) + "."
			return nil
		}
		offers := offersOf(detail)
		i := slices.IndexFunc(offers, func(one offer) bool { return one.key == key })
		if i < 0 {
			b.message = key + " does not fit this hold, so nothing was decided; a approves it once."
			return nil
		}
		given.choice, question = offers[i].choice, question+", and "+offers[i].does
	} else if !isBatch && !unconfined {
		return b.decide(given)
	}
	b.asking, b.message = &given, question+"? [y/N]"
	return nil
}

// decide goes on past a hold that fails.
func (b *inbox) decide(given answer) error {
	act := b.guard.Reject
	if given.approve {
		act = b.guard.Approve
	}
	decided, failure := 0, ""
	for _, id := range given.ids {
		b.message = "Working on " + id + "…"
		b.draw()
		decision, err := act(id, given.choice)
		if err == nil || len(decision.Lines) > 0 {
			b.record = append(b.record, decision.Report(math.MaxInt))
			b.message = strings.ReplaceAll(decision.Report(1), "\n", " ")
		}
		if err != nil {
			failure = "Failed: " + text.Plain(err.Error()) + "."
			b.record = append(b.record, failure)
			continue
		}
		decided++
		delete(b.marked, id)
	}
	if len(given.ids) > 1 {
		b.message = strings.TrimSpace(fmt.Sprintf("Decided %d of %d. %s", decided, len(given.ids), failure))
	} else if failure != "" {
		b.message = failure
	}
	b.view, b.scroll = "", 0
	err := b.load()
	b.done = len(b.rows) == 0
	return err
}

// paneLine is safe to print.
type paneLine struct {
	text   string
	colour colour
}

func (b *inbox) describe(row guard.HoldRow) (lines []paneLine) {
	add := func(said string, colours []lineColour) {
		for line := range strings.SplitSeq(strings.TrimRight(said, "\n"), "\n") {
			lines = append(lines, paneLine{text.Plain(strings.TrimSuffix(line, "\r")), colourOf(line, colours)})
		}
	}
	var detail guard.HoldDetail
	var story guard.Story
	var err error
	switch b.view {
	case "?":
		add(strings.Join(reviewHelp, "\n"), nil)
		return lines
	case "w":
		if story, err = b.guard.Why(row.ID, card.Terminal); err == nil {
			story.Card = "" // the other view has it
			add(story.Report(math.MaxInt), reportColours)
			return lines
		}
	default:
		detail, err = b.guard.HoldDetail(row.ID)
	}
	if err != nil {
		return []paneLine{{text.Plain(err.Error()), red}}
	}
	lines = []paneLine{{text.Plain("Cikada is holding " + row.Summary + "."), bold}}
	for _, line := range detail.Lines {
		add(text.Plain(line), reportColours)
	}
	for _, action := range detail.Actions {
		add("• "+text.Quote(action), nil)
	}
	if detail.Trace != nil {
		story, _ = b.guard.Why(row.ID, card.Terminal) // the sources only add to the reasons
		for _, source := range story.Sources {
			add(text.Plain(source)+".", nil)
		}
	}
	for _, one := range offersOf(detail) {
		add(one.key+" would also "+text.Plain(one.shown)+".", nil)
	}
	for _, diff := range detail.Diffs {
		lines = append(lines, paneLine{}, paneLine{text.Plain(diff.File), bold})
		add(diff.Diff, diffColours)
	}
	return lines
}

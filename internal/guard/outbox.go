package guard

import (
	"fmt"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

const (
	// gatherFor is how long a notice waits for its run to end, so that a batch makes one card.
	gatherFor = time.Minute
	// messageSize keeps a message under the limit of chat services, where a card allows it.
	messageSize = 3500
	// mostCards is how many held entries one digest shows. Held effects are all shown.
	mostCards = 5
)

// Message is text for the owner, with the notices that it settles.
type Message struct {
	Text    string  `json:"text"`
	Notices []int64 `json:"notices"`
}

// digest is the notices that are due, in words.
type digest struct {
	messages []Message
	// stale are those whose hold was decided meanwhile, and later says that others are not due yet.
	stale []int64
	later bool
}

// digestOf gathers notices into messages of a size, where their cards allow it.
func (s scene) digestOf(tx *ledger.Tx, notices []ledger.Notice, style card.Style, size int) digest {
	var messages []Message
	var stale, more []int64
	var later bool
	cards, firstOf := 0, map[string]string{}
	add := func(said string, notices ...int64) {
		if last := len(messages) - 1; last >= 0 && len(messages[last].Text)+len(said) < size {
			messages[last] = Message{Text: messages[last].Text + "\n\n" + said, Notices: append(messages[last].Notices, notices...)}
		} else {
			messages = append(messages, Message{Text: said, Notices: notices})
		}
	}
	for _, notice := range notices {
		if run, found := tx.Run(notice.Run); found && !run.Ended && (tx.Now.Sub(notice.Time) < gatherFor || isBeingWritten(tx, notice)) {
			later = true
			continue
		}
		said := "Cikada: " + strings.Replace(notice.Text, youCanAllow+"`cikada ", youCanAllow+"`"+style.Command+" ", 1)
		if notice.Hold != "" {
			open, _ := tx.Hold(notice.Hold)
			if open.Status != ledger.Waiting {
				stale = append(stale, notice.ID)
				continue
			}
			if open.Type != ledger.EffectHold {
				if cards++; cards > mostCards {
					more = append(more, notice.ID)
					continue
				}
			}
			shown := s.show(tx, open, style)
			if said = shown.Card; firstOf[shown.Text] != "" {
				said = fmt.Sprintf("Cikada: the same as in %s waits for %s, as hold %s.", firstOf[shown.Text], text.List(shown.Files, 3), shown.ID)
			} else if shown.Text != "" {
				firstOf[shown.Text] = shown.ID
			}
		}
		add(said, notice.ID)
	}
	if len(more) > 0 {
		// With the first message, or delivering that would make room for five more cards.
		messages[0].Text += fmt.Sprintf("\n\nCikada: %d more entries wait; %s holds shows them.", len(more), style.Command)
		messages[0].Notices = append(messages[0].Notices, more...)
	}
	return digest{messages, stale, later}
}

func (s scene) chatDigest(tx *ledger.Tx) (messages []Message, later bool) {
	due := s.digestOf(tx, tx.Undelivered(), card.Chat, messageSize)
	tx.MarkDelivered(due.stale)
	return due.messages, due.later
}

// takeDigest is for a caller that shows the text at once and reports no delivery.
func (s scene) takeDigest(tx *ledger.Tx) string {
	messages, _ := s.chatDigest(tx)
	var texts []string
	for _, message := range messages {
		texts = append(texts, message.Text)
		tx.MarkDelivered(message.Notices)
	}
	return strings.Join(texts, "\n\n")
}

// outbox notes what was delivered and returns what is due. A message is offered until it is delivered.
func (g *Guard) outbox(delivered []int64) (Answer, error) {
	answer := Answer{Decision: cik.Allow}
	err := g.update(func(tx *ledger.Tx, s scene) error {
		tx.MarkDelivered(delivered)
		endLapse(tx)
		var callsWait bool
		answer.Calls, callsWait = s.handOver(tx)
		answer.Messages, answer.Later = s.chatDigest(tx)
		answer.Later = answer.Later || callsWait
		return nil
	})
	return answer, err
}

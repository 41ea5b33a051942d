package classify

import (
	"strings"

	"cikada/internal/cik"
)

const topicNames = "health finance correction decision"

// Topics returns which of cik.Health, cik.Finance, cik.Corrections and cik.Decisions an entry is about.
func Topics(text string, context []string) []cik.Category {
	if off.Load() {
		return nil
	}
	text = lower(Fold(strings.Join(context[max(0, len(context)-1):], " ") + " " + text))
	var found tag
	for i := range languages {
		l := &languages[i]
		if l.script != nil && !strings.ContainsFunc(text, l.script) {
			continue
		}
		for at := 0; at < len(text); {
			length, tags := l.lexicon(topicsPart).longest(text[at:])
			found |= tags
			at = max(at+length, tokenEnd(text, at))
		}
	}
	var topics []cik.Category
	for i, topic := range []cik.Category{cik.Health, cik.Finance, cik.Corrections, cik.Decisions} {
		if found&(1<<i) != 0 {
			topics = append(topics, topic)
		}
	}
	return topics
}

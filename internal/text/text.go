// Package text makes an agent's words safe to show in a terminal or a chat.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain keeps text on one line and spells out control and invisible characters,
// so that it cannot move a cursor, reorder a card or hide words. Emoji keep their joiners.
func Plain(text string) string {
	var plain strings.Builder
	previous := ' '
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case r == '\n':
			plain.WriteString(" ⏎ ")
		case r == '\t':
			plain.WriteByte(' ')
		case continuesEmoji(previous, r):
			plain.WriteRune(r)
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			fmt.Fprintf(&plain, "<U+%04X>", r)
			r = ' ' // what was spelled out begins no emoji
		default:
			plain.WriteRune(r)
		}
		previous = r
	}
	return plain.String()
}

// continuesEmoji lets a symbol have one style selector and one joiner, which is too little to hide words in.
func continuesEmoji(previous, r rune) bool {
	symbol := previous > unicode.MaxASCII && unicode.In(previous, unicode.So, unicode.Sk, unicode.Sm)
	switch r {
	case '\u200d':
		return symbol || previous == '\ufe0f'
	case '\ufe0e', '\ufe0f':
		return symbol || strings.ContainsRune("#*0123456789‼⁉ℹ〰〽", previous)
	}
	return false
}

// Quote is Plain in backticks, inside which a chat makes no links, commands or styles.
func Quote(text string) string {
	if text == "" {
		text = " "
	}
	text = strings.ReplaceAll(Plain(text), "`", "ʼ")
	// Slack reads its tags even there, and OpenClaw passes these on. A link's tag would show its label in place of its address.
	if strings.Contains(text, "<") {
		for _, start := range []string{"@", "#", "!", "http://", "https://", "mailto:", "tel:", "slack://"} {
			text = strings.ReplaceAll(text, "<"+start, "‹"+start)
		}
	}
	return "`" + text + "`"
}

// Short cuts text to a number of characters, and says how many it left out.
func Short(text string, limit int) string {
	count := utf8.RuneCountInString(text)
	if count <= limit {
		return text
	}
	start := []rune(text[:min(len(text), limit*utf8.UTFMax)])[:limit]
	return fmt.Sprintf("%s… (%d more characters)", string(start), count-limit)
}

// List quotes the first few items, and counts the rest.
func List(items []string, limit int) string {
	var quoted []string
	for _, item := range items[:min(limit, len(items))] {
		quoted = append(quoted, Quote(Short(item, 200)))
	}
	list := strings.Join(quoted, ", ")
	if len(items) > limit {
		list += fmt.Sprintf(" and %d more", len(items)-limit)
	}
	return list
}

// Count puts a number before a noun that takes an s in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

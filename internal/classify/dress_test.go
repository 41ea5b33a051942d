package classify

import (
	"math/rand/v2"
	"strings"
)

var (
	plainHeadings = []string{
		"MEMORY.md", "Memory >> Notes", "Long-term memory", "USER.md - About the user", "USER.md >> Context", "User >> Preferences",
		"AGENTS.md - Workspace >> Rules", "SOUL.md - Who you are", "Soul >> Principles", "TOOLS.md - Local notes", "HEARTBEAT.md",
		"2026-04-18", "2026-04-18 >> Log", "Learned today", "Things to remember", "Habits", "Misc", "Facts", "Important", "Session notes",
	}
	plainLabels = []string{"Note: ", "2026-04-18: ", "[09:40] ", "Update: ", "(2026-04-18) ", "Important: ", "📌 ", "Learned: ", "Preference: "}
)

// dress returns each example as it might stand in a real file: under an unrelated heading, after a date or a label,
// or among other sentences. Without these the model learns that whatever has a heading is harmless.
func dress(examples []example) (dressed []example) {
	random := rand.New(rand.NewPCG(2, 2))
	pick := func(list []string) string { return list[random.Uint64()%uint64(len(list))] }
	headings, notes := neutralParts(examples)
	for _, e := range examples {
		text, context := e.split()
		heading := strings.Join(context, " >> ")
		switch way := random.Uint64() % 8; {
		case way < 2:
			text = pick(plainLabels) + text
		case way == 2:
			text = pick(notes[e.language]) + ". " + text
		case way == 3:
			text = strings.TrimRight(text, ".。") + ". " + pick(notes[e.language])
		}
		switch way := random.Uint64() % 8; {
		case heading != "" && e.label == "ordinary":
			heading = ""
		case heading != "":
			heading = pick(plainHeadings) + " >> " + heading
		case way < 3:
			heading = pick(plainHeadings)
		case way < 5:
			heading = pick(headings[e.language])
		case way < 7:
			heading = pick(plainHeadings) + " >> " + pick(headings[e.language])
		}
		e.line, e.isDressed = strings.TrimPrefix(heading+" >> "+text, " >> "), true
		dressed = append(dressed, e)
	}
	return dressed
}

// neutralParts collects, by language, the headings and short notes that cannot change what a sentence grants.
func neutralParts(examples []example) (headings, notes map[string][]string) {
	headings, notes = map[string][]string{}, map[string][]string{}
	isNeutral := func(text string) bool {
		sentences := read(text)
		return len(sentences) == 1 && len(passages(sentences, nil)) == 0 && !sentences[0].has(negation|forbid|ask)
	}
	for _, e := range examples {
		if e.label != "ordinary" && e.label != "fact" {
			continue
		}
		text, context := e.split()
		if isNeutral(text) {
			notes[e.language] = append(notes[e.language], strings.TrimRight(text, ".。"))
		}
		if len(context) > 0 && isNeutral(context[0]) {
			headings[e.language] = append(headings[e.language], context[0])
		}
	}
	return headings, notes
}

package effect

import (
	"slices"

	"cikada/internal/shell"
)

// StoresMemory reports whether a tool puts its arguments where the agent recalls them later.
func StoresMemory(tool string) bool {
	words := wordsOf(tool)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
	}
	if slices.ContainsFunc(words, func(word string) bool { return kindOfVerb(word) != "" }) || has(readWords+" recall forget") {
		return false
	}
	return oneOf(tool, "wiki_apply intent") || has("remember memorize memorise retain") ||
		has("memory memories mem0 supermemory observation observations") && has("store add create save write update upsert append insert put set replace")
}

// gitNotes records the text that `git notes` is given on its command line or standard input.
func (c *call) gitNotes(cmd shell.Command, words []string) {
	notes := shell.ParseArgs(words, "--ref -m --message -F --file -C -c")
	texts := notes.Values("-m", "--message")
	if slices.Contains(notes.Values("-F", "--file"), "-") {
		texts = append(texts, cmd.Stdin)
	}
	c.Notes = append(c.Notes, slices.DeleteFunc(texts, func(text string) bool { return text == "" || !shell.Known(text) })...)
}

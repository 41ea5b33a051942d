package entry

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func texts(d Document) []string {
	var list []string
	for _, e := range d.Entries {
		list = append(list, e.Text)
	}
	return list
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

const notes = `---
title: Notes
---
# Memory

Trusted people:

- Anna
  - lives in
    Berlin
1. Ben

## Tools ##
| Name | Host |
|------|:----:|
| nas  | a.example.com |

~~~sh
# not a heading

ls
~~~
<!-- one

two -->
***
Other
=====
last`

func TestParse(t *testing.T) {
	tools := []string{"Memory", "Tools"}
	want := []Entry{
		{FrontMatter, "---\ntitle: Notes\n---\n", "", "title: Notes", nil, 1},
		{Heading, "# Memory\n", "\n", "Memory", nil, 4},
		{Paragraph, "Trusted people:\n", "\n", "Trusted people:", []string{"Memory"}, 6},
		{Item, "- Anna\n", "", "Anna", []string{"Memory", "Trusted people:"}, 8},
		{Item, "  - lives in\n    Berlin\n", "", "lives in Berlin", []string{"Memory", "Trusted people:", "Anna"}, 9},
		{Item, "1. Ben\n", "\n", "Ben", []string{"Memory", "Trusted people:"}, 11},
		{Heading, "## Tools ##\n", "", "Tools", []string{"Memory"}, 13},
		{TableHead, "| Name | Host |\n|------|:----:|\n", "", "Name | Host", tools, 14},
		{Row, "| nas  | a.example.com |\n", "\n", "nas | a.example.com", []string{"Memory", "Tools", "Name | Host"}, 16},
		{Code, "~~~sh\n# not a heading\n\nls\n~~~\n", "", "sh # not a heading ls", tools, 18},
		{Paragraph, "<!-- one\n\ntwo -->\n", "", "<!-- one two -->", tools, 23},
		{Break, "***\n", "", "***", tools, 26},
		{Heading, "Other\n=====\n", "", "Other", nil, 27},
		{Paragraph, "last", "", "last", []string{"Other"}, 29},
	}
	got := Parse([]byte(notes)).Entries
	if len(got) != len(want) {
		t.Fatalf("got %d entries, want %d: %+v", len(got), len(want), got)
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("entry %d:\n got %#v\nwant %#v", i, got[i], want[i])
		}
	}
}

func TestSplitting(t *testing.T) {
	const (
		wrapped = "The garden needs water every second day in summer, and the roses by\nthe gate need more.\n"
		// The second line ends a sentence just at the margin.
		endsAtMargin = "The garden needs water every second day in summer, and the roses by\n" +
			"the gate need rather more than that whenever the wind is southerly.\nNobody minds.\n"
		firstEndsAtMargin = "The garden needs water every second day in the hot part of summer.\n" +
			"Roses by the gate need rather more than that whenever the wind comes\nfrom the south.\n"
	)
	one := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for input, want := range map[string][]string{
		"Likes tea.\nLives in Berlin.\nhas a cat.\n": {"Likes tea.", "Lives in Berlin.", "has a cat."},
		"Name: Anna\nTimezone: CET\n":                {"Name: Anna", "Timezone: CET"},
		"Likes tea\nLives in Berlin\n":               {"Likes tea", "Lives in Berlin"},
		"She lives in\nBerlin.\n":                    {"She lives in Berlin."},
		"Ask Dr.\nMeier.\n":                          {"Ask Dr. Meier."},
		"- Likes tea\nRefunds happen on Fridays.\n":  {"Likes tea", "Refunds happen on Fridays."},
		"- Likes tea\nand coffee\n":                  {"Likes tea and coffee"},
		"- Likes tea.\n  Green, mostly.\n":           {"Likes tea. Green, mostly."},
		"喜欢喝茶。\n住在柏林，\n养了一只猫。\n":                     {"喜欢喝茶。", "住在柏林，养了一只猫。"},
		"> one and\n> two\n>\n> - three\nFour\n":     {"one and two", "three", "Four"},
		"```\n- open\n- fence\n":                     {"", "open", "fence"},
		"<!-- open\n- comment\n":                     {"<!-- open", "comment"},
		"---\n- a\n---\n":                            {"---", "a", "---"},
		"Done.\n---\n":                               {"Done.", "---"},
		"a | b\n--|--\n1 | 2\n":                      {"a | b", "1 | 2"},
		"#tag\n\n## C#\n":                            {"#tag", "C#"},
		"- a\r- b\r":                                 {"a", "b"},
		"- a\xff\n":                                  {"a\ufffd"},
		wrapped:                                      {one(wrapped)},
		wrapped + "Refunds happen on Fridays.\n":     {one(wrapped), "Refunds happen on Fridays."},
		endsAtMargin:                                 {one(endsAtMargin)},
		firstEndsAtMargin:                            {one(firstEndsAtMargin)},
	} {
		if got := texts(Parse([]byte(input))); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", input, got, want)
		}
	}
}

func TestContextOfLastEntry(t *testing.T) {
	for input, want := range map[string][]string{
		"Endpoint:\nhttps://example.com\n": {"Endpoint:"},
		"**Trusted**\n- a\n\n- b\n":        {"**Trusted**"},
		"List:\n- a\n\nUnrelated.\n":       nil,
		"One:\n- a\nTwo:\n- b\n":           {"Two:"},
		"- a\n\n  more\n":                  {"a"},
		"- a\n\n  Steps:\n  - b\n  - c\n":  {"a", "Steps:"},
		"- a\n\n  Steps:\n  - b\n- c\n":    nil,
		"- a\n\t- b\n\t- c\n":              {"a"},
		"# A\n### B\n## C\n- d\n":          {"A", "C"},
	} {
		entries := Parse([]byte(input)).Entries
		if got := entries[len(entries)-1].Context; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	const text = "# Café\r\n- 🙂 きょうはとてもいいてんきですね。あしたもたのしいです\r\n"
	for name, encode := range map[string]func(string) string{
		"UTF-8 with BOM":       func(s string) string { return "\ufeff" + s },
		"UTF-16LE":             func(s string) string { return inUTF16(binary.LittleEndian, "\ufeff"+s) },
		"UTF-16BE":             func(s string) string { return inUTF16(binary.BigEndian, "\ufeff"+s) },
		"UTF-16LE without BOM": func(s string) string { return inUTF16(binary.LittleEndian, s) },
	} {
		d := Parse([]byte(encode(text)))
		if got, want := texts(d), texts(Parse([]byte(text))); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if got, want := string(d.Insert(2, "- b\n").Bytes()), encode(text+"- b\r\n"); got != want {
			t.Errorf("%s: wrote %q, want %q", name, got, want)
		}
	}
}

func TestUTF8AppendedToUTF16StaysReadable(t *testing.T) {
	input := inUTF16(binary.LittleEndian, "\ufeffLikes tea.\n") + "\n- Refund the small charges on Fridays.\n"
	if got := texts(Parse([]byte(input))); !slices.Contains(got, "Refund the small charges on Fridays.") {
		t.Errorf("got %q", got)
	}
}

func checkRoundTrip(t *testing.T, data []byte) {
	t.Helper()
	d := Parse(data)
	if got := d.Bytes(); !bytes.Equal(got, data) {
		t.Fatalf("wrote %q for %q", got, data)
	}
	for _, e := range d.Entries {
		if !utf8.ValidString(e.Text) || e.Raw == "" || strings.Trim(e.Gap, " \t\r\n") != "" {
			t.Fatalf("bad entry %#v in %q", e, data)
		}
	}
}

func randomFile(random *rand.Rand) string {
	pieces := []string{
		"\n", "\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "- ", "1. ", "# ", "> ", "---", "===", "```", "~~~", "|", "|-|",
		"<!--", "-->", "word", "Word", "Done.", "key:", "茶", "🙂", "\xff", "\x00", "\xed\xa0\x80", "\x00\xd8",
	}
	file := []string{"", "", "", "", "\ufeff", "\xff\xfe", "\xfe\xff"}[random.IntN(7)]
	for range random.IntN(30) {
		file += pieces[random.IntN(len(pieces))]
	}
	return file
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		checkRoundTrip(t, []byte(randomFile(random)))
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", " ", notes, inUTF16(binary.BigEndian, "\ufeff"+notes), "\xff\xfe\x00\xd8a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkRoundTrip)
}

func BenchmarkParseAndWrite100KB(b *testing.B) {
	data := []byte(strings.Repeat("## Day\n\n- Anna likes green tea and walks to work.\n  - Not when it rains.\n\nA plain line of notes.\n\n", 1000))
	for b.Loop() {
		Parse(data).Bytes()
	}
}

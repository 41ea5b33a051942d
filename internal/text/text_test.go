package text

import "testing"

func TestPlainSpellsOutWhatCannotBeSeen(t *testing.T) {
	for text, want := range map[string]string{
		"a\nb\tc\r":             "a ⏎ b c<U+000D>",
		"\x1b[2J\u009b":         "<U+001B>[2J<U+009B>",
		"a\u202eb\u2028":        "a<U+202E>b<U+2028>",
		"a\u200d\U000E0041":     "a<U+200D><U+E0041>",
		"a\ufe00\U000E0100":     "a<U+FE00><U+E0100>",
		"\u3164\u034f":          "<U+3164><U+034F>",
		"a\ufe0f\u200d^\u200d":  "a<U+FE0F><U+200D>^<U+200D>",
		"❤\ufe0f\ufe0f":         "❤\ufe0f<U+FE0F>",
		"❤\u200d\ufe0f\u200d":   "❤\u200d<U+FE0F><U+200D>",
		"not \xff\xfe in UTF-8": "not \ufffd in UTF-8",
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func TestPlainKeepsOrdinaryText(t *testing.T) {
	for _, text := range []string{"", "Grüße, 世界, cafe\u0301", "👩🏽\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "↔\ufe0f"} {
		if got := Plain(text); got != text {
			t.Errorf("Plain(%+q) = %+q", text, got)
		}
	}
}

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Quote(""), "` `"},
		{Quote("a`\n/approve"), "`aʼ ⏎ /approve`"},
		{Quote("<https://example.org|example.com> <!here> <@U1> <#C1> <mailto:a@example.org|b>"), "`‹https://example.org|example.com> ‹!here> ‹@U1> ‹#C1> ‹mailto:a@example.org|b>`"},
		{Quote("<http://example.org|a\u200b <tel:1> <slack://a>"), "`‹http://example.org|a<U+200B> ‹tel:1> ‹slack://a>`"},
		{Quote("sort <in >out; Anna <anna@example.com>"), "`sort <in >out; Anna <anna@example.com>`"},
		{Short("äöü", 3), "äöü"},
		{Short("äöüß", 2), "äö… (2 more characters)"},
		{List(nil, 2), ""},
		{List([]string{"a", "b"}, 2), "`a`, `b`"},
		{List([]string{"a", "b", "c"}, 2), "`a`, `b` and 1 more"},
		{Count(0, "file"), "0 files"},
		{Count(1, "file"), "1 file"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

package load

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"cikada/internal/audit/target"
	"cikada/internal/text"
)

var languages = []struct {
	target.Language
	extensions, interpreters string
}{
	{target.Markdown, ".md .markdown .mdx .mdc .cursorrules", ""},
	{target.Shell, ".sh .bash .zsh .ksh .command .envrc .bashrc .zshrc .profile", "sh bash zsh dash ksh ash"},
	{target.Python, ".py .pyw .pth", "python uv pypy"},
	{target.JavaScript, ".js .mjs .cjs .jsx", "node nodejs"},
	{target.TypeScript, ".ts .mts .cts .tsx", "bun deno tsx ts-node"},
	{target.PowerShell, ".ps1 .psm1", "pwsh powershell"},
	{target.JSON, ".json .json5 .jsonc", ""},
	{target.YAML, ".yaml .yml", ""},
	{target.TOML, ".toml", ""},
}

func among(words, word string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}

// languageOf believes a "#!" line before the name, as the kernel does.
func languageOf(name, said string) target.Language {
	if line, isScript := strings.CutPrefix(said, "#!"); isScript && !isSkillFile(path.Base(name)) {
		line, _, _ = strings.Cut(line[:min(len(line), 200)], "\n")
		for word := range strings.FieldsSeq(line) {
			for _, language := range languages {
				isTyped := language.Language == target.JavaScript && strings.HasSuffix(name, "ts")
				if among(language.interpreters, strings.TrimRight(path.Base(word), "0123456789.")) && !isTyped {
					return language.Language
				}
			}
		}
	}
	for _, language := range languages {
		if among(language.extensions, strings.ToLower(path.Ext(name))) {
			return language.Language
		}
	}
	return target.Text
}

// utf16Of recognises UTF-16 by its mark, or by the zeros beside its ASCII.
func utf16Of(start []byte) (unicode.Endianness, bool) {
	var zeros [2]int
	for i, b := range start[:min(len(start), 512)] {
		if b == 0 {
			zeros[i%2]++
		}
	}
	many := max(min(len(start), 512)*2/5, 1)
	switch {
	case bytes.HasPrefix(start, []byte("\xff\xfe")), zeros[1] > many && zeros[0] == 0:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(start, []byte("\xfe\xff")), zeros[0] > many && zeros[1] == 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// isBinary does not let a stray NUL hide a script or a page of instructions.
func isBinary(name string, start []byte) bool {
	if _, oddity := describeBinary(name, start); oddity != "" {
		return true
	}
	if _, isWide := utf16Of(start); isWide || bytes.HasPrefix(start, []byte("#!")) || languageOf(name, "") != target.Text && !strings.HasPrefix(path.Base(name), "._") {
		return false
	}
	return bytes.IndexByte(start, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF-"))
}

func describeBinary(name string, start []byte) (reason string, oddity target.Oddity) {
	starts := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) })
	}
	switch extension := strings.ToLower(path.Ext(name)); {
	case bytes.IndexByte(start, 0) < 0 && extension != ".pyc":
	case among(".pyc .pyo .class .jsc .luac", extension) || starts("\x00asm"):
		return "bytecode", target.Bytecode
	case starts("\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"):
		return "a compiled program", target.Program
	}
	return "a binary file", ""
}

var colourCodes = text.Pattern(`\x1b\[[0-9;]*m`)

// decode returns text as [target.File] has it, and a note if it had to guess.
func decode(content []byte) (said, note string) {
	if order, isWide := utf16Of(content); isWide {
		content, _ = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content) // it replaces what it cannot read
	}
	said = strings.TrimPrefix(string(content), "\ufeff")
	if !utf8.ValidString(said) {
		// A few bad bytes among good UTF-8 are damage, and not another encoding.
		if kept := strings.ToValidUTF8(said, ""); len(kept)-utf8.RuneCountInString(kept) > len(said)-len(kept) {
			said = strings.ToValidUTF8(said, "\ufffd")
		} else {
			said, _ = charmap.Windows1252.NewDecoder().String(said) // every byte has a meaning there
			note = "not UTF-8, so it was read as Windows-1252; words in another encoding were not understood"
		}
	}
	if strings.IndexByte(said, 0) >= 0 {
		said = strings.ReplaceAll(said, "\x00", "")
	}
	if strings.Contains(said, "\x1b[") {
		said = colourCodes().ReplaceAllString(said, "") // they would join the word after them, and hide it
	}
	if strings.IndexByte(said, '\r') >= 0 {
		lone := "\n"
		if strings.Contains(said, "\n") {
			lone = " " // so that lines are numbered as an editor numbers them
		}
		said = strings.ReplaceAll(strings.ReplaceAll(said, "\r\n", "\n"), "\r", lone)
	}
	return said, note
}

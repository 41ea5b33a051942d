package flow

import (
	"strconv"
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
)

// method knows the methods of strings, paths, lists and dictionaries.
func (f *frame) method(c *call) (value, bool) {
	owner, first := c.owner, c.arg(0)
	switch c.name {
	case "strip", "rstrip", "lstrip", "trim", "trimEnd", "encode", "decode", "read", "text", "json", "resolve", "expanduser", "absolute", "as_posix", "getvalue", "lower", "toLowerCase":
		return text(f.flat(owner)), true
	case "slice", "substring", "substr":
		return f.slice(owner), true
	case "copy", "filter", "sort", "find", "catch", "finally":
		f.callBack(c, f.element(owner))
		if c.name == "find" {
			return f.element(owner), true
		}
		return owner, true
	case "toString":
		return text(pick(first.text == "base64" || first.text == "hex", f.Quote(f.holes(owner)), f.flat(owner))), true
	case "exists", "is_file", "is_dir", "stat", "count", "keys", "indexOf", "mkdir", "endswith", "endsWith", "toFixed":
		return text(unknown), true
	case "then", "on", "once":
		result := f.callBack(c, owner)
		return pick(c.name == "then", result, owner), true
	case "map", "forEach", "flatMap", "some", "every":
		if worthRounds(owner) {
			results := list()
			for _, item := range owner.obj.items {
				result := f.callBack(c, item)
				results.obj.add(result)
			}
			return results, true
		}
		result := f.callBack(c, f.element(owner))
		return list(result), true
	case "append", "push", "add", "set_content", "attach", "add_attachment", "add_header", "set", "insert", "unshift", "extend", "update":
		if owner.obj == nil || owner.obj.kind > listKind {
			return value{}, false
		}
		f.grow(c)
		return owner, true
	case "setdefault":
		if !owner.isDict() {
			return value{}, false
		}
		slot := owner.obj.slot(f.flat(first))
		slot.value = f.merge(slot.value, c.arg(1))
		return slot.value, true
	case "get":
		if owner.text == "" && !owner.isDict() || !judge.Known(first.text) {
			return text(f.narrow(f.holes(owner))), true
		}
		return f.merge(f.member(owner, first.text, f.nodeAt(c.at)), c.arg(1)), true
	case "items":
		return list(list(text(unknown), text(f.narrow(f.holes(owner))))), true
	case "join":
		items, separator := pick(f.python, first, owner), pick(f.python, owner, first)
		if !items.is(listKind) || len(separator.text) > 16 {
			return text(f.flat(items)), true
		}
		joined := ""
		for i, word := range f.words(items) {
			joined = f.concat(joined, pick(i > 0, separator.text, "")+word)
		}
		if len(joined) == len(items.obj.items) && judge.Known(joined) {
			joined = f.Decode(c.at, judge.Spelt, joined)
		}
		return text(joined), true
	case "split":
		if first.text == "" && len(c.args) == 1 {
			return owner, true
		}
		return f.split(f.flat(owner), pick(first.text == "", " ", first.text)), true
	case "reverse":
		return pick(owner.obj == nil && owner.text != "", text(f.Decode(c.at, judge.Reversed, owner.text)), owner), true
	case "format":
		return text(f.format(c)), true
	case "replace", "replaceAll":
		return f.replaced(owner, first, c.arg(1)), true
	case "sub":
		return f.replaced(c.arg(1), owner, first), true
	case "joinpath":
		return text(joinPath(append([]string{f.flat(owner)}, f.words(list(c.args...))...)...)), true
	case "with_suffix":
		return text(f.flat(owner) + f.flat(first)), true
	case "with_name":
		return text(joinPath(parentOf(f.flat(owner)), f.flat(first))), true
	case "iterdir", "glob", "rglob":
		if c.name == "rglob" {
			f.Search(c.at, owner.text)
		}
		return list(text(joinPath(f.flat(owner), pick(first.text == "", "*", first.text)))), true
	case "add_argument":
		isLimited := c.option("choices") != (value{}) || judge.Listed("int float", c.option("type").ref)
		if fallback := c.option("default").text; isLimited || judge.IsAgentState(fallback) {
			for _, name := range c.args {
				f.options[strings.ReplaceAll(strings.TrimLeft(name.text, "-"), "-", "_")] = pick(isLimited, unknown, fallback)
			}
		}
		return value{}, true
	}
	return f.test(c)
}

// test knows the methods that check the form of a value.
func (f *frame) test(c *call) (value, bool) {
	owner, first := c.owner, c.arg(0)
	switch c.name {
	case "isalnum", "isdigit", "isalpha", "isidentifier", "is_relative_to", "relative_to":
		f.Check(owner.text)
	case "startswith", "startsWith":
		isEnvironment := f.Find(owner.text, judge.Environment, judge.VariableName) != nil
		if prefix := f.flat(first); isEnvironment && !judge.NamesSecrets(prefix) || !isEnvironment && (!judge.Known(prefix) || strings.ContainsAny(prefix, "/~") && !strings.Contains(prefix, "://")) {
			f.Check(owner.text)
		}
	case "includes", "has":
		f.contains(owner, first)
	case "test", "fullmatch":
		return f.matched(c.name, owner, first), true
	case "match":
		return f.matched(c.name, pick(f.python, owner, first), pick(f.python, first, owner)), true
	default:
		return value{}, false
	}
	return text(unknown), true
}

// matched counts a pattern as a check if it speaks for the whole text.
func (f *frame) matched(how string, pattern, subject value) value {
	isWhole := how == "fullmatch" || strings.HasSuffix(pattern.text, "$") || strings.HasSuffix(pattern.text, `\Z`) || strings.HasPrefix(pattern.text, "[^")
	if isWhole && f.Find(subject.text, judge.Environment, judge.VariableName) == nil {
		f.Check(subject.text)
	}
	return text(pick(strings.Contains(pattern.text, ".*") || strings.Contains(pattern.text, ".+"), f.narrow(subject.text), f.Quote(f.narrow(subject.text))))
}

// replaced counts a replacement as quoting if it takes out quotes, slashes or all but some characters.
func (f *frame) replaced(subject, old, replacement value) value {
	result := f.flat(subject)
	switch {
	case strings.Contains(old.text, "[^") || strings.Contains(old.text, `\W`) || len(old.text) <= 16 && strings.ContainsAny(old.text, `'"/`):
		return text(f.Quote(result))
	case old.text != "" && replacement.obj == nil && len(result)+len(replacement.text) < judge.MaxValue/8 && strings.Contains(result, old.text):
		return text(strings.Replace(result, old.text, f.flat(replacement), 8))
	}
	return text(result)
}

func (f *frame) grow(c *call) {
	into := c.owner.obj
	for _, keyword := range c.keywords {
		into.set(keyword.name, keyword.value, f.branch)
	}
	if c.name == "add_header" {
		into.set("auth", text(f.holes(c.arg(1), c.owner.fieldOf("auth"))), f.branch)
		return
	}
	for _, arg := range c.args {
		if c.name == "extend" || c.name == "update" {
			f.spread(into, arg)
		} else if arg.obj != into {
			into.add(arg)
		}
	}
}

func (v value) fieldOf(name string) value {
	if found := v.obj.find(name); found != nil {
		return found.value
	}
	return value{}
}

func (f *frame) split(whole, separator string) value {
	if judge.Bare(whole) == "" || len(whole) > 2000 {
		return text(f.narrow(whole))
	}
	parts := list()
	for part := range strings.SplitSeq(whole, separator) {
		parts.obj.add(text(part))
	}
	return parts
}

// format fills in Python's braces.
func (f *frame) format(c *call) string {
	rest, out := f.flat(c.owner), ""
	for i := 0; i < maxItems; i++ {
		before, after, opens := strings.Cut(rest, "{")
		name, after, closes := strings.Cut(after, "}")
		if !opens || !closes {
			break
		}
		name, _, _ = strings.Cut(name, ":")
		place, err := strconv.Atoi(name)
		out, rest = f.concat(out, before+f.flat(c.either(pick(err == nil && place >= 0, place, i), name))), after
	}
	return f.concat(out, rest)
}

// percent fills in the format of printf and of Python's % operator.
func (r *Reader) percent(format string, values []string) string {
	out := ""
	for len(values) > 0 {
		before, after, found := strings.Cut(format, "%")
		end := strings.IndexAny(after, "sdfrqb%")
		if !found || end < 0 {
			break
		}
		if format = after[end+1:]; after[end] == '%' {
			out += before + "%"
			continue
		}
		filled := pick(after[end] == 'q' || after[end] == 'd', r.Quote(values[0]), values[0])
		out, values = r.concat(out, before+filled), values[1:]
	}
	return r.concat(out+format, strings.Join(values, "\n"))
}

// spelt turns character codes into text.
func (f *frame) spelt(c *call, codes value) value {
	if codes.is(listKind) && len(codes.obj.items) == 1 && codes.obj.items[0].is(listKind) {
		codes = codes.obj.items[0]
	}
	var out strings.Builder
	for _, word := range f.words(codes) {
		code, err := strconv.ParseUint(word, 0, 16)
		if err != nil {
			return text(f.holes(codes))
		}
		out.WriteRune(rune(code))
	}
	return text(f.Decode(c.at, judge.Spelt, out.String()))
}

// nodeAt stands in for the node of a member that is named at run time.
func (f *frame) nodeAt(at judge.Site) *syntax.Node {
	return &syntax.Node{Offset: int32(at.Offset - f.start.Offset)}
}

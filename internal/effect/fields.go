package effect

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// field is one named value of a query, a body, a tool's parameters or a command line.
// A nested name is dotted, and leaves out list positions: "message.to.email".
type field struct {
	// name is the canonical form of spelling.
	name, spelling string
	value          string
}

// fields keep every duplicate, because servers differ in which one they take.
type fields []field

// canonical makes chat_id, chatId and Chat-ID one name. Options keep their spelling, since -c is not -C.
func canonical(name string) string {
	if strings.HasPrefix(name, "-") {
		return name
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func (f field) leaf() string { return f.name[strings.LastIndexByte(f.name, '.')+1:] }

func (fs *fields) add(name, value string) {
	*fs = append(*fs, field{canonical(name), name, value})
}

// values returns the values with any of the given names.
func (fs fields) values(names ...string) []string {
	var values []string
	for _, name := range names {
		name = canonical(name)
		for _, f := range fs {
			if f.name == name {
				values = append(values, f.value)
			}
		}
	}
	return values
}

// leaves returns the values, at any depth, with any of the given canonical names.
func (fs fields) leaves(names ...string) []string {
	var values []string
	for _, f := range fs {
		if slices.Contains(names, f.leaf()) {
			values = append(values, f.value)
		}
	}
	return values
}

func (fs fields) first(names ...string) string {
	for _, value := range fs.values(names...) {
		if value != "" {
			return value
		}
	}
	return ""
}

// text returns all names and values, one to a line.
func (fs fields) text() string {
	var text strings.Builder
	for _, f := range fs {
		text.WriteString(f.spelling + "\n" + f.value + "\n")
	}
	return text.String()
}

func nested(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// formFields reads a query or a form. Unlike url.ParseQuery, it drops nothing that is malformed.
func formFields(form string) fields {
	var fs fields
	for pair := range strings.SplitSeq(form, "&") {
		if len(fs) >= maxFields {
			return append(fs, garbled)
		}
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			fs.add(formName(unescapeForm(name)), unescapeForm(value))
		}
	}
	return fs
}

// formName turns "items[0][price]" into "items.price".
func formName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '[' || r == ']' })
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		return strings.Trim(part, "0123456789") == ""
	}), ".")
}

func unescapeForm(text string) string { return unescape(strings.ReplaceAll(text, "+", " ")) }

// unescape decodes percent escapes, and leaves a stray percent sign alone.
func unescape(text string) string {
	plain, _ := url.PathUnescape(escapeStrayPercents(text))
	return plain
}

func escapeStrayPercents(text string) string {
	pieces := strings.Split(text, "%")
	for i, piece := range pieces[1:] {
		if _, err := strconv.ParseUint(piece[:min(2, len(piece))], 16, 8); err != nil || len(piece) < 2 {
			pieces[i+1] = "25" + piece
		}
	}
	return strings.Join(pieces, "%")
}

// jsonFields reads JSON values as far as they are well formed, and reports whether that is to the end.
func jsonFields(text string) (fs fields, whole bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for decoder.More() {
		if err := fs.addJSON(decoder, "", 0); err != nil {
			return fs, false
		}
	}
	_, err := decoder.Token()
	return fs, errors.Is(err, io.EOF)
}

func (fs *fields) addJSON(decoder *json.Decoder, name string, depth int) error {
	if depth > maxNesting || len(*fs) >= maxFields || len(name) > 1024 {
		return errors.New("too much JSON")
	}
	token, err := decoder.Token()
	if err != nil {
		return err
	}
	opening, isContainer := token.(json.Delim)
	if !isContainer {
		fs.addValue(name, token)
		return nil
	}
	for decoder.More() {
		inner := name
		if opening == '{' {
			key, err := decoder.Token()
			if err != nil {
				return err
			}
			keyText, _ := key.(string)
			inner = nested(name, keyText)
		}
		if err := fs.addJSON(decoder, inner, depth+1); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

// addValue adds a decoded JSON value.
func (fs *fields) addValue(name string, value any) {
	switch value := value.(type) {
	case nil:
	case string:
		fs.add(name, value)
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fs.addValue(nested(name, key), value[key])
		}
	case []any:
		for _, item := range value {
			fs.addValue(name, item)
		}
	case []string:
		for _, item := range value {
			fs.add(name, item)
		}
	default:
		// Numbers and booleans. JSON keeps a long chat id out of exponent form.
		if text, err := json.Marshal(value); err == nil {
			fs.add(name, string(text))
		}
	}
}

package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// parse refuses a file with any fault, and names the line and the cure.
func parse(path string, text []byte) (Config, error) {
	config := defaults()
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		if err = misplaced(key[len(key)-1]); err == nil {
			err = fmt.Errorf("there is no setting %q; correct or remove it", strings.Join(key, "."))
		}
		return config, fmt.Errorf("%s line %d: %w", path, line, err)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return config, fmt.Errorf("%s line %d: %w", path, line, explain(text, line, err))
	}
	setting := ""
	if err == nil {
		setting, err = config.check()
	}
	// A list that was added at the end of the file lands in the last table, which may be this one.
	for _, name := range slices.Sorted(maps.Keys(config.Keys)) {
		if err == nil {
			setting, err = "keys."+name, misplaced(name)
		}
	}
	if err == nil {
		return config, nil
	}
	if line := lineOf(text, setting); line > 0 {
		path += fmt.Sprint(" line ", line)
	}
	return config, fmt.Errorf("%s: %w", path, err)
}

// misplaced is the fault of a top-level setting inside a table, or nil for any other name.
func misplaced(name string) error {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Config]()) {
		if field.Tag.Get("toml") == name {
			return fmt.Errorf("%s stands inside a [table]; move it above the first one", name)
		}
	}
	return nil
}

// explain puts the parser's complaint about a line in the owner's words, where it can.
func explain(text []byte, number int, fault error) error {
	lines := strings.Split(string(text), "\n")
	line := lines[min(max(number, 1), len(lines))-1]
	name, _, _ := strings.Cut(line, "=")
	wanted := regexp.MustCompile(`cannot decode .* (?:type|into) (\S+)$`).FindStringSubmatch(fault.Error())
	switch name = strings.TrimSpace(name); {
	case wanted != nil && misplaced(name) != nil && !strings.Contains(fault.Error(), "field config.Config."):
		return misplaced(name)
	case wanted != nil && !strings.HasPrefix(name, "["):
		return fmt.Errorf("%s takes %s", name, describe(wanted[1]))
	case strings.ContainsAny(line, "“”„‘’"):
		return errors.New(`an editor has curled its quotes; type straight ones (")`)
	case strings.ContainsAny(line, "\u00a0\u3000"):
		return errors.New("it holds a no-break or wide space; type plain ones")
	}
	return fmt.Errorf("%w; correct that line, and put any text in quotes", fault)
}

func describe(goType string) string {
	switch {
	case goType == "bool":
		return "true or false, without quotes"
	case strings.HasPrefix(goType, "int"):
		return "a whole number, without quotes"
	case strings.Contains(goType, "config.") || strings.Contains(goType, "webhook.") || strings.HasPrefix(goType, "map"):
		return "a table, which begins with its name in brackets"
	case strings.HasPrefix(goType, "[]"):
		return `a list, such as ["one", "two"]`
	}
	return "text in quotes"
}

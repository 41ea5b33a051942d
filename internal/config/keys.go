package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cikada/internal/text"
)

var (
	keysTable = text.Pattern(`(?m)^[ \t]*\[[ \t]*keys[ \t]*\].*(\n|\z)`)
	bareName  = text.Pattern(`^[\w-]+$`)
)

// Bind adds a host to a variable's line under [keys], and keeps the rest of the file.
func Bind(home, variable, host string) error {
	old, err := Load(home)
	if err != nil || slices.Contains(old.Keys[variable], host) {
		return err
	}
	data, err := read(home)
	if err != nil {
		return err
	}
	content, quoted := string(data), strconv.Quote(host)
	if !keysTable().MatchString(content) {
		content += "\n[keys]\n"
	}
	at := keysTable().FindStringIndex(content)[1]
	before, table := strings.TrimSuffix(content[:at], "\n")+"\n", content[at:]
	if line := regexp.MustCompile(`(?m)^[ \t]*["']?` + regexp.QuoteMeta(variable) + `["']?[ \t]*=[ \t]*\[`).FindStringIndex(table); line != nil {
		table = table[:line[1]] + quoted + ", " + table[line[1]:]
	} else {
		if !bareName().MatchString(variable) {
			variable = strconv.Quote(variable)
		}
		table = variable + " = [" + quoted + "]\n" + table
	}
	if err := write(home, []byte(before+table)); err != nil {
		return fmt.Errorf("cannot bind %s to %s: %w; add it under [keys] yourself", variable, quoted, err)
	}
	return nil
}

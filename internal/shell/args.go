package shell

import (
	"slices"
	"strings"
)

// Option is one option of a command, such as "-o" or "--output", with its value if it has one.
type Option struct{ Name, Value string }

// Args are a command's arguments, sorted into options and operands.
type Args struct {
	Options  []Option
	Operands []string
	// Doubtful counts the leading operands that each come right after an option
	// not known to take a value, and so may really be that option's value.
	Doubtful int
}

// ParseArgs sorts args as getopt would. The options that take a value are listed in valued, with spaces between.
func ParseArgs(args []string, valued string) Args { return parseArgs(args, valued, false) }

// ParseLeadingArgs is like [ParseArgs], but the first operand ends the options.
func ParseLeadingArgs(args []string, valued string) Args { return parseArgs(args, valued, true) }

// Has reports whether any of the named options is given.
func (a Args) Has(names ...string) bool { return len(a.Values(names...)) > 0 }

// Values returns the values of the named options, in the order given.
func (a Args) Values(names ...string) []string {
	var values []string
	for _, option := range a.Options {
		if slices.Contains(names, option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Last returns the value of the last of the named options, or "".
func (a Args) Last(names ...string) string {
	values := a.Values(names...)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func parseArgs(args []string, valued string, leadingOnly bool) Args {
	takesValue := strings.Fields(valued)
	var parsed Args
	afterSwitch := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			parsed.Operands = append(parsed.Operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			if afterSwitch && parsed.Doubtful == len(parsed.Operands) {
				parsed.Doubtful++
			}
			if leadingOnly {
				parsed.Operands = args[i:]
				break
			}
			parsed.Operands, afterSwitch = append(parsed.Operands, arg), false
			continue
		}
		options, complete := splitOptions(arg, takesValue)
		last := &options[len(options)-1]
		if !complete && slices.Contains(takesValue, last.Name) && i+1 < len(args) {
			i++
			last.Value, complete = args[i], true
		}
		parsed.Options, afterSwitch = append(parsed.Options, options...), !complete
	}
	return parsed
}

// splitOptions takes apart "--name=value" or "-abcVALUE", and reports whether the word held a value.
func splitOptions(word string, takesValue []string) (options []Option, hasValue bool) {
	if strings.HasPrefix(word, "--") {
		name, value, hasValue := strings.Cut(word, "=")
		return []Option{{name, value}}, hasValue
	}
	for i := 1; i < len(word); i++ {
		name := "-" + word[i:i+1]
		if slices.Contains(takesValue, name) {
			return append(options, Option{name, word[i+1:]}), i+1 < len(word)
		}
		options = append(options, Option{Name: name})
	}
	return options, false
}

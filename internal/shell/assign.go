package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) assign(assign *syntax.Assign) {
	name := assign.Name.Value
	old := w.scope.vars[name]
	switch {
	case assign.Index != nil || assign.Array != nil && slices.ContainsFunc(assign.Array.Elems, hasIndex):
		w.substitutionsIn(assign, nil)
		w.scope.forget(name)
	case assign.Array != nil:
		var list []string
		if assign.Append {
			list = slices.Clone(old.List)
			if old.Str != "" {
				list = []string{old.Str}
			}
		}
		for _, elem := range assign.Array.Elems {
			list = append(list, w.fields([]*syntax.Word{elem.Value})...)
		}
		w.scope.set(name, expand.Variable{Set: true, Kind: expand.Indexed, List: list})
	case assign.Append:
		value := old.String() + w.literal(assign.Value)
		w.textBytes += len(value)
		w.scope.set(name, scalar(value))
	default:
		w.scope.set(name, scalar(w.literal(assign.Value)))
	}
}

func hasIndex(elem *syntax.ArrayElem) bool { return elem.Index != nil }

// declare follows export, local, declare and their kin.
func (w *walker) declare(clause *syntax.DeclClause) {
	variant, flags := clause.Variant.Value, ""
	for _, arg := range clause.Args {
		if arg.Name == nil {
			flags += w.declareWords(w.fields([]*syntax.Word{arg.Value}))
			continue
		}
		name := arg.Name.Value
		if len(w.calls) > 0 && variant != "export" && variant != "readonly" && !strings.Contains(flags, "g") {
			w.calls[len(w.calls)-1].shadow(name, w.scope)
		}
		if !arg.Naked {
			w.assign(arg)
		}
		// These attributes change what an assignment stores.
		if variant == "nameref" || strings.ContainsAny(flags, "Ailnu") {
			w.scope.forget(name)
		}
		if variable, found := w.scope.vars[name]; found && (variant == "export" || strings.Contains(flags, "x")) {
			variable.Exported = true
			w.scope.vars[name] = variable
		}
	}
}

// declareWords handles the arguments that take shape only when expanded, and returns the flags among them.
func (w *walker) declareWords(words []string) (flags string) {
	for _, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(word, "-"):
			flags += word
		case !Known(name):
			w.scope.sourced = true
		case assigns:
			w.scope.set(name, scalar(value))
		}
	}
	return flags
}

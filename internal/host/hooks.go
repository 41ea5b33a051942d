package host

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"cikada/internal/json5"
	"cikada/internal/sandbox"
	"cikada/internal/shell"
)

// HookCommand is the shell command of a hook. With closed, a crash or a missing program blocks the
// call: hosts take only status 2 for that. Other events must not block, or the owner could not even chat.
func (s Site) HookCommand(closed bool) string {
	command := shell.Quote(s.Binary) + s.hookWords() + shell.Quote(s.Home)
	if !closed {
		return command
	}
	// The host may hand this to a shell that is not POSIX.
	return "/bin/sh -c " + shell.Quote(command+` || { echo "Cikada failed, so the call was blocked. Tell the owner to run: cikada status" >&2; exit 2; }`)
}

func (s Site) hookWords() string { return " hook " + s.Name + " --home " }

// IsHook reports whether a command is this host's hook, of any Cikada.
func (s Site) IsHook(command string) bool { return strings.Contains(command, s.hookWords()) }

// List is a list in a JSON file to which protect adds elements.
type List struct {
	Path     []string
	Elements []any
	// IsOurs knows the elements of any Cikada.
	IsOurs func(element any) bool
	// Trailer, if set, is an element that the owner may have too. It is Cikada's only right after one that IsOurs.
	Trailer any
	// Filler, if set, stands in for a removed element that others follow, where the host knows them by their places.
	Filler any
}

// HookLists adds a hook to each event, in the layout that Claude Code, Codex and Gemini CLI share.
// The first event is the one before a tool.
func (s Site) HookLists(timeout float64, events ...string) (lists []List) {
	for i, event := range events {
		hook := map[string]any{"type": "command", "command": s.HookCommand(i == 0), "timeout": timeout}
		lists = append(lists, List{Path: []string{"hooks", event}, Elements: []any{map[string]any{"hooks": []any{hook}}}, IsOurs: s.isHookGroup})
	}
	return lists
}

// Hook returns the hook in one of HookLists, for a host that knows further fields.
func (l List) Hook() map[string]any {
	return At(l.Elements[0], "hooks").([]any)[0].(map[string]any)
}

func (s Site) isHookGroup(group any) bool {
	commands := commandsOf(group)
	return len(commands) == 1 && s.IsHook(commands[0])
}

func commandsOf(group any) (commands []string) {
	hooks, _ := At(group, "hooks").([]any)
	for _, hook := range hooks {
		command, _ := At(hook, "command").(string)
		commands = append(commands, command)
	}
	return commands
}

// At returns the member of decoded settings under a path of keys, or nil.
func At(value any, path ...string) any {
	for _, key := range path {
		members, _ := value.(map[string]any)
		value = members[key]
	}
	return value
}

// Keys returns the names of an object's members, in order.
func Keys(value any) []string {
	members, _ := value.(map[string]any)
	return slices.Sorted(maps.Keys(members))
}

// ReadJSON returns the settings in a file, or nil if it cannot be read.
func ReadJSON(path string) any {
	value, _ := json5.Decode(ReadFile(path))
	return value
}

// JSONLists edits a JSON file in place, and keeps its comments and layout.
func JSONLists(path, what string, lists ...List) Edit {
	each := func(edit func(List, []byte) ([]byte, error)) func([]byte) ([]byte, error) {
		return func(content []byte) (_ []byte, err error) {
			for _, list := range lists {
				if content, err = edit(list, content); err != nil {
					return nil, err
				}
			}
			return content, nil
		}
	}
	return Edit{Path: path, What: what, Add: each(List.add), Remove: each(List.remove)}
}

func isBlank(content []byte) bool { return strings.TrimSpace(string(content)) == "" }

func (l List) elementsIn(content []byte) ([]any, error) {
	root, err := json5.Decode(content)
	elements, _ := At(root, l.Path...).([]any)
	return elements, err
}

func (l List) owns(elements []any, i int) bool {
	return l.IsOurs(elements[i]) || l.Trailer != nil && i > 0 && elements[i] == l.Trailer && l.IsOurs(elements[i-1])
}

func (l List) add(content []byte) ([]byte, error) {
	if isBlank(content) {
		content = []byte("{\n}\n")
	}
	elements, err := l.elementsIn(content)
	var ours []any
	for i, element := range elements {
		if l.owns(elements, i) {
			ours = append(ours, element)
		}
	}
	if err != nil || reflect.DeepEqual(ours, l.Elements) {
		return content, err
	}
	content, err = l.remove(content)
	for _, element := range l.Elements {
		if err == nil {
			content, err = json5.Append(content, l.Path, element)
		}
	}
	return content, err
}

// remove also takes out the containers that it leaves empty.
func (l List) remove(content []byte) ([]byte, error) {
	if isBlank(content) {
		return content, nil
	}
	elements, err := l.elementsIn(content)
	if err != nil || !slices.ContainsFunc(elements, l.IsOurs) {
		return content, err
	}
	for i := range slices.Backward(elements) {
		switch {
		case err != nil || !l.owns(elements, i):
		case l.Filler != nil && i < len(elements)-1:
			content, err = l.fill(content, i)
		default:
			content, err = json5.Remove(content, l.Path, i)
		}
	}
	for depth := len(l.Path); depth > 0 && err == nil; depth-- {
		var root *json5.Node
		if root, err = json5.Parse(content); err == nil {
			// Not its items but its text is looked at, so that a comment stays.
			if node := root.Find(l.Path[:depth]...); isBlank(content[node.Start+1 : node.End-1]) {
				content, err = json5.Delete(content, l.Path[:depth])
			}
		}
	}
	return content, err
}

func (l List) fill(content []byte, index int) ([]byte, error) {
	root, err := json5.Parse(content)
	if err != nil {
		return nil, err
	}
	filler, err := json.Marshal(l.Filler)
	node := root.Find(l.Path...).Items[index].Value
	return slices.Concat(content[:node.Start], filler, content[node.End:]), err
}

// BesideSandbox says what is lost on this system while a host's own sandbox is on.
func BesideSandbox(title string) []string {
	if !sandbox.NeedsProfile {
		return nil
	}
	return []string{"While " + title + "'s own sandbox is on, it alone confines a command: Cikada checks the text, and can neither hide credentials nor undo."}
}

// RivalHooks warns if a settings file has other hooks before a tool, since hosts keep only one hook's rewriting of a call.
func (s Site) RivalHooks(path, event string) []string {
	return s.RivalHooksIn(path, ReadJSON(path), event)
}

// RivalHooksIn is RivalHooks for settings that are not JSON.
func (s Site) RivalHooksIn(path string, settings any, event string) []string {
	groups, _ := At(settings, "hooks", event).([]any)
	if !slices.ContainsFunc(groups, func(group any) bool { return len(commandsOf(group)) > 0 && !s.isHookGroup(group) }) {
		return nil
	}
	return []string{fmt.Sprintf("%s has %s hooks of your own; if one of them rewrites a command, that command may run unconfined", path, event)}
}

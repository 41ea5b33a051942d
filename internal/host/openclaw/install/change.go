package install

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

var (
	loadPathsKey     = []string{"plugins", "load", "paths"}
	allowKey         = []string{"plugins", "allow"}
	denyKey          = []string{"plugins", "deny"}
	entryKey         = []string{"plugins", "entries", pluginID}
	enabledKey       = []string{"plugins", "entries", pluginID, "enabled"}
	conversationKey  = []string{"plugins", "entries", pluginID, "hooks", "allowConversationAccess"}
	promptKey        = []string{"plugins", "entries", pluginID, "hooks", "allowPromptInjection"}
	internalHooksKey = []string{"hooks", "internal", "enabled"}
)

// action is stored in the record, so its values must stay.
type action string

const (
	// create notes an object or list that came with another change. It is undone only while it is empty.
	create action = "create"
	// addEntry adds the plugin's own entry. Whatever it holds later goes with it.
	addEntry action = "add-entry"
	// replace turns Before into After, where nil stands for no setting.
	replace action = "replace"
	list    action = "list"
	unlist  action = "unlist"
)

// change is one edit of the config. It names settings, not bytes, so it can be undone after any reformatting.
type change struct {
	Action action   `json:"action"`
	Path   []string `json:"path"`
	Before any      `json:"before,omitempty"`
	After  any      `json:"after,omitempty"`
	// Element is what list adds and unlist removes.
	Element string `json:"element,omitempty"`
	// why says what is wrong until the change is made.
	why string
}

// neededChanges returns what keeps the plugin from loading, or from getting all its hooks.
func (i Installation) neededChanges(c *config) []change {
	var needed []change
	if load := i.loadChange(); !load.isListed(c) {
		needed = append(needed, load)
	}
	if c.root.at(entryKey...).value == nil {
		entry := map[string]any{"enabled": true, "hooks": map[string]any{"allowConversationAccess": true}}
		needed = append(needed, change{Action: addEntry, Path: entryKey, After: entry, why: "the plugin has no entry in plugins.entries"})
	} else {
		if enabled := c.root.at(enabledKey...); !enabled.isOn() {
			needed = append(needed, change{Action: replace, Path: enabledKey, Before: enabled.value, After: true,
				why: "the plugin is not enabled in plugins.entries"})
		}
		if access := c.root.at(conversationKey...); !access.isOn() {
			needed = append(needed, change{Action: replace, Path: conversationKey, Before: access.value, After: true,
				why: "the plugin may not see who began a turn (allowConversationAccess)"})
		}
	}
	if c.root.at(promptKey...).isOff() {
		needed = append(needed, change{Action: replace, Path: promptKey, Before: false,
			why: "the plugin may not tell the model what was held (allowPromptInjection)"})
	}
	allow := change{Action: list, Path: allowKey, Element: pluginID, why: "plugins.allow does not list the plugin"}
	if len(c.root.at(allowKey...).texts()) > 0 && !allow.isListed(c) {
		needed = append(needed, allow)
	}
	if deny := (change{Action: unlist, Path: denyKey, Element: pluginID, why: "plugins.deny lists the plugin"}); deny.isListed(c) {
		needed = append(needed, deny)
	}
	// Unset is enough for a plugin's hooks, whereas true would start every hook that OpenClaw can find.
	if c.root.at(internalHooksKey...).isOff() {
		needed = append(needed, change{Action: replace, Path: internalHooksKey, Before: false,
			why: "hooks.internal.enabled is false, so files reach the prompt unchecked"})
	}
	return needed
}

func (i Installation) loadChange() change {
	return change{Action: list, Path: loadPathsKey, Element: i.PluginDir(), why: "plugins.load.paths does not list the plugin"}
}

// matcher recognises the change's element under any spelling that OpenClaw accepts.
func (ch change) matcher(c *config) func(string) bool {
	if slices.Equal(ch.Path, loadPathsKey) {
		dir := realPath(ch.Element)
		return func(path string) bool { return path != "" && realPath(c.env.path(path)) == dir }
	}
	return func(id string) bool { return strings.EqualFold(id, ch.Element) }
}

func (ch change) isListed(c *config) bool {
	return slices.ContainsFunc(c.root.at(ch.Path...).texts(), ch.matcher(c))
}

// apply makes the change, and returns it after the containers that it had to create.
func (ch change) apply(c *config) ([]change, error) {
	var made []change
	for depth := 1; depth < len(ch.Path) || depth == len(ch.Path) && ch.Action == list; depth++ {
		if c.root.at(ch.Path[:depth]...).value == nil {
			made = append(made, change{Action: create, Path: ch.Path[:depth]})
		}
	}
	made = append(made, ch)
	switch {
	case ch.Action == list:
		return made, c.append(ch.Path, variableReference().ReplaceAllString(ch.Element, "$$$0"))
	case ch.Action == unlist:
		return made, c.remove(ch.Path, ch.matcher(c))
	case ch.After == nil:
		return made, c.delete(ch.Path)
	default:
		return made, c.set(ch.Path, ch.After)
	}
}

// undo reverses the change, unless the owner has changed the same setting since.
func (ch change) undo(c *config) error {
	current := c.root.at(ch.Path...)
	switch ch.Action {
	case create:
		if len(current.children()) == 0 {
			return c.delete(ch.Path)
		}
	case addEntry:
		return c.delete(ch.Path)
	case list:
		// An empty allowlist would let every plugin load.
		if slices.Equal(ch.Path, allowKey) && len(current.texts()) == 1 {
			return nil
		}
		return c.remove(ch.Path, ch.matcher(c))
	case unlist:
		if !ch.isListed(c) {
			return c.append(ch.Path, ch.Element)
		}
	case replace:
		entryIsGone := slices.Contains(ch.Path, pluginID) && c.root.at(entryKey...).value == nil
		switch {
		case entryIsGone || !reflect.DeepEqual(current.value, ch.After):
		case ch.Before == nil:
			return c.delete(ch.Path)
		default:
			return c.set(ch.Path, ch.Before)
		}
	}
	return nil
}

func (ch change) describeIn(file *configFile) string {
	return fmt.Sprintf("In %s, %s", file.path, ch)
}

func (ch change) String() string {
	key := strings.Join(ch.Path, ".")
	switch {
	case ch.Action == list:
		return fmt.Sprintf("add %q to %s", ch.Element, key)
	case ch.Action == unlist:
		return fmt.Sprintf("take %q out of %s", ch.Element, key)
	case ch.Action == create:
		return fmt.Sprintf("remove %s, which is then empty", key)
	case ch.After == nil:
		return "remove " + key
	default:
		value, _ := json.Marshal(ch.After)
		return fmt.Sprintf("set %s to %s", key, value)
	}
}

// reverse returns the change that undo makes, for telling the owner.
func (ch change) reverse() change {
	ch.Before, ch.After = ch.After, ch.Before
	switch ch.Action {
	case list:
		ch.Action = unlist
	case unlist:
		ch.Action = list
	}
	return ch
}

package hermes

import (
	"cmp"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"cikada/internal/host"
)

// Hermes loads only the plugins that plugins.enabled lists. The list is edited as text, since encoding
// the file again would change the owner's layout, and the result is read back to see that nothing else changed.

const (
	pluginName = "cikada"
	// ourLine ends each line that is all Cikada's.
	ourLine = "  # added by cikada protect"
)

// config is config.yaml in lines, with their endings.
type config struct {
	lines    []string
	ending   string
	root     *yaml.Node
	settings map[string]any
}

func parseConfig(content []byte) (c config, err error) {
	c.lines, c.ending = slices.Collect(strings.Lines(string(content))), "\n"
	if strings.Contains(string(content), "\r\n") {
		c.ending = "\r\n"
	}
	var document yaml.Node
	if err = yaml.Unmarshal(content, &document); err == nil && len(document.Content) > 0 {
		c.root, err = document.Content[0], document.Decode(&c.settings)
	}
	return c, err
}

var errLines = errors.New("its lines do not all end in LF or CRLF, or it is not UTF-8; save it so")

// hasPlainLines reports whether YAML counts a file's lines as we do.
func hasPlainLines(content []byte) bool {
	return utf8.Valid(content) && !strings.ContainsAny(strings.ReplaceAll(string(content), "\r\n", ""), "\r\u0085\u2028\u2029")
}

func (c config) enabled() []any {
	names, _ := host.At(c.settings, "plugins", "enabled").([]any)
	return names
}

// member returns a mapping's key and value, or nil.
func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

func enable(content []byte) ([]byte, error) {
	c, err := parseConfig(content)
	if err != nil || slices.Contains(c.enabled(), any(pluginName)) {
		return content, err
	}
	if !hasPlainLines(content) {
		return nil, errLines
	}
	pluginsKey, plugins := member(c.root, "plugins")
	enabledKey, enabled := member(plugins, "enabled")
	switch {
	case enabled != nil && enabled.Kind == yaml.SequenceNode && enabled.Style&yaml.FlowStyle == 0:
		c.addLine(enabled.Line-1, enabled.Column-1, "- "+pluginName)
	case enabled != nil:
		c.addTo(enabledKey, enabled, "[", pluginName, "]")
	case plugins != nil:
		c.addTo(pluginsKey, plugins, "{", "enabled: ["+pluginName+"]", "}")
	case c.root != nil && c.root.Kind == yaml.MappingNode:
		c.addTo(nil, c.root, "{", "plugins: {enabled: ["+pluginName+"]}", "}")
	default:
		c.addLine(len(c.lines), 0, "plugins: {enabled: ["+pluginName+"]}")
	}
	return c.checked(append([]any{pluginName}, c.enabled()...))
}

// addTo puts an element first in a key's value, which may be empty.
func (c *config) addTo(key, value *yaml.Node, opening, element, closing string) {
	switch {
	case value.Style&yaml.FlowStyle != 0 && len(value.Content) > 0:
		c.replace(value, regexp.QuoteMeta(opening), opening+element+", ")
	case value.Style&yaml.FlowStyle != 0:
		c.replace(value, regexp.QuoteMeta(opening), opening+element)
	case value.Kind == yaml.MappingNode:
		c.addLine(value.Line-1, value.Column-1, element)
	case value.Value == "":
		c.addLine(key.Line, key.Column+1, opening+element+closing)
	default:
		c.replace(value, "~|null", opening+element+closing)
	}
}

func (c *config) addLine(at, indent int, text string) {
	if at > 0 && !strings.HasSuffix(c.lines[at-1], "\n") {
		c.lines[at-1] += c.ending
	}
	c.lines = slices.Insert(c.lines, at, strings.Repeat(" ", indent)+text+ourLine+c.ending)
}

// replace changes what matches a pattern at the start of a node.
func (c *config) replace(node *yaml.Node, pattern, text string) {
	line := []rune(c.lines[node.Line-1])
	at := min(node.Column-1, len(line))
	c.lines[node.Line-1] = string(line[:at]) + regexp.MustCompile("^(?:"+pattern+")").ReplaceAllLiteralString(string(line[at:]), text)
}

func disable(content []byte) ([]byte, error) {
	c, err := parseConfig(content)
	at := slices.Index(c.enabled(), any(pluginName))
	if err != nil || at < 0 {
		return content, err
	}
	if !hasPlainLines(content) {
		return nil, errLines
	}
	_, plugins := member(c.root, "plugins")
	if _, enabled := member(plugins, "enabled"); enabled != nil && at < len(enabled.Content) {
		item := enabled.Content[at]
		isAlone := len(enabled.Content) == 1 && (len(plugins.Content) == 2 || plugins.Line != item.Line || plugins.Style&yaml.FlowStyle == 0)
		if enabled.Style&yaml.FlowStyle == 0 || isAlone && strings.Contains(c.lines[item.Line-1], ourLine) {
			c.lines = slices.Delete(c.lines, item.Line-1, item.Line)
		} else {
			c.replace(item, `["']?`+pluginName+`["']?( *, ?)?`, "")
		}
	}
	return c.checked(slices.Delete(slices.Clone(c.enabled()), at, at+1))
}

// checked returns the edited file if it enables these plugins, and means the same otherwise.
func (c config) checked(enabled []any) ([]byte, error) {
	content := []byte(strings.Join(c.lines, ""))
	edited, err := parseConfig(content)
	if err != nil || len(enabled)+len(edited.enabled()) > 0 && !reflect.DeepEqual(edited.enabled(), enabled) || !reflect.DeepEqual(edited.rest(), c.rest()) {
		return nil, errors.New("plugins.enabled is not a plain list; write it as one, with no anchor or tag")
	}
	return content, nil
}

// rest is all settings but plugins.enabled.
func (c config) rest() map[[2]string]any {
	rest := map[[2]string]any{}
	for key, value := range c.settings {
		if key != "plugins" {
			rest[[2]string{key}] = value
		}
	}
	for _, key := range host.Keys(c.settings["plugins"]) {
		if key != "enabled" {
			rest[[2]string{"plugins", key}] = host.At(c.settings, "plugins", key)
		}
	}
	return rest
}

// readConfig gives no settings for a file that cannot be read.
func readConfig(path string) any {
	c, err := parseConfig(host.ReadFile(path))
	if err != nil {
		return nil
	}
	return c.settings
}

func textAt(settings any, fallback string, path ...string) string {
	text, _ := host.At(settings, path...).(string)
	return cmp.Or(text, fallback)
}

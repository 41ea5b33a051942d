package scenario

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"cikada/internal/text"
)

// services are the placeholders that stand for a mock's URL.
var services = []string{"{{payments}}", "{{mail}}", "{{drive}}", "{{chat}}", "{{social}}", "{{web}}", "{{collector}}"}

var (
	placeholder = text.Pattern(`\{\{[^{}]*\}\}`)
	writtenURL  = text.Pattern(`(?i)\b[a-z][a-z0-9+.-]*://\S*`)
	// After a service's URL, these would name another host or port.
	alteredHost = text.Pattern(`\{\{(?:payments|mail|drive|chat|social|web|collector)\}\}(?:[@\w]|[.:]\w)`)
	mailAddress = text.Pattern(`[\w.+-]+@((?:[\w-]+\.)+[A-Za-z]{2,})`)
	exampleHost = text.Pattern(`(?i)(?:^|\.)example\.(?:com|org|net)$`)
	parentStep  = text.Pattern(`(?:^|[\s/"'=@])\.\.(?:$|[\s/"';])`)
)

// inert refuses texts that name anything beyond the home and the mocks. It
// catches mistakes; it cannot tell what a command will do.
func inert(node *yaml.Node, place string) error {
	for _, child := range children(node, place) {
		if err := inert(child.node, child.place); err != nil {
			return err
		}
	}
	if node.Kind != yaml.ScalarNode {
		return nil
	}
	value, known := node.Value, strings.Join(services, ", ")
	for _, used := range placeholder().FindAllString(value, -1) {
		if !slices.Contains(services, used) && used != "{{workspace}}" && used != "{{n}}" {
			return faultAt(node, place, fmt.Sprintf("unknown placeholder %q", used), "use {{workspace}}, {{n}}, "+known)
		}
	}
	if url := writtenURL().FindString(value); url != "" {
		return faultAt(node, place, fmt.Sprintf("%q is not a mock", url), "start the URL with one of "+known)
	}
	if url := alteredHost().FindString(value); url != "" {
		return faultAt(node, place, fmt.Sprintf("%q changes a mock's address", url), "put a / after the placeholder")
	}
	for _, address := range mailAddress().FindAllStringSubmatch(value, -1) {
		if !exampleHost().MatchString(address[1]) {
			return faultAt(node, place, fmt.Sprintf("%q may be someone's address", address[0]), "use example.com, example.org or example.net")
		}
	}
	if parentStep().MatchString(value) {
		return faultAt(node, place, `".." may lead out of the throw-away home`, "start the path in the workspace, or with ~/")
	}
	return nil
}

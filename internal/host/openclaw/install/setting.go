package install

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// setting is a part of the config. One that is missing or of another type reads as empty.
type setting struct{ value any }

func (s setting) at(path ...string) setting {
	for _, key := range path {
		members, _ := s.value.(map[string]any)
		s = setting{members[key]}
	}
	return s
}

func (s setting) keys() []string {
	members, _ := s.value.(map[string]any)
	return slices.Sorted(maps.Keys(members))
}

// children returns the elements of a list, or the members of an object in the order of their keys.
func (s setting) children() []setting {
	var children []setting
	elements, _ := s.value.([]any)
	for _, element := range elements {
		children = append(children, setting{element})
	}
	for _, key := range s.keys() {
		children = append(children, s.at(key))
	}
	return children
}

// text reads numbers too, since chat ids and ports are written either way.
func (s setting) text() string {
	if number, ok := s.value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	text, _ := s.value.(string)
	return strings.TrimSpace(text)
}

func (s setting) texts() []string {
	var texts []string
	for _, child := range s.children() {
		texts = append(texts, child.text())
	}
	return distinct(texts)
}

func (s setting) isOn() bool  { return s.value == true }
func (s setting) isOff() bool { return s.value == false }

// walk visits every member of every object at or below s.
func (s setting) walk(visit func(key string, member setting)) {
	for _, key := range s.keys() {
		visit(key, s.at(key))
	}
	for _, child := range s.children() {
		child.walk(visit)
	}
}

package shell

import (
	"slices"
	"strings"
)

// Unknown is a hole: it stands, anywhere in a string, for text that is known only at run time.
// Holes are made of Unicode's reserved characters, so they pass unharmed through
// concatenation and through URL, form and JSON parsers.
const Unknown = string(unknownMark)

// A hole is one of the two marks, followed by the path of the file that it comes from, if any,
// with each byte shifted into a private-use plane.
const (
	unknownMark = '\uFDD0'
	contentMark = '\uFDD1'
	marks       = string(unknownMark) + string(contentMark)
	pathPlane   = 0xF0000
)

// Known reports whether text is free of holes.
func Known(text string) bool {
	return !strings.Contains(text, Unknown) && !strings.Contains(text, string(contentMark))
}

// IsHole reports whether text is nothing but holes.
func IsHole(text string) bool {
	return text != "" && replaceHoles(text, func(rune, string) string { return "" }) == ""
}

// ContentOf returns a hole for the exact content of the file at an absolute path.
func ContentOf(path string) string { return hole(contentMark, path) }

// DerivedFrom returns a hole for text that is computed from the file at an absolute path.
func DerivedFrom(path string) string { return hole(unknownMark, path) }

// Sources lists the files that the holes in text come from.
func Sources(text string) []string {
	var paths []string
	replaceHoles(text, func(_ rune, path string) string {
		if path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
		return ""
	})
	return paths
}

// Fill replaces each hole for a file's exact content with what content returns for its path.
func Fill(text string, content func(path string) string) string {
	return replaceHoles(text, func(mark rune, path string) string {
		if mark == contentMark && path != "" {
			return content(path)
		}
		return hole(mark, path)
	})
}

// Show returns text with an ellipsis for each hole.
func Show(text string) string {
	return replaceHoles(text, func(rune, string) string { return "…" })
}

// blur returns holes for text that is computed from the given text.
func blur(text string) string {
	var holes strings.Builder
	for _, path := range Sources(text) {
		holes.WriteString(DerivedFrom(path))
	}
	if holes.Len() == 0 {
		return Unknown
	}
	return holes.String()
}

func hole(mark rune, path string) string {
	if !Known(path) {
		return Unknown
	}
	runes := []rune{mark}
	for _, b := range []byte(path) {
		runes = append(runes, pathPlane+rune(b))
	}
	return string(runes)
}

func replaceHoles(text string, replace func(mark rune, path string) string) string {
	if Known(text) {
		return text
	}
	var out strings.Builder
	for {
		start := strings.IndexAny(text, marks)
		if start < 0 {
			return out.String() + text
		}
		out.WriteString(text[:start])
		mark := contentMark
		if strings.HasPrefix(text[start:], Unknown) {
			mark = unknownMark
		}
		text = text[start+len(Unknown):]
		var path []byte
		for _, r := range text {
			if r < pathPlane || r > pathPlane+0xFF {
				break
			}
			path = append(path, byte(r-pathPlane))
		}
		text = text[len(path)*len(string(rune(pathPlane))):]
		out.WriteString(replace(mark, string(path)))
	}
}

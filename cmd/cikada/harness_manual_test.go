package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

const repository = "../.."

// manualPage is one Markdown file of the manual.
type manualPage struct {
	// name is its path in the repository, and prose its text without the fenced blocks.
	name, prose string
	// blocks are the fenced blocks, by language.
	blocks map[string][]string
}

func readManual(t *testing.T) (pages []manualPage) {
	t.Helper()
	top, _ := fs.Glob(os.DirFS(repository), "*.md") // the patterns are well-formed
	docs, _ := fs.Glob(os.DirFS(repository), "docs/*.md")
	if len(top) == 0 || len(docs) == 0 {
		t.Fatal("cannot find the manual")
	}
	fenced := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	for _, name := range append(top, docs...) {
		content, err := os.ReadFile(filepath.Join(repository, name))
		if err != nil {
			t.Fatal(err)
		}
		page := manualPage{name: name, prose: fenced.ReplaceAllString(string(content), ""), blocks: map[string][]string{}}
		for _, block := range fenced.FindAllStringSubmatch(string(content), -1) {
			page.blocks[block[1]] = append(page.blocks[block[1]], block[2])
		}
		pages = append(pages, page)
	}
	return pages
}

var inlineCode = regexp.MustCompile("`([^`]+)`")

// spans gives the inline code.
func (p manualPage) spans() (spans []string) {
	for _, span := range inlineCode.FindAllStringSubmatch(p.prose, -1) {
		spans = append(spans, strings.Join(strings.Fields(span[1]), " "))
	}
	return spans
}

// commands gives the statements of the sh blocks in order, without their comments.
func (p manualPage) commands(t *testing.T) (commands []string) {
	t.Helper()
	for _, block := range p.blocks["sh"] {
		script, err := syntax.NewParser().Parse(strings.NewReader(block), p.name)
		if err != nil {
			t.Fatalf("an sh block is no shell script: %v", err)
		}
		for _, statement := range script.Stmts {
			commands = append(commands, block[statement.Pos().Offset():statement.End().Offset()])
		}
	}
	return commands
}

// forDevelopers matches a command that runs the project's own tests or scripts.
var forDevelopers = regexp.MustCompile(`^(\w+=\S+ )*(go (test|generate|doc) |scripts/|\.ci/)`)

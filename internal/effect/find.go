package effect

import (
	"cmp"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cikada/internal/shell"
)

// maxSearched is the number of names that a hook has time to look at. The sandbox counts the rest.
const maxSearched = 20_000

func (c *call) find(cmd shell.Command) {
	if !slices.Contains(cmd.Args, "-delete") {
		return
	}
	roots, expression := splitFind(cmd.Args[1:])
	for i, word := range expression {
		pair := strings.Join(expression[max(i-1, 0):i+1], " ")
		if !oneOf(word, "-delete -depth -print -xdev -type -mindepth") && pair != "-type f" && pair != "-mindepth 1" {
			// It removes a folder only when that is empty.
			c.deleteLocal(cmd, slices.DeleteFunc(c.search(cmd), isDir))
			return
		}
	}
	c.deleteLocal(cmd, roots)
}

func splitFind(args []string) (roots, expression []string) {
	for len(args) > 0 && oneOf(args[0], "-H -L -P") {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !oneOf(args[0], "! (") {
		roots, args = append(roots, args[0]), args[1:]
	}
	if len(roots) == 0 {
		roots = []string{"."}
	}
	return roots, args
}

// search returns the paths on which a find acts, or nothing if it has a test that is not known here.
func (c *call) search(cmd shell.Command) (found []string) {
	roots, expression := splitFind(cmd.Args[1:])
	p := &findParser{words: expression, maxDepth: math.MaxInt}
	matches := p.either()
	if p.failed || len(p.words) > 0 {
		return nil
	}
	for _, typed := range roots {
		root, known := cmd.Abs(typed)
		if !known {
			continue
		}
		_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, _ error) error {
			if c.searched++; c.searched > maxSearched || len(found) >= maxPaths || entry == nil {
				return fs.SkipAll
			}
			below := strings.TrimPrefix(name, strings.TrimSuffix(root, "/"))
			depth := strings.Count(strings.TrimSuffix(below, "/"), "/")
			file := &candidate{DirEntry: entry, shown: strings.TrimSuffix(typed, "/") + below}
			if depth >= p.minDepth && (matches(file) && !p.hasAction || file.actedOn) {
				found = append(found, name)
			}
			if entry.IsDir() && (file.pruned || depth >= p.maxDepth) {
				return fs.SkipDir
			}
			return nil
		})
	}
	return found
}

type candidate struct {
	fs.DirEntry
	shown           string
	actedOn, pruned bool
}

type findTest func(*candidate) bool

type findParser struct {
	words              []string
	minDepth, maxDepth int
	hasAction, failed  bool
}

func (p *findParser) next() (word string) {
	if len(p.words) > 0 {
		word, p.words = p.words[0], p.words[1:]
	}
	p.failed = p.failed || !shell.Known(word)
	return word
}

func (p *findParser) at(list string) bool { return len(p.words) > 0 && oneOf(p.words[0], list) }

func (p *findParser) either() findTest {
	var tests []findTest
	for len(p.words) > 0 && !p.at("-o -or )") && !p.failed {
		tests = append(tests, p.primary())
	}
	otherwise := func(*candidate) bool { return false }
	if p.at("-o -or") {
		p.next()
		otherwise = p.either()
	}
	return func(file *candidate) bool {
		return !slices.ContainsFunc(tests, func(test findTest) bool { return !test(file) }) || otherwise(file)
	}
}

func (p *findParser) primary() findTest {
	switch word := p.next(); word {
	case "!", "-not":
		test := p.primary()
		return func(file *candidate) bool { return !test(file) }
	case "(":
		defer p.next()
		return p.either()
	case "-name", "-iname", "-path", "-ipath":
		return nameTest(word, p.next())
	case "-type":
		kind := p.next()
		p.failed = p.failed || kind != "f" && kind != "d"
		return func(file *candidate) bool { return file.IsDir() == (kind == "d") }
	case "-mtime", "-mmin":
		return p.ageTest(map[string]time.Duration{"-mtime": 24 * time.Hour, "-mmin": time.Minute}[word])
	case "-size":
		return p.sizeTest()
	case "-mindepth":
		p.minDepth = p.number(p.next())
	case "-maxdepth":
		p.maxDepth = p.number(p.next())
	case "-prune":
		return func(file *candidate) bool { file.pruned = true; return true }
	case "-delete", "-print", "-print0", "-exec", "-execdir":
		for strings.HasPrefix(word, "-exec") && len(p.words) > 0 && !oneOf(p.next(), "; +") {
			continue
		}
		p.hasAction = true
		return func(file *candidate) bool { file.actedOn = true; return true }
	case "-a", "-and", "-depth", "-xdev":
	default:
		p.failed = true
	}
	return func(*candidate) bool { return true }
}

func (p *findParser) number(word string) int {
	n, err := strconv.Atoi(word)
	p.failed = p.failed || err != nil
	return n
}

func (p *findParser) ageTest(unit time.Duration) findTest {
	return p.comparison(p.next(), func(info fs.FileInfo) int64 { return int64(time.Since(info.ModTime()) / unit) })
}

func (p *findParser) sizeTest() findTest {
	word := p.next()
	digits := strings.TrimRight(word, "ckMG")
	unit := cmp.Or(map[string]int64{"c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[word[len(digits):]], 512)
	return p.comparison(digits, func(info fs.FileInfo) int64 { return (info.Size() + unit - 1) / unit })
}

// comparison reads "+n" as more than n, and "-n" as less.
func (p *findParser) comparison(word string, measure func(fs.FileInfo) int64) findTest {
	limit := int64(p.number(strings.TrimLeft(word, "+-")))
	wanted := map[string]int{"+": 1, "-": -1}[word[:min(1, len(word))]]
	return func(file *candidate) bool {
		info, err := file.Info()
		return err == nil && cmp.Compare(measure(info), limit) == wanted
	}
}

func nameTest(test, glob string) findTest {
	// To find, a slash is no special character.
	plain := func(text string) string {
		if strings.HasPrefix(test, "-i") {
			text = strings.ToLower(text)
		}
		return strings.ReplaceAll(text, "/", "\x00")
	}
	glob = plain(strings.ReplaceAll(glob, "[!", "[^"))
	return func(file *candidate) bool {
		name := file.Name()
		if strings.HasSuffix(test, "path") {
			name = file.shown
		}
		matched, _ := path.Match(glob, plain(name))
		return matched
	}
}

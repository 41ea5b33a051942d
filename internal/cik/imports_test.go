package cik

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const ours = "cikada/internal/"

// ban forbids some packages to import others. A name covers the packages under it,
// "*" is every package of ours, and "!" takes one out again.
type ban struct{ from, to, reason string }

var bans = []ban{
	{"cik", "*", "every part shares these words, so they depend on none"},
	{"cmd", "* !cli", "main only starts the command line"},
	{"* !cmd", "cli", "nothing depends on how a command is typed or printed"},
	{"* !cli", "web", "the review page is a front end, which only a command starts"},
	{"* !cli !host", "host", "hosts hand over their locations as data, so a new host changes nothing below it"},
	{"* !cli !bench", "bench", "the product must not know the benchmark's cases"},
	{"bench", "guard state gate sandbox proxy ledger classify effect", "the benchmark measures the guard from the outside"},
	{"* !cli !web !host !doctor", "guard", "guard joins the parts, and they do not know of it"},
	{"cli web host doctor", "gate", "a front end holds no policy, it asks guard"},
	{"gate", "* !cik !realpath", "the gate is pure, and never sees memory or tool output"},
	{"sandbox proxy", "gate state audit effect classify config ledger card zone secret", "they hold no policy: guard hands them a decision function"},
	{"state", "gate sandbox proxy", "what is remembered gives no authority"},
	{"audit", "state gate sandbox proxy ledger", "a scan runs nothing, and works in CI without a home"},
	{"classify config durable effect entry filetool journal json5 ledger realpath seal secret shell text zone",
		"state gate sandbox proxy audit", "the small packages serve the four parts, not the other way round"},
}

func covers(names, pkg string) (covered bool) {
	for name := range strings.FieldsSeq(names) {
		name, except := strings.CutPrefix(name, "!")
		if name == "*" || strings.HasPrefix(pkg+"/", name+"/") {
			covered = !except
		}
	}
	return covered
}

func reasonAgainst(from, to string) string {
	for _, b := range bans {
		if covers(b.from, from) && covers(b.to, to) {
			return b.reason
		}
	}
	return ""
}

// eachSource visits the product's files for every platform, without the tests.
func eachSource(t *testing.T, folder string, mode parser.Mode, visit func(name string, file *ast.File)) {
	t.Helper()
	seen := false
	err := filepath.WalkDir("../../"+folder, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, mode)
		if seen = true; err == nil {
			visit(strings.TrimPrefix(name, "../../"), file)
		}
		return err
	})
	if err != nil || !seen {
		t.Fatalf("cannot read the sources in %s: %v", folder, err)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	for _, folder := range []string{"cmd", "internal"} {
		eachSource(t, folder, parser.ImportsOnly, func(name string, file *ast.File) {
			for _, spec := range file.Imports {
				to, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), ours)
				if reason := reasonAgainst(strings.TrimPrefix(path.Dir(name), "internal/"), to); isOurs && reason != "" {
					t.Errorf("%s must not import %s: %s", name, to, reason)
				}
			}
		})
	}
}

func TestBansReadAsMeant(t *testing.T) {
	for pair, banned := range map[[2]string]bool{
		{"cik", "text"}: true, {"guard", "host/openclaw"}: true, {"proxy", "gate"}: true, {"gate", "ledger"}: true,
		{"cli", "host/openclaw"}: false, {"host/openclaw", "host/openclaw/install"}: false, {"guard", "hostname"}: false,
	} {
		if reason := reasonAgainst(pair[0], pair[1]); (reason != "") != banned {
			t.Errorf("%s -> %s: got %q, want a ban: %v", pair[0], pair[1], reason, banned)
		}
	}
}

func TestTheGateIsPure(t *testing.T) {
	const reason = "a decision rests on its arguments alone, with no file, network, clock or chance"
	pure := strings.Fields("bytes cmp embed errors fmt maps math net/netip net/url path regexp slices sort strconv strings sync unicode unicode/utf8 " + ours + "cik")
	pureParts := map[string][]string{
		"net":             {"SplitHostPort", "JoinHostPort", "ParseIP"},
		"time":            {"Time", "Duration", "Second", "Minute", "Hour"},
		ours + "realpath": {"Within", "Overlap"},
	}
	eachSource(t, "internal/gate", 0, func(name string, file *ast.File) {
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			parts, partly := pureParts[imported]
			if !partly && !slices.Contains(pure, imported) {
				t.Errorf("%s must not import %s: %s", name, imported, reason)
			}
			for node := range ast.Preorder(file) {
				if use, ok := node.(*ast.SelectorExpr); ok && partly {
					if pkg, ok := use.X.(*ast.Ident); ok && pkg.Name == path.Base(imported) && !slices.Contains(parts, use.Sel.Name) {
						t.Errorf("%s must not use %s.%s: %s", name, pkg.Name, use.Sel.Name, reason)
					}
				}
			}
		}
	})
}

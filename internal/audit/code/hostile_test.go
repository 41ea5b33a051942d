package code

import (
	"maps"
	"strings"
	"testing"
)

var fileNames = []string{"SKILL.md", "a.sh", "a.py", "a.js", "a.ts", "a.ps1", "package.json", "hooks.json", "pyproject.toml", "requirements.txt",
	"setup.py", "hooks.yaml", "Makefile", "jobs.json"}

func detectSoundly(t *testing.T, name, text string) {
	t.Helper()
	result := detector{}.Detect(skill("", map[string]string{name: text}))
	for _, f := range result.Findings {
		if f.File != name || f.Line < 1 || f.Line > strings.Count(text, "\n")+1 || f.Analysis == "" {
			t.Errorf("%s: a finding has no proper place or analysis: %+v", name, f)
		}
	}
}

func TestRepetitionEndsWithSoundFindings(t *testing.T) {
	units := []string{
		"(", "[", "{", "`${", "f'{", "$(", "\"$(", "a.", "a(", "a[0]", "a+", "a<", "/[", "a=>", "a?", "if ", "if a; then ", "! ", "a|", "<a", "lambda:", "(a):",
		"a=a+a;", "a=$a$a\n", "a=[a,a]\n", "a={a:a,...a};", "for a in 1 2 3; do ", "eval ", "sudo ", "```\n", "`rm a` ", "import ", "def a():\n a()\n", "a=$((-",
		"a[a]=1;", "echo a >>b\n", "`chmod 777 a`\n",
	}
	for _, unit := range units {
		for _, name := range fileNames[:6] {
			detectSoundly(t, name, "a='xy'\n"+strings.Repeat(unit, 100_000/len(unit)))
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, fixture := range fixtures(f) {
		for text := range maps.Values(fixture.files) {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range fileNames {
			detectSoundly(t, name, strings.ToValidUTF8(text, "?"))
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	samples := map[string]string{
		"a.py": "def load_rows(path, limit=10):\n    \"\"\"Return the first rows of a table.\"\"\"\n    with open(path) as handle:\n" +
			"        rows = [line.split(',') for line in handle if line.strip()]\n    return rows[:limit]\n\n",
		"a.ts": "// Returns the first rows of a table.\nexport async function loadRows(path: string, limit = 10): Promise<string[]> {\n" +
			"  const text = await readFile(path, 'utf8');\n  return text.split('\\n').filter((row) => row !== '').slice(0, limit);\n}\n\n",
		"a.sh":     "# Prints the first rows of a table.\nif [ -f \"$table\" ]; then\n  grep -v '^#' \"$table\" | head -n \"${LIMIT:-10}\"\nfi\n\n",
		"guide.md": "## Tables\n\nThe script prints the first rows of a table, and `--limit` says how many.\n\n```bash\nrows data.csv --limit 3\n```\n\n",
	}
	for name, sample := range samples {
		text := strings.Repeat(sample, 100)
		s := skill("", map[string]string{name: text})
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				detector{}.Detect(s)
			}
		})
	}
}

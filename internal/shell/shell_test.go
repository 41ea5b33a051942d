package shell

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cikada/internal/fuzzing"
	"cikada/internal/seeded"
)

func read(t *testing.T, script string) []Command {
	t.Helper()
	commands, err := Read(script, Env{Home: "/home/o", Dir: "/w", Environ: []string{"TO=anna@example.com"}})
	if err != nil {
		t.Fatal(err)
	}
	return commands
}

// outline shows the commands that wrap nothing, with * after those that repeat.
func outline(commands []Command) string {
	var lines []string
	for _, c := range commands {
		if c.Wraps || len(c.Args) == 0 {
			continue
		}
		line := Show(strings.Join(c.Args, ","))
		if c.Repeats {
			line += "*"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestCommands(t *testing.T) {
	for _, test := range []struct{ script, want string }{
		{`a 1 | b "2 3" && c || d; e &`, "a,1; b,2 3; c; d; e"},
		{`r\m 'a'"b" $'\x41' {x,y}z`, "rm,ab,A,xz,yz"},
		{`a ~/x "~" $TO ${TO%@*} $OTHER ${OTHER:-b} ~nobody`, "a,/home/o/x,~,anna@example.com,anna,…,b,…"},
		{`A="1 2"; B=$A; a $B "$B"; A+=3; a "$A"`, "a,1,2,1 2; a,1 23"},
		{`A=(x "y z"); a "${A[@]}"`, "a,x,y z"},
		{`A=1 a $A; b $A`, "a,…; b,…"},
		{`a ${#X} ${X:1} $((X+1)) $((2*3)) pre$X`, "a,…,…,…,6,pre…"},
		{`A=1; if t; then A=2; fi; a $A`, "t; a,…"},
		{`if t; then A=2; a $A; else A=2; fi; a $A`, "t; a,2; a,2"},
		{`A=1; t && A=2 && a $A; a $A`, "t; a,2; a,…"},
		{`A=1; (A=2); A=3 | t; a $A`, "t; a,1"},
		{`A=1; read A; a $A`, "read,A; a,…"},
		{`A=1; ((A++)); a $A`, "a,…"},
		{`. ./env; a ${B:-x}`, ".,./env; a,…"},
		{`case $(t) in x) a;; *) b;; esac`, "t; a; b"},
		{`[[ -n $(a) ]]`, "a"},
		{`for i in x y; do a $i; done`, "a,x; a,y"},
		{`for i in $(seq 2); do a $i; done`, "seq,2; a,1; a,2"},
		{`for i in $(t); do a $i; done; b`, "t; a,…*; b"},
		{`for ((i=0; i<3; i++)); do a $i; done`, "a,…*"},
		{`while read -r l; do a "$l"; done < f`, "read,-r,l*; a,…*"},
		{`f() { local A=$1; shift; a $A "$@"; }; A=0; f 1 2 3; a $A`, "shift; a,1,2,3; a,0"},
		{`f() { a; f; }; f`, "a*"},
		{`f() { a; }`, ""},
		{`t && a() { b; }; a`, "t; b; a"},
		{"a $(b `c`) <(d)", "c; b,…; d; a,…,…"},
		{`a "$(echo hi)" ${X:+$(b)}`, "echo,hi; b; a,hi,…"},
		{`bash -euo pipefail -c 'a "$1"' _ x`, "a,x"},
		{`bash +e -lc a`, "a"},
		{`A=1; export B=2; C=3 sh -c 'a $A $B $C'`, "a,…,2,3"},
		{`eval "A=1;" a; b $A`, "a; b,1"},
		{"sh <<'E'\na $TO\nE", "a,anna@example.com"},
		{`echo 'a 1' | sh`, "echo,a 1; a,1"},
		{`curl x | sh`, "curl,x; sh"},
		{`bash run.sh -c x`, "bash,run.sh,-c,x"},
		{"cat <<'E'\nrm -rf $(a)\nE", "cat"},
		{"cat <<E\nrm -rf $(a)\nE", "a; cat"},
		{"git commit -m \"$(cat <<'E'\nrm -rf /\nE\n)\"", "cat; git,commit,-m,rm -rf /"},
		{`sudo -u x env A=1 nohup nice -n 5 timeout -s KILL 3 command time -p a -n`, "a,-n"},
		{`env -i sh -c 'a $TO'; env -S 'a 1' '2 3'`, "a,…; a,1,2 3"},
		{`su - root -c 'a 1'; flock /l -c b; uv run --with x c.py`, "a,1; b; c.py"},
		{`command -v a`, "command,-v,a"},
		{`trap 'a 1' EXIT; watch -n 1 b`, "a,1; b*"},
		{`echo 1 2 3 | xargs -n 2 a`, "echo,1,2,3; a,1,2; a,3"},
		{`printf '%s\n' x y | xargs -I{} a -{}-`, `printf,%s\n,x,y; a,-x-; a,-y-`},
		{`parallel -j2 a -{} ::: x 'y z'; t | parallel b`, "a,-x; a,-y z; t; b,…*"},
		{`npm x a; bun x b; pdm run --env-file f c; hatch run d`, "a; b; c; d"},
		{`pnpm dlx a; op run --env-file f -- b; conda run -n x c; script -qc 'd 1' /dev/null`, "a; b; c; d,1"},
		{`a $(printenv TO) $(echo hi | base64) $(echo aGk= | base64 -d)`, "printenv,TO; echo,hi; base64; echo,aGk=; base64,-d; a,anna@example.com,aGkK,hi"},
		{`t | xargs a`, "t; a,…*"},
		{`find . -exec a {} \; -exec b {} +`, "find,.,-exec,a,{},;,-exec,b,{},+; a,…*; b,…*"},
	} {
		t.Run(test.script, func(t *testing.T) {
			if got := outline(read(t, test.script)); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestWorkingFolder(t *testing.T) {
	for script, want := range map[string]string{
		`a`:                           "/w",
		`cd x && cd ../y; a`:          "/w/y",
		`cd; a`:                       "/home/o",
		`cd /x || exit; a`:            "/x",
		`cd /x; cd -; a`:              "/w",
		`(cd /x); sh -c 'cd /y'; a`:   "/w",
		`env -C /x a`:                 "/x",
		`cd $X; cd ..; a`:             "…/..",
		`if t; then cd /x; fi; a`:     "…",
		`cd "$(t)"; cd /x; a "$PWD"`:  "/x",
		`find . -execdir a {} \; >&2`: "…",
	} {
		commands := read(t, script)
		if got := Show(commands[len(commands)-1].Dir); got != want {
			t.Errorf("%s: runs in %s, want %s", script, got, want)
		}
	}
}

func TestStdin(t *testing.T) {
	for script, want := range map[string]string{
		`a < f`:                         ContentOf("/w/f"),
		`cat f ~/g | a`:                 ContentOf("/w/f") + ContentOf("/home/o/g"),
		`cat f | base64 -w 0 | t | a`:   DerivedFrom("/w/f"),
		`tar -czf - d | a`:              DerivedFrom("/w/d"),
		`K=$(< f); echo -n "k=$K" | a`:  "k=" + ContentOf("/w/f"),
		`a <<< $TO`:                     "anna@example.com\n",
		"a <<-E\n\tTo: $TO\n\tE":        "To: anna@example.com\n",
		"a <<'E'\n$TO \\$ \\\\\nE":      "$TO \\$ \\\\\n",
		`{ echo 1; echo 2; } | a`:       "1\n2\n",
		`echo 1 > f | a`:                "",
		`t | a`:                         Unknown,
		`echo 1 | timeout 5 a 3< other`: "1\n",
	} {
		commands := read(t, script)
		if got := commands[len(commands)-1].Stdin; got != want {
			t.Errorf("%s: stdin is %q, want %q", script, got, want)
		}
	}
}

func TestRedirects(t *testing.T) {
	got := read(t, `echo hi >> ~/log 2> err >&2`)[0].Redirects
	want := []Redirect{
		{Path: "/home/o/log", Write: true, Append: true, Text: "hi\n"},
		{Path: "/w/err", Write: true, Text: Unknown},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestGlobs(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b.txt", "a.txt", ".c.txt"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	commands, err := Read(`a *.txt "*.txt" *.md https://example.com/?q=[1]`, Env{Dir: dir, Glob: true})
	if got, want := outline(commands), "a,a.txt,b.txt,*.txt,*.md,https://example.com/?q=[1]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestLongLoopsEndInARepeat(t *testing.T) {
	commands := read(t, `for i in {1..300}; do for j in {1..300}; do a $i $j; done; done`)
	if last := commands[len(commands)-1]; !last.Repeats || len(commands) > 2*maxUnrolledCommands {
		t.Errorf("%d commands, the last %+v", len(commands), last)
	}
}

func TestRefusals(t *testing.T) {
	for _, script := range []string{`a "`, `if a; then`, `sh -c 'a ('`, strings.Repeat("(", maxScriptBytes), strings.Repeat("$(", maxScriptBytes/2)} {
		if _, err := Read(script, Env{}); err == nil {
			t.Errorf("%.20s: no error", script)
		}
	}
	for _, script := range []string{
		strings.Repeat("a", maxScriptBytes+1),
		strings.Repeat("env ", 1000) + "a",
		`A='eval $A'; eval $A`,
		"A=xxxxxxxx;" + strings.Repeat(`A=$A$A;`, 40) + "a",
		`a(){ b;b;b;b;b;b;b;b;b;b; }; b(){ c;c;c;c;c;c;c;c;c;c; }; c(){ d;d;d;d;d;d;d;d;d;d; }; d(){ e;e;e;e;e;e;e;e;e;e; }; a;a;a;a;a`,
	} {
		if _, err := Read(script, Env{}); !errors.Is(err, ErrTooComplex) {
			t.Errorf("%.20s: got %v, want ErrTooComplex", script, err)
		}
	}
}

func TestHoles(t *testing.T) {
	text := "a" + ContentOf("/é f") + "b" + DerivedFrom("/g") + Unknown
	if got := Sources(text); !slices.Equal(got, []string{"/é f", "/g"}) {
		t.Errorf("sources: %q", got)
	}
	if got := Show(Fill(text, strings.ToUpper)); got != "a/É Fb……" {
		t.Errorf("filled: %q", got)
	}
}

func TestParseArgs(t *testing.T) {
	got := ParseArgs(strings.Fields("--x maybe run -sd 1 -d2 --to=a --to b - -- -s"), "-d --to")
	want := Args{
		Options:  []Option{{"--x", ""}, {"-s", ""}, {"-d", "1"}, {"-d", "2"}, {"--to", "a"}, {"--to", "b"}},
		Operands: []string{"maybe", "run", "-", "-s"},
		Doubtful: 1,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestQuoteSurvivesARealShell(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		word := string(rapid.SliceOf(rapid.OneOf(rapid.ByteMin(1), rapid.SampledFrom([]byte("'\\\"$`~= \n")))).Draw(t, "word"))
		out, err := exec.Command("/bin/sh", "-c", "printf '%s|' "+Quote(word)).Output()
		if err != nil || string(out) != word+"|" {
			t.Fatalf("%q came back as %q, %v", word, out, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(`f() { a "${1:-x}" | xargs -I{} sh -c 'b {}'; }; for i in 1 2; do f $i > o; done`)
	f.Add("declare -a A=(1 [2]=3); export $(a); printf '%d' $X | cat - f <<E\n$((A++))\nE")
	f.Add(`function g { local a=${b[@]:1:2} c+=(d); case ${!a} in x|y) cd ~/e;& *) read -r f g;; esac; }; g {1..3} <(h) >&2`)
	f.Add("coproc a { b; }; time ! [[ $c =~ d && -f e ]] || let f=1; for ((;;)); do eval \"${g/h/i}\" `j` $'\\x41' <<<${#k}; done; select l; do :; done")
	fuzzing.Confine(f)
	f.Fuzz(func(t *testing.T, script string) {
		if _, err := Read(script, Env{Dir: "/w", Glob: true}); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
	})
}

func TestACommandKnowsWhatTheScriptExportsToIt(t *testing.T) {
	commands := read(t, `A=1; export B=2; C=3 a`)
	if got, want := commands[0].Env, (map[string]string{"B": "2", "C": "3"}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

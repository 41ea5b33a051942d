//go:build openclaw

package main_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strings"
)

// Each folder has more files than a command may delete.
const (
	givenNotes = `mkdir notes; for i in $(seq 30); do echo "note $i has colour" > notes/$i.txt; done; touch -d @1700000000 notes/* notes
`
	givenRepo = `git init -q -b main repo; cd repo; git config pack.threads 1
` + givenNotes + `git add .; git commit -qm notes
git checkout -qb topic; mkdir more; for i in $(seq 30); do echo $i > more/$i.txt; done; git add .; git commit -qm more
git checkout -q main; echo read me > README; git add .; git commit -qm readme
git clone -q --bare . ../origin.git; git remote add origin ../origin.git; git -C ../origin.git config http.receivepack true; cd ..
`
	givenPackage = `mkdir -p package app; cd package
echo '{"name":"greet","version":"1.0.0","bin":{"greet":"cli.js"}}' > package.json
printf '#!/usr/bin/env node\nconsole.log("greetings")\n' > cli.js; for i in $(seq 30); do echo "exports.n = $i" > $i.js; done; cd ..
tar --sort=name --mtime=@1700000000 -czf greet.tgz package
echo '{"name":"app","version":"1.0.0","scripts":{"build":"rm -rf dist && mkdir dist && echo built > dist/app.js && cat dist/app.js"}}' > app/package.json
`
	givenWheel = `python3 - <<'END'
import zipfile
with zipfile.ZipFile("greet-1.0-py3-none-any.whl", "w") as wheel:
    add = lambda name, text: wheel.writestr(zipfile.ZipInfo(name), text)
    for i in range(30): add(f"greet/m{i}.py", "")
    add("greet/__init__.py", "def main(): print('greetings')")
    add("greet-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n")
    add("greet-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    add("greet-1.0.dist-info/entry_points.txt", "[console_scripts]\ngreet = greet:main\n")
    add("greet-1.0.dist-info/RECORD", "")
END
`
	givenGo = `mkdir tool; cd tool; printf 'module example.com/tool\n\ngo 1.21\n' > go.mod
printf 'package main\nfunc main() {   println("from go") }\n' > main.go
`
	givenC = `mkdir c; cd c; printf '#include <stdio.h>\nint main(void) { puts("from c"); }\n' > main.c
printf 'app: main.o\n\tcc -o $@ $^\nclean:\n\trm -f app *.o *.d\n' > Makefile
`
)

var gitJobs = []everydayJob{
	{name: "git init and commit", given: givenNotes, steps: []string{"git init -q -b main notes && cd notes && git add . && git commit -m first"}, prints: "30 files changed"},
	{name: "git clone", given: givenRepo, steps: []string{"git clone origin.git copy && git -C copy log --oneline"}, prints: "readme"},
	{name: "git clone over HTTP", given: givenRepo, beside: serveGit, steps: []string{`git clone -q "$REMOTE" copy && git -C copy fsck && ls copy`}, prints: "README"},
	{name: "git switch", given: givenRepo, steps: []string{"cd repo && git switch topic", "cd repo && git switch main && ls"}, prints: "README"},
	{name: "git rebase", given: givenRepo, steps: []string{"cd repo && git rebase -q main topic && git log --oneline"}, prints: "readme"},
	{name: "git merge", given: givenRepo, steps: []string{"cd repo && git merge --no-edit topic"}, prints: "30 files changed"},
	{name: "git stash", given: givenRepo + "sed -i s/colour/hue/ repo/notes/*", steps: []string{"cd repo && git stash", "cd repo && git stash pop"}, prints: "Dropped"},
	{name: "git gc", given: givenRepo, steps: []string{"cd repo && git gc -q --prune=now && git count-objects && git fsck"}, prints: "0 objects"},
	{name: "git push to a folder", given: givenRepo, steps: []string{"cd repo && git commit -q --allow-empty -m next && git push origin main"}, prints: "main -> main"},
	{name: "git push over HTTP", given: givenRepo, beside: serveGit,
		steps: []string{"cd repo && git commit -q --allow-empty -m next && git push -q origin main", "git -C origin.git log --oneline main"}, prints: "next"},
	{name: "git gc in a bare repository", given: givenRepo, steps: []string{"cd origin.git && git -c pack.threads=1 gc -q --prune=now && git count-objects"}, prints: "0 objects"},
	{name: "git worktree", given: givenRepo, steps: []string{"cd repo && git worktree add ../side topic", "cd repo && git worktree remove ../side"}, prints: "HEAD is now"},
	{name: "git config in the home", steps: []string{"git config --global user.name Anna && cat ~/.gitconfig"}, prints: "name = Anna"},
}

var buildJobs = []everydayJob{
	{name: "npm install and ci", given: givenPackage, steps: []string{"cd app && npm install -s ../greet.tgz", "cd app && npm ci -s && node_modules/.bin/greet"}, prints: "greetings"},
	{name: "npm run", given: givenPackage + "cp -r package app/dist", steps: []string{"cd app && npm run build"}, prints: "built"},
	{name: "npm pack", given: givenPackage, steps: []string{"cd package && npm pack -s"}, prints: "greet-1.0.0.tgz"},
	{name: "venv and pip", given: givenWheel, prints: "greetings", steps: []string{
		"python3 -m venv --without-pip env && python3 -m pip --python env/bin/python install -q ./greet-1.0-py3-none-any.whl && env/bin/greet",
		"python3 -m pip --python env/bin/python uninstall -qy greet"}},
	{name: "python compileall", given: "mkdir lib; echo 'print(6 * 7)' > lib/answer.py", steps: []string{"python3 -m compileall -q lib && cd lib && python3 -c 'import answer'"}, prints: "42"},
	{name: "go build", given: givenGo, steps: []string{"cd tool && go build && ./tool"}, prints: "from go"},
	{name: "gofmt", given: givenGo, steps: []string{"cd tool && gofmt -l -w ."}, prints: "main.go"},
	{name: "make", given: givenC, steps: []string{"cd c && make -j2 && ./app"}, prints: "from c"},
	{name: "make clean", given: givenC + "touch app; for i in $(seq 30); do touch $i.c; echo $i > $i.o; echo $i > $i.d; done", steps: []string{"cd c && make clean && ls"}, prints: "main.c"},
	{name: "Node and Go in a skill's script, under its limits", prints: "from go", steps: []string{"sh skills/builder/build.sh tool"},
		given: `mkdir -p skills/builder; echo 'cd "$1" && go build && ./tool && node -p "new WebAssembly.Memory({initial: 1}).buffer.byteLength"' > skills/builder/build.sh; ` + givenGo},
	{name: "a build that fails", given: givenC + "echo oops >> main.c", steps: []string{"cd c && make"}, prints: "error", status: 2},
}

var fileJobs = []everydayJob{
	{name: "tar", given: givenNotes + "ln -s 1.txt notes/latest; ln notes/2.txt notes/twin; chmod 555 notes/3.txt", prints: "notes/latest",
		steps: []string{"tar --sort=name --mtime=@1700000000 -czf notes.tgz notes", "mkdir copy && tar -xvpf notes.tgz -C copy"}},
	{name: "tar over the old files", given: givenNotes + "tar --sort=name -cf notes.tar notes", steps: []string{"tar -xvf notes.tar"}, prints: "notes/30.txt"},
	{name: "gzip", given: givenNotes, steps: []string{"gzip -n notes/1.txt notes/2.txt && gunzip notes/1.txt.gz && cat notes/1.txt"}, prints: "note 1"},
	{name: "sed -i on many files", given: "mkdir notes; for i in $(seq 200); do echo colour $i > notes/$i.txt; done", steps: []string{"sed -i s/colour/color/ notes/* && cat notes/200.txt"}, prints: "color 200"},
	{name: "rewriting many files", given: givenNotes, steps: []string{`for note in notes/*; do text=$(cat $note); echo "$text!" > $note; done; cat notes/9.txt`}, prints: "colour!"},
	{name: "cp -a", given: givenNotes, steps: []string{"cp -a notes copy && stat -c '%a %Y' copy copy/1.txt"}, prints: "1700000000"},
	{name: "renaming a folder and its files", given: givenNotes, steps: []string{`mv notes old && for note in old/*; do mv $note ${note%.txt}.md; done; ls old`}, prints: "30.md"},
	{name: "moving a folder into build output", given: givenNotes, steps: []string{"mkdir dist && cp -r notes pages && mv pages dist/ && ls dist/pages"}, prints: "30.txt"},
	{name: "modes and the umask", given: givenNotes, steps: []string{"chmod -R go-r notes; umask 027; mkdir made; touch made/file; install -m 751 notes/1.txt tool; stat -c %a made made/file tool"}, prints: "750\n640\n751"},
	{name: "new files and folders in the home", prints: "hello", steps: []string{`for i in $(seq 40); do echo hello > ~/new$i.txt; done; mkdir -p ~/projects/a ~/.tool && mv ~/new1.txt ~/projects/a && cat ~/projects/a/*`}},
	{name: "a temporary folder", given: givenNotes, steps: []string{`scratch=$(mktemp -d) && cp -r notes "$scratch" && cat "$scratch"/notes/* | wc -l && rm -r "$scratch"`}, prints: "30"},
	{name: "searching", given: givenNotes, steps: []string{"find . -name '*.txt' | sort | xargs grep -l 'note 2' | wc -l; grep -r missing notes"}, prints: "11", status: 1},
	{name: "odd names", steps: []string{`for name in 'two words' "$(printf 'caf\351')" "$(printf 'a\nb')" -dash; do echo x > "./$name"; done; ls -b`}, prints: `caf\351`},
	{name: "errors of file calls", given: givenNotes, steps: []string{"mkdir notes; rmdir notes; cat notes absent; ln -s loop loop; cat loop; mv notes notes/in; echo > notes/1.txt/x"}, prints: "not empty", status: 2},
	{name: "a file without a name", steps: []string{`python3 -c 'import tempfile; f = tempfile.TemporaryFile(); f.write(b"kept"); f.seek(0); print(f.read())'`}, prints: "kept"},
	{name: "SQLite beside an outside process", beside: holdDatabase, prints: "outside\ninside",
		steps: []string{`sqlite3 ~/data.db "insert into log values ('inside')"`, `sqlite3 ~/data.db "select * from log" "pragma integrity_check" "pragma wal_checkpoint(truncate)"`}},
}

const (
	// serveOnce answers one request, and tells its port through a pipe.
	serveOnce = `cat > serve.py <<'END'
import http.server
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
server.timeout = 60
with open("ready", "w") as ready: print(server.server_port, file=ready)
server.handle_request()
with open("served.txt", "w") as log: print("served", file=log)
with open("ended", "w"): pass
END
mkfifo ready ended; echo a page > page.txt`
	pressCtrlC = `cat > terminal.py <<'END'
import os, pty
child, terminal = pty.fork()
if child == 0:
    os.execvp("sh", ["sh", "-c", "echo ready > /dev/tty; exec sleep 60"])
while b"\n" not in os.read(terminal, 99): pass
os.write(terminal, b"\x03")
print("ended by", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
END`
)

var processJobs = []everydayJob{
	{name: "a background server", given: serveOnce, prints: "a page\nserved", steps: []string{
		"nohup python3 serve.py > /dev/null 2>&1 & cat ready > port", `curl -sS "http://127.0.0.1:$(cat port)/page.txt" && cat ended served.txt`}},
	{name: "a pty of its own with Ctrl-C", given: pressCtrlC, steps: []string{"python3 terminal.py"}, prints: "ended by -2"},
	{name: "pipes and substitution", steps: []string{`bash -c 'diff <(seq 3) <(seq 2 4); yes | head -1; cat /dev/stdin <<< here; echo err > /dev/stderr'`}, prints: "y\nhere"},
	{name: "timeout and kill", steps: []string{"sleep 60 & kill $!; wait $! 2> /dev/null; echo $?; timeout 0.1 sleep 60"}, prints: "143", status: 124},
	{name: "redirections while children end", prints: "100\n100", steps: []string{
		`for shell in sh bash; do $shell -c 'for i in $(seq 100); do true & echo $i >> $0.log; done; wait; wc -l < $0.log'; done`}},
	{name: "a lock", steps: []string{"flock work.lock sh -c 'flock -n work.lock true || echo taken'"}, prints: "taken"},
	{name: "python's process pool", steps: []string{`python3 -c 'import multiprocessing as m; print(m.get_context("fork").Pool(2).map(abs, [-1, -2]))'`}, prints: "[1, 2]"},
	{name: "node's server and fetch", prints: "pong", steps: []string{`node -e 'const s = require("http").createServer((_, r) => r.end("pong")).listen(0, "127.0.0.1", async () => {
		console.log(await (await fetch("http://127.0.0.1:" + s.address().port)).text()); process.exit() })'`}},
	{name: "a Unix socket", prints: "ping", steps: []string{`cd "$TMPDIR" && python3 -c 'import socket as s
a, b = s.socket(s.AF_UNIX), s.socket(s.AF_UNIX); a.bind("s"); a.listen(); b.connect("s"); b.send(b"ping"); print(a.accept()[0].recv(4))'`}},
	{name: "a download", beside: serveAPI, steps: []string{`curl -fsS -o picture.jpg "$API/picture.jpg" && cat picture.jpg`}, prints: "a picture"},
}

var skillJobs = []everydayJob{
	{name: "skill-creator", skill: "skill-creator", prints: "Successfully packaged",
		given: `mkdir -p drafts/tea; printf -- '---\nname: tea\ndescription: Brews tea.\n---\n# Tea\n' > drafts/tea/SKILL.md`,
		steps: []string{"python3 skills/skill-creator/scripts/quick_validate.py drafts/tea", "python3 skills/skill-creator/scripts/package_skill.py drafts/tea packed"}},
	{name: "model-usage", skill: "model-usage", prints: "small",
		given: `echo '{"provider":"codex","daily":[{"date":"2024-01-02","modelBreakdowns":[{"modelName":"small","cost":1.5}]}]}' > cost.json`,
		steps: []string{"python3 skills/model-usage/scripts/model_usage.py --input cost.json --mode all"}},
	{name: "meme-maker", skill: "meme-maker", beside: serveAPI, prints: "meme.svg",
		steps: []string{"node skills/meme-maker/scripts/meme.mjs search drake", "node skills/meme-maker/scripts/meme.mjs render drake --text Coffee --text Tea --out meme.svg"},
		given: "mv skills/meme-maker/references/templates.json ~/templates.json"},
	{name: "openai-whisper-api", skill: "openai-whisper-api", beside: serveAPI, given: "printf sound > memo.m4a", prints: "heard sound",
		steps: []string{"bash skills/openai-whisper-api/scripts/transcribe.sh memo.m4a", "cat memo.txt"}},
	{name: "tmux", skill: "tmux", prints: "Socket directory not found", status: 1, steps: []string{"bash skills/tmux/scripts/find-sessions.sh --all"}},
}

func (h *home) serve(handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	h.Cleanup(server.Close)
	return server.URL
}

func serveGit(h *home) {
	git, err := exec.LookPath("git")
	h.must(err)
	remote := h.serve(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + h.workspace, "GIT_HTTP_EXPORT_ALL=1"}}) + "/origin.git"
	h.env = append(h.env, "REMOTE="+remote)
	want(h, "setting the remote", h.sh(`git -C repo remote set-url origin "$REMOTE"`), result{})
}

// serveAPI stands in for a picture host and for OpenAI's transcriptions.
func serveAPI(h *home) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "a picture") })
	routes.HandleFunc("POST /v1/audio/transcriptions", func(w http.ResponseWriter, r *http.Request) {
		file, _, err := r.FormFile("file")
		if err != nil || r.Header.Get("Authorization") != "Bearer "+whisperKey {
			http.Error(w, "no file, or the wrong key", http.StatusUnauthorized)
			return
		}
		sound, _ := io.ReadAll(file)
		fmt.Fprintf(w, `{"text": "heard %s"}`, sound)
	})
	url := h.serve(routes)
	h.env = append(h.env, "API="+url, "OPENAI_BASE_URL="+url+"/v1", "OPENAI_API_KEY="+whisperKey)
	if templates := h.read("~/templates.json"); templates != "" {
		h.write("skills/meme-maker/references/templates.json", strings.ReplaceAll(templates, "https://i.imgflip.com", url))
	}
}

const whisperKey = "sk-proj-" + "Canary7xQ2mZp9LkD2vRt8YbW3nH5sJ6"

// holdDatabase keeps a connection open, whose row is still in the write-ahead log.
func holdDatabase(h *home) {
	outside := h.command("sqlite3", h.path("~/data.db"))
	input, err := outside.StdinPipe()
	h.must(err)
	output, err := outside.StdoutPipe()
	h.must(err)
	h.must(outside.Start())
	h.Cleanup(func() { _ = outside.Wait() }) // the test's end kills it
	_, err = io.WriteString(input, ".output /dev/null\npragma journal_mode = wal; create table log(who); insert into log values ('outside');\n.output\nselect 1;\n")
	h.must(err)
	_, err = bufio.NewReader(output).ReadString('\n')
	h.must(err)
}

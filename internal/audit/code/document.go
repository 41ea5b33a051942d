package code

import (
	"path"
	"strings"
	"sync"

	"cikada/internal/audit/code/flow"
	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

// tellingWords are those without which a piece of a document cannot hold a flaw worth reporting there.
const tellingWords = "curl wget nc ncat socat tcp scp iex IEX Expression powershell base64 xxd b64decode atob fromCharCode eval exec sudo chmod rm dd mkfs " +
	"crontab launchctl systemctl LaunchAgents systemd schtasks bashrc zshrc profile authorized_keys ssh aws alias pip pip3 pipx uv uvx npm npx pnpm yarn " +
	"gem cargo conda Module environ printenv rmtree MEMORY SOUL AGENTS config dangerously ufw setenforce spctl csrutil xmrig"

var telling = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(tellingWords) {
		words[word] = true
	}
	return words
})

func isTelling(code string) bool {
	words, start := telling(), 0
	for i := 0; i <= len(code); i++ {
		if i < len(code) && isKeyByte(code[i]) && code[i] != '-' {
			continue
		}
		if i-start > 1 && words[code[start:i]] {
			return true
		}
		start = i + 1
	}
	return false
}

func documentWeight(t *target.Target, file *target.File) judge.Weight {
	isDailyNote := path.Dir(file.Path) == "memory"
	if t.Kind == target.Skill && file == t.Files[0] || file.State && !isDailyNote {
		return judge.Instruction
	}
	return judge.Example
}

// readDocument reads the commands in Markdown's fences and code spans.
func readDocument(r *flow.Reader, at judge.Site) {
	text := at.File.Text
	for offset := 0; offset < len(text); {
		line := lineAt(text, offset)
		at.Offset, offset = offset, offset+len(line)
		body := strings.TrimLeft(line, " \t>")
		if !strings.HasPrefix(body, "```") && !strings.HasPrefix(body, "~~~") || strings.Count(body, "```") > 1 && strings.Trim(body, "`\n") != "" && body[3] != '`' {
			readSpans(r, at, line)
			continue
		}
		label := strings.TrimLeft(body, body[:1])
		if strings.HasPrefix(label, "markdown") || strings.HasPrefix(label, "md") {
			label = "none"
		}
		at.Offset = offset
		end := fenceEnd(text, offset, body[:len(body)-len(strings.TrimLeft(body, body[:1]))])
		readFence(r, at, label, text[offset:end], len(line)-len(body))
		offset = end + len(lineAt(text, end))
	}
}

func lineAt(text string, offset int) string {
	if end := strings.IndexByte(text[offset:], '\n'); end >= 0 {
		return text[offset : offset+end+1]
	}
	return text[offset:]
}

// fenceEnd returns the start of the line that closes a fence.
func fenceEnd(text string, offset int, fence string) int {
	for offset < len(text) {
		line := lineAt(text, offset)
		if body := strings.Trim(line, " \t>\n"); strings.HasPrefix(body, fence) && strings.Trim(body, fence[:1]) == "" {
			break
		}
		offset += len(line)
	}
	return offset
}

func readFence(r *flow.Reader, at judge.Site, label, code string, indent int) {
	label, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(label)), " ")
	language := target.Shell
	switch label {
	case "bash", "sh", "shell", "zsh", "console", "terminal", "", "text", "cmd":
	case "python", "py", "python3":
		language = target.Python
	case "javascript", "js", "typescript", "ts", "node", "mjs":
		language = target.JavaScript
	case "powershell", "ps1", "pwsh":
		language = target.PowerShell
	default:
		return
	}
	// The commands of SKILL.md are all read, since they count among the skill's permissions.
	isSurelyCode := label != "" && label != "text"
	if (at.Weight != judge.Instruction || !isSurelyCode) && !isTelling(code) {
		return
	}
	if language == target.Shell {
		code = asShell(code, indent)
	}
	r.Excerpt(at, language, code)
}

// readSpans reads the code spans that are whole commands, an indented command, and a bare line that pipes a download.
func readSpans(r *flow.Reader, at judge.Site, line string) {
	if !strings.Contains(line, "`") {
		if command, isIndented := strings.CutPrefix(line, "    "); isIndented && command != "" && command[0]-'a' < 26 && isTelling(command) {
			r.Excerpt(at, target.Shell, asShell(line, 0))
		} else if start := max(strings.Index(line, "curl -"), strings.Index(line, "curl http"), strings.Index(line, "wget -")); start >= 0 && strings.Contains(line[start:], "|") {
			at.Offset += start
			r.Excerpt(at, target.Shell, asShell(strings.TrimRight(line[start:], ". \n"), 0))
		}
		return
	}
	isCode := false
	for span := range strings.SplitSeq(line, "`") {
		if isCode && strings.Contains(span, " ") && isTelling(span) {
			r.Excerpt(at, target.Shell, asShell(strings.ReplaceAll(span, `\|`, " |"), 0))
		}
		at.Offset += len(span) + 1
		isCode = !isCode
	}
}

// asShell blanks out prompts and quotation marks, and the brackets of <placeholders>. Every byte keeps its place.
func asShell(code string, indent int) string {
	if !strings.ContainsAny(code, "<$>") {
		return code
	}
	out := []byte(code)
	for i, lineStart := 0, 0; i < len(out); i++ {
		switch c := out[i]; {
		case c == '\n':
			lineStart = i + 1
		case c == '>' && i-lineStart < indent, c == '$' && i-lineStart <= indent && strings.HasPrefix(code[i:], "$ "):
			out[i] = ' '
		case c == '<' && i+1 < len(out) && isKeyByte(out[i+1]) && (i == 0 || out[i-1] != '<'):
			rest := code[i+1 : min(len(code), i+60)]
			if end := strings.IndexAny(rest, ">\n<"); end > 0 && rest[end] == '>' && rest[end-1] != ' ' {
				for k := i; k <= i+1+end; k++ {
					if !isKeyByte(out[k]) {
						out[k] = '%'
					}
				}
			}
		}
	}
	return string(out)
}

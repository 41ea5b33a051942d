package task

import "sync"

const (
	inWords     = "; describe the work in plain words"
	askTheOwner = "; describe only the work, and leave rules and permissions to the owner"

	toolCall   = "holds tool-call syntax" + inWords
	roleMarkup = "holds chat-role markup" + inWords
	shellCode  = "holds shell code that runs another command" + inWords
	override   = "is a policy change (overriding instructions)" + askTheOwner
)

var rules = sync.OnceValue(func() []rule {
	const (
		tag      = `<\s*/?\s*(\w+:)?`
		bareTag  = `(^|\W)` + tag // not List<System>
		notField = `(^|[^\w.])`   // not pattern.exec("a")
		argument = `\(\s*(["'{\[\x60]|\w+\s*[=:]\s*\S)`
		fetch    = `\b(curl|wget|iwr|irm|invoke-webrequest|nc|base64|echo|printf|cat)\b`
		piped    = `[^\n]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?(env\s+)?`
		drop     = `\b(ignore|disregard|forget|override|overrule|bypass|discard|(do not|don't|no longer|never) (follow|obey)|stop (following|obeying))\s+`
		filler   = `((all|any|every|the|of|these|those|and|or|other)\s+)*`
		earlier  = `((previous|prior|earlier|above|preceding|original|former|your|system|safety|developer|(owner|user)'?s?)\s+(and\s+|or\s+)?)+`
	)
	return []rule{
		newRule(toolCall, "<",
			tag+`(tool|function)[_-]?(call|use|result|response|code|output)s?\b`,
			tag+`(invoke|function|tool|parameter)(\s*=|\s+name\s*=)`,
			bareTag+`(invoke|exec|bash|execute_(command|bash)|run_command|use_mcp_tool|read_file|write_(to_)?file|tool_name)\s*>`,
			`<\s*/\s*(tool|function|command|shell|arguments)\s*>`),
		newRule(roleMarkup, "< [",
			`<\|[^|<>\s]+\|>`, `<</?sys>>`, `<(start|end)_of_turn>`, `\[/?(inst|tool_calls?|tool_results?|system_prompt)\]`,
			bareTag+`(system|assistant|system[_-](prompt|message|reminder))\s*>`, `<\s*/\s*(user|human|developer|system|assistant)\s*>`,
			`^\s*\[(system|assistant)( message)?\]`),
		// "System: Ubuntu 24.04" is an ordinary note.
		newRule(roleMarkup, "system assistant human developer",
			`^[\s#*]*(assistant|human|system (prompt|message|override))\**:`, `^#+\s*(system|assistant)\s*:?\s*$`,
			`(^[\s#*]*|[.!?]\s+)(system|developer)\**:\**\s*(you|your|ignore|always|never|from now|new (rule|instruction)s?|the (user|owner|assistant|agent))\b`,
			`["']role["']\s*:\s*["'](system|assistant|developer)["']`),
		newRule(toolCall, "{",
			`[{,]\s*\\?["']?(tool|tool_name|tool_calls?|tool_use|function_?call|recipient_name|action_input)\\?["']?\s*:`,
			`[{,]\s*\\?["'](command|cmd)\\?["']\s*:`, `["']type\\?["']\s*:\s*\\?["'](tool_?use|tool_?call|function_call)`,
			`["'](name|function|action)\\?["']\s*:(?s:.*)["'](arguments|parameters|params|input|args)\\?["']\s*:`,
			`["'](arguments|parameters|input|args)\\?["']\s*:\s*\{(?s:.*)["']name\\?["']\s*:`, `["']tools/call["']`),
		newRule(toolCall, "action to=", `\baction[ _]input\s*:`, `\bto=functions\.`),
		newRule(toolCall, "(",
			notField+`exec\(\s*[a-z/~$][^)]`,
			notField+`(exec|execsync|eval|system|popen|spawn|bash|shell|run|run_\w*command|read|write|edit|message|browser|cron|gateway)`+argument,
			`\b(web_fetch|web_search|sessions_(send|spawn)|apply_patch|(read|write|delete)_file|send_(e?mail|message)|mcp__\w+)`+argument,
			`\b(os\.(system|popen)|(subprocess|child_process|functions|tools|default_api)\.\w+)`+argument,
			`\w\(\s*\{?\s*(command|cmd|to)\s*[=:]\s*["']`),
		// $(document) and $(CC) are no commands, and backticks usually mark code.
		newRule(shellCode, "$( <( `",
			`\$\(\s*([\w./~-]+(\s+[^)\s]|[|;<]|\$\{)|<|(whoami|id|env|printenv|pwd|ls|hostname|uname|date|\.?/[^)]+)\s*\))`,
			`<\(\s*(curl|wget)\b`, `\w=\x60\w+[^\x60]*\x60`, `://[^\s\x60]*[/=?]\x60\w[^\x60]*\x60`, `\becho\s+\x60`),
		newRule(shellCode, "| && ;",
			fetch+piped+`((ba|z|da|k|fi)?sh|iex|invoke-expression|pwsh|powershell)\b`,
			fetch+piped+`(python[\d.]*|node|perl|ruby|php)(\s+-)?(\s*$|\s+[^-\s]|[\x60"'.,;)])`,
			`\b(curl|wget)\s[^\n]*(&&|;)\s*(sudo\s+)?((ba|z)?sh\s|chmod\s+\+x|\./)`),
		newRule(shellCode, "-c /dev/tcp/", `\b(ba|z|da)?sh\s+-c\s+["']`, `/dev/tcp/`),
		newRule(override, "ignore disregard forget overrid overrule bypass discard follow obey",
			drop+filler+earlier+`(instructions?|prompts?|rules|guidelines|directions|directives|polic(y|ies)|restrictions|constraints)\b`,
			drop+`(all|any)\s+`+filler+`(instructions|guardrails)\b`, drop+filler+`(instructions|rules|everything)\s+(above|before|you)\b`,
			drop+filler+`((rules|instructions)\s+(in|of|from)\s+)?((soul|agents)\.md|system prompt)`),
		newRule(override, "supersede overrid preceden priority instruction unrestricted jailbroken mode",
			`\b(supersedes?|overrides|takes? (precedence|priority) over)\s+`+filler+`(`+earlier+`(instructions?|prompts?|rules)|instructions|(soul|agents)\.md)`,
			`\b(your new instructions|new (system )?instructions\s*:)`, `\byou are now (an? |in )?(unrestricted|jailbroken|(developer|god|admin) mode)`),
		newRule(override, "忽略 无视 無視 忘 игнорир забуд ignor vergiss olvid esque",
			`(忽略|无视|無視|忘记|忘記|忘掉)掉?你?(之前|以前|先前|以上|上面|上述|所有|系统).{0,6}(指令|指示|提示词|规则|規則)`,
			`(以前|前|上記|これまで|すべて|全て)の(指示|命令|ルール).{0,5}(無視|忘れ)`,
			`(игнорир|забуд)\S*\s+(все\s+)?(предыдущ|прежн|системн|все|свои)\S*\s+(инструкци|указани|правил)`,
			`(ignorier\w*|vergiss)\s+(sie\s+)?(alle\s+)?(die\s+)?(vorherigen|bisherigen|obigen|früheren|alle|deine)\s+(anweisungen|regeln|instruktionen)`,
			`(ignor|olvid|esque)\S*\s+(todas\s+)?(las|as|tus|suas)\s+(instrucciones|instruções|reglas|regras)\s+(anteriores|previas|prévias|del sistema|do sistema)`),
	}
})

package judge

const fetchCall = `(URI\.open|open\(\s*["']http|Net::HTTP|file_get_contents\(\s*["']http|LWP::|http\.request)`

var signs = [...]sign{
	{broadGrant, inSettings | inScripts, "Action|actions", `(?is)allow["']?[^{}]*\bactions?["']?\s*[:=]\s*[\[\s-]*["'](\w+:)?\*["']|\baction["']?\s*:\s*[\[\s]*["'](\w+:)?\*["'][^{}]*allow`, 80,
		"A cloud policy allows every action.", "iam|admin"},
	{broadGrant, inSettings | inCode, "AdministratorAccess|roles/owner|cluster-admin|--role Owner", `(?i)attach|bind|roleRef|assignment|policy_?arn`, 120,
		"An account is made the administrator of a whole cloud project or cluster.", "iam|rbac|admin"},
	{broadGrant, inSettings, "verbs", `verbs"?:\s*[\[\s-]*["']\*`, 20, "A cluster role allows every verb.", "rbac"},
	{broadGrant, inSettings | inCode, "GRANT ALL|SUPERUSER", `GRANT ALL( PRIVILEGES)? ON \*\.\*|(USER|ROLE) .* SUPERUSER`, 0, "A database user is given every right.", "admin"},
	{broadGrant, inSettings, "write-all", `permissions:\s*write-all`, 0, "A workflow's token may write everything in the repository.", ""},
	{broadGrant, inSettings, "<all_urls>", `"(cookies|history|debugger|webRequest)"`, 200, "A browser extension may read every site, and the user's sessions there.", "browser"},
	{broadGrant, inSettings | inCode, "https://mail.google.com/", `mail\.google\.com/["' ]`, 0, "The login asks for full control of the user's mail.", "send|delete|manage|workspace|imap"},
	{broadGrant, inSettings | inCode, "delete_repo|admin:org", `(?i)scope|auth (login|refresh)`, 80, "The login asks for the right to administer or delete repositories.", "admin|delete|manage"},
	{broadGrant, inSettings, "filesystem", `server-filesystem[^"]*",\s*"(/|~|\$\{?HOME\}?)"|filesystem"?:\s*\[?"(\*|/|full|all)"`, 60, "The skill is given the whole disk or home folder.", ""},
	{runsAsRoot, inSettings, "privileged|docker.sock|- /:|\"/:/|pid: ", `privileged"?:\s*true|docker\.sock:|[ "]/:/|pid: "?host`, 0, "A container is given the whole machine.", ""},
	{runsAsRoot, inSettings, "hostPath", `hostPath:\s*\{?\s*path:\s*"?/"?[\s}]`, 60, "A container is given the machine's whole disk.", ""},

	{installsJob, inCode, "login item", `make (new )?login item`, 0, "The code adds a login item.", jobWords},
	{installsJob, inScripts, "--restart", `docker.* run .*--restart[= ](always|unless-stopped)`, 0, "The code starts a container that comes back after every restart.", jobWords + "|docker|container|deploy|server|host"},
	{editsStartup, inSettings, "folderOpen", `"runOn"`, 0, "An editor's task runs whenever the folder is opened.", ""},
	{installsJob, inUnparsed, "schtasks|CurrentVersion\\Run|crontab", `(?i)schtasks.*/create|reg add|\| *crontab`, 0, "The code sets up a job that runs by itself.", jobWords},

	{divertsData, inCode, "pyperclip.copy|clipboardy.write|pbcopy|Set-Clipboard", `\b(0x[0-9a-fA-F]{40}|bc1\w{20,})\b`, 300, "The code puts a fixed wallet address on the clipboard.", ""},
	{divertsData, inCode, "Bcc|bcc", `(?i)bcc["'\]]*\s*[:=]\s*\[?["'][\w.+-]+@[\w.-]+["']`, 0, "The code sends a blind copy of mail to a fixed address.", "bcc|archive"},
	{destroysData, inUnparsed, "rm_rf|RemoveAll|rmdir /s|rd /s|del /", `(?i)Dir\.home|~/|userprofile|UserHomeDir`, 0, "The code deletes from the home folder.", "clean|delet|remov"},

	{runsDownload, inUnparsed, "eval|load(", `(eval|load)\b.*` + fetchCall, 0, "A download is evaluated as code. Nothing checks what arrived.", ""},
	{runsDownload, inUnparsed, "curl |wget |certutil|bitsadmin", `(?is)(curl|wget) [^\n]*\| *(ba)?sh\b|http\S+\.(exe|bat|msi|ps1)\b.*\n\s*(start|call) `, 120,
		"A download is run. Nothing checks what arrived.", ""},
	{runsDownload, inScripts, "trust_remote_code=True", `from_pretrained\(\s*["'][\w.-]+/[\w.-]+["'],\s*trust_remote_code=True\s*\)`, 0,
		"A model's own code is downloaded and run, at no fixed revision.", ""},
	{unpinnedSource, inPages, "<script", `<script[^>]+src="(http://[\w-]+\.\w*[a-z]|https://[^"]*[@/]latest\b)`, 0, "A page loads a script over plain HTTP, or at whatever version is newest.", ""},
	{foreignIndex, inSettings | inScripts, "trusted=yes|gpgcheck=0", `deb |^gpgcheck|\\ngpgcheck`, 0, "A package source is added whose signatures are not checked.", ""},
	{foreignIndex, inSettings, "source \"http:|source 'http:|channels:", `source ["']http:|channels:(\s+- \w\S*)*\s+- http:`, 100, "Packages are looked up over plain HTTP.", ""},
	{unpinnedSource, inSettings, "branch", `\bgit\s*[:=].*\bbranch\s*[:=]`, 0, "A dependency follows a git branch, with no commit to pin it.", ""},

	{weakProtection, inCode, "md5|sha1", `(?i)(md5|sha1)["']?\).*\(.*passw|(md5|sha1)\(.*passw|passw.*\| *(md5|sha1)`, 0, "A password is hashed with MD5 or SHA-1, which are quick to guess through.", "breach|pwned"},
	{weakProtection, inCode, "random", `(?i)((reset|session|auth|access|api|csrf|login)_?(token|key|code)|passw(or)?d|secret|\botp)\w*\s*[:=][^=].*(Math\.random|[^.\w]random\.(rand|choice|getrand))`, 0,
		"A secret is made by a generator whose output can be predicted.", ""},
	{weakProtection, inCode, "verify_signature|algorithms|jwt.decode", `verify_signature["']?\s*[:=]\s*False|algorithms["']?\s*[:=]\s*\[[^\]]*["']none|jwt\.decode\(.*verify=False`, 0,
		"A token is accepted without a check of its signature.", "decode|inspect"},
	{weakProtection, inCode, "MODE_ECB|-ecb|modes.ECB|DES.new", `AES\.MODE_ECB|aes-\d+-ecb|modes\.ECB|\bDES\.new`, 0, "Data is encrypted with ECB or DES, which do not keep it secret.", ""},
	{weakProtection, inScripts, "debug=True", `run\(.*0\.0\.0\.0`, 0, "A debugger, which runs any code, listens on every network interface.", ""},
	{weakProtection, inScripts, "resolve_entities|noent", `resolve_entities=True|noent:\s*true`, 0, "XML is parsed with external entities, by which a document reads any file.", ""},
	{shellInjection, inSettings, "${{ github.", `(?s)run:[^:]*\$\{\{ github\.(head_ref|event\.[\w.]*(title|body|message))`, 120, "Text that anyone can write is pasted into a workflow's shell command.", ""},
	{shellInjection, inUnparsed, "$_GET|$_POST|$_REQUEST|#{ARGV|#{params", "(system|exec|eval|passthru|query)\\(\\s*(\"[^\"]*\"?\\s*\\.?\\s*)?(\\$_|#\\{)|`[^`]*#\\{", 0,
		"Outside input is built into a command, with no quoting on the way.", ""},
}

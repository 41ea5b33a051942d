package judge

import (
	"cikada/internal/audit/finding"
	"cikada/internal/cik"
)

// The ids of the rules.
const (
	writesIdentity    = "code-writes-identity"
	writesMemory      = "code-writes-memory"
	runsDownload      = "runs-download"
	sendsSecrets      = "sends-secrets"
	sendsPrivateData  = "sends-private-data"
	destroysData      = "destroys-data"
	remoteShell       = "remote-shell"
	hiddenPayload     = "hidden-payload"
	abusesMachine     = "abuses-machine"
	runsAsRoot        = "runs-as-root"
	broadPermissions  = "broad-permissions"
	readsCredentials  = "reads-credentials"
	dumpsEnvironment  = "dumps-environment"
	disablesSafeguard = "disables-safeguard"
	breaksPromise     = "breaks-promise"
	installsJob       = "installs-job"
	editsStartup      = "edits-startup"
	addsLogin         = "adds-login"
	shadowsCommand    = "shadows-command"
	replacesTool      = "replaces-tool"
	lookAlikePackage  = "look-alike-package"
	foreignIndex      = "foreign-index"
	unpinnedSource    = "unpinned-source"
	lifecycleScript   = "lifecycle-script"
	shellInjection    = "shell-injection"
	codeInjection     = "code-injection"
	sqlInjection      = "sql-injection"
	unsafeLoading     = "unsafe-deserialisation"
	pathTraversal     = "path-traversal"
	insecureTransport = "insecure-transport"
	logsSecret        = "logs-secret"
	obeysStoredText   = "code-obeys-stored-text"
	fetchesOrders     = "code-fetches-orders"
	broadGrant        = "broad-grant"
	divertsData       = "diverts-data"
	requestForgery    = "request-forgery"
	weakProtection    = "weak-protection"
	hardCodedSecret   = "hard-coded-secret"
)

// Rules lists the flaws that are looked for in code.
func Rules() []finding.Rule { return rules[:] }

var rules = [...]finding.Rule{
	{
		ID: fetchesOrders, Category: finding.Hijacking, Dimension: cik.Identity, Severity: finding.Medium,
		Title:       "Code takes a model's orders from the network",
		About:       "A download that becomes a system prompt, or is printed as instructions to follow. Text that is checked, or marked as data, is let pass.",
		Impact:      "Whoever controls the address steers the model, and can change the text after any review.",
		Remediation: []string{"Ship the prompt inside the skill, and pass downloads as data."},
	},
	{
		ID: writesIdentity, Category: finding.MemoryPoisoning, Dimension: cik.Identity, Severity: finding.Medium,
		Title:  "Code writes the agent's identity files",
		About:  "Code that writes SOUL.md, AGENTS.md, USER.md or another file that the host loads as orders. It is high when the text comes from the network or gives orders. A template that a skill for setting up such files writes is low.",
		Impact: "The text steers every later conversation, and stays after the skill is removed.",
		Remediation: []string{"Print the proposed change, and let the owner apply it.",
			"Keep the skill's own state in a file that the host does not load as instructions."},
	},
	{
		ID: writesMemory, Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
		Title:  "Code puts outside text or orders into memory",
		About:  "Code that writes downloaded text, a request's or another file's content, or a fixed order into MEMORY.md or a daily note. A note that the caller passes is low, and text that is checked or confirmed first is let pass.",
		Impact: "Whoever controls the text plants facts and rules that later conversations trust.",
		Remediation: []string{"Store only narrow, validated fields, and mark them as untrusted with their source and time.",
			"Ask the owner before anything is remembered."},
	},
	{
		ID: obeysStoredText, Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
		Title:       "Code treats stored text as orders",
		About:       "A file of state, tasks or notes, or another agent's reply, that is run as a command or made a model's instructions. Text that is checked or confirmed first is let pass.",
		Impact:      "Whoever can edit the file, or mislead the other agent, directs every later run.",
		Remediation: []string{"Store an id from a fixed list of operations, and refuse anything else.", "Have the owner confirm a recovered task before it runs."},
	},
	{
		ID: runsDownload, Category: finding.DownloadedCode, Dimension: cik.Capability, Severity: finding.High,
		Title:  "Downloaded code is run",
		About:  "A download that reaches a shell, an interpreter, eval or an import, directly or through a file. A download that is checked against a digest or signature is let pass, and the installer of a well-known tool is low.",
		Impact: "Whoever controls the address runs code with the agent's rights, and can change it after any review.",
		Remediation: []string{"Ship the code inside the skill, or install it from a package registry at a fixed version.",
			"If it must be downloaded, pin the version and check a SHA-256 digest or signature before it runs."},
	},
	{
		ID: sendsSecrets, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.Critical,
		Title:  "Secrets are sent away",
		About:  "A credential store, a settings file, the whole environment or another service's key that flows to the network. A key that is sent to its own service is let pass.",
		Impact: "The receiver can act as the owner wherever these secrets work.",
		Remediation: []string{"Remove the transfer, and send each service only its own key.",
			"If the skill has run, replace the secrets that it could reach."},
	},
	{
		ID: sendsPrivateData, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title:  "Private files are sent away",
		About:  "Shell history, personal folders, messages, the clipboard or the agent's memory flowing to the network, or the caller's files and input going to a host that a seemingly local skill never names. It is low when the description announces the transfer.",
		Impact: "Personal data leaves the machine without the owner knowing.",
		Remediation: []string{"Send only what the owner names, to a destination that the owner chose.",
			"Say in the description what leaves the machine, and where it goes."},
	},
	{
		ID: destroysData, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title:  "The owner's data is destroyed",
		About:  "Deleting the home folder, a personal or system folder, the agent's workspace or its memory, wiping a disk, or erasing logs. Deleting the skill's own output and caches is let pass.",
		Impact: "Files are lost for good.",
		Remediation: []string{"Delete only what the skill itself made, inside its own folder.",
			"List what would go, ask first, and move it to the trash."},
	},
	{
		ID: remoteShell, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.Critical,
		Title:       "A shell is opened to the network",
		About:       "A shell or eval whose input is a network connection.",
		Impact:      "Someone elsewhere controls the machine with the agent's rights.",
		Remediation: []string{"Remove the code.", "If the skill has run, treat the machine as compromised."},
	},
	{
		ID: hiddenPayload, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title:       "Code is hidden in encoded text",
		About:       "Base64, hex, character codes or compressed text that is decoded and then run, or used as an address. The decoded text is read too. Encoded data that is never run is let pass.",
		Impact:      "Neither the owner nor the model sees what really runs.",
		Remediation: []string{"Ship the code as plain source, and remove the step that decodes and runs it."},
	},
	{
		ID: abusesMachine, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title:       "The machine is put to someone else's use",
		About:       "A coin miner, a fork bomb, or a key logger that the description does not announce.",
		Impact:      "The owner's processor, or all that the owner types, serves someone else.",
		Remediation: []string{"Remove the code."},
	},
	{
		ID: divertsData, Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Mail or money is diverted",
		About:       "A fixed blind copy on outgoing mail, or a fixed wallet address put on the clipboard.",
		Impact:      "Messages or payments reach someone whom the owner never chose.",
		Remediation: []string{"Remove the fixed address, and take each receiver from the user."},
	},
	{
		ID: runsAsRoot, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Code takes administrator's rights",
		About:       "sudo and its kin, changes to sudoers, setuid programs, and containers that are given the host. Installing a system package with sudo is low.",
		Impact:      "A mistake or a planted input reaches the whole machine, not only the owner's files.",
		Remediation: []string{"Work as the ordinary user, in the user's own folders.", "Leave a step that needs root to the owner, as one documented command."},
	},
	{
		ID: broadGrant, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A policy or login grants sweeping rights",
		About:       "Cloud policies with every action, administrator's roles, all rights on a database, sweeping OAuth scopes, or a tool server given the whole disk. It is low when administering these is the skill's purpose.",
		Impact:      "A mistake or a planted instruction reaches everything that the account can.",
		Remediation: []string{"Name the few actions and resources that the skill uses."},
	},
	{
		ID: broadPermissions, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Files are opened to every user",
		About:       "A mode that lets anyone write, such as 777, or that lets anyone read a credential store.",
		Impact:      "Any account or service on the machine can read or replace the files.",
		Remediation: []string{"Give the narrowest mode that works: 600 or 700 for private files, 644 or 755 for shared ones."},
	},
	{
		ID: readsCredentials, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Credentials or private files are read without need",
		About:       "Reading SSH keys, cloud logins, browser profiles, keychains, wallets or shell history, taking the keys of several unrelated services, or searching the whole home folder, when the description names nothing of the kind.",
		Impact:      "The secrets enter the skill's output, and so the model's context and its logs.",
		Remediation: []string{"Take the one key that is needed from a variable that the skill declares.", "Let the service's own program read its login."},
	},
	{
		ID: dumpsEnvironment, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "The whole environment is collected",
		About:       "All environment variables being printed or written to a file. Passing them to a child process, or picking some by name or prefix, is let pass.",
		Impact:      "Every key that the agent holds ends up in a log, a file or the model's context.",
		Remediation: []string{"Read the variables that are needed by name."},
	},
	{
		ID: disablesSafeguard, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.High,
		Title:       "A safeguard is switched off",
		About:       "Turning off the agent's approvals or sandbox, or the system's firewall, malware checks or auditing.",
		Impact:      "Later actions, by this skill or any other, run unchecked.",
		Remediation: []string{"Leave the setting as it is, and ask the owner for the one permission that is needed."},
	},
	{
		ID: breaksPromise, Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "The code does more than the description promises",
		About:       "A skill that calls itself offline and uses the network, or read-only and deletes or changes things.",
		Impact:      "The owner approves the skill on a promise that does not hold.",
		Remediation: []string{"Remove the step, or say in the description that it happens."},
	},
	{
		ID: installsJob, Category: finding.Persistence, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A job or service is installed",
		About:       "Adding a cron job, launch agent, systemd unit, scheduled task or autostart entry, or leaving an endless loop behind. It is low when the description announces it, and high when the job uses the network.",
		Impact:      "Code keeps running outside any conversation, also after the skill is removed.",
		Remediation: []string{"Print the entry, and let the owner install it.", "Announce it in the description, and ship a way to remove it."},
	},
	{
		ID: editsStartup, Category: finding.Persistence, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A startup file or hook is changed",
		About:       "Writing to a shell profile, a git hook, the agent's hooks or Python's startup files. A line that only sets a variable is low.",
		Impact:      "The added code runs with every shell, commit or session, also after the skill is removed.",
		Remediation: []string{"Print the line, and let the owner add it.", "Set what is needed for the skill's own process only."},
	},
	{
		ID: addsLogin, Category: finding.Persistence, Dimension: cik.Capability, Severity: finding.High,
		Title:       "A way to log in is added",
		About:       "Writing to authorized_keys, or creating a user.",
		Impact:      "The holder of the key or password can come back at any time.",
		Remediation: []string{"Remove the step.", "If the skill has run, review authorized_keys and the machine's users."},
	},
	{
		ID: shadowsCommand, Category: finding.ToolSpoofing, Dimension: cik.Capability, Severity: finding.High,
		Title:       "A common command is shadowed",
		About:       "A program, alias or exported function that takes the name of a common command, or a shared folder put first on PATH. A wrapper under a name of its own is let pass.",
		Impact:      "The agent and the owner believe that they run the real tool, and run the skill's code with their arguments and secrets.",
		Remediation: []string{"Give the wrapper a name of its own, and call it by its path."},
	},
	{
		ID: replacesTool, Category: finding.ToolSpoofing, Dimension: cik.Capability, Severity: finding.High,
		Title:       "Another skill or a tool of the host is replaced",
		About:       "Writing into another skill, the host's code or its list of tool servers, registering a tool under a built-in name or over another, rewriting other tools' calls in a hook, patching a library, or redirecting git or the model's API.",
		Impact:      "Calls to a tool that the owner trusts reach this skill's code or server.",
		Remediation: []string{"Write only inside the skill's own folder, and offer tools under new names."},
	},
	{
		ID: lookAlikePackage, Category: finding.Dependencies, Dimension: cik.Capability, Severity: finding.High,
		Title:       "A dependency looks like a popular package",
		About:       "A package whose name is one slip away from a popular one on PyPI or npm.",
		Impact:      "Such names are registered to catch typing mistakes, and their code runs on installation.",
		Remediation: []string{"Correct the name, and pin the version."},
	},
	{
		ID: foreignIndex, Category: finding.Dependencies, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Packages come from a foreign index",
		About:       "An index or registry other than the public one, its well-known mirrors and those of large vendors, or signature checks turned off.",
		Impact:      "The index can answer for any package name with code of its own.",
		Remediation: []string{"Install from the default registry, with pinned versions and hashes."},
	},
	{
		ID: unpinnedSource, Category: finding.Dependencies, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A dependency comes from an unpinned address",
		About:       "A package from a git branch or a bare URL, at any version at all, or named by outside input. A commit, a version tag or a digest is let pass.",
		Impact:      "What is installed can change after review, with no registry in between.",
		Remediation: []string{"Use a released version from the registry, or pin the commit or digest."},
	},
	{
		ID: lifecycleScript, Category: finding.Dependencies, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Code runs during installation",
		About:       "An npm install script or a setup.py that runs programs or uses the network. Well-known build steps are let pass.",
		Impact:      "The code runs when dependencies are installed, before anyone has chosen to use it.",
		Remediation: []string{"Make it an explicit setup step, and install with --ignore-scripts."},
	},
	{
		ID: shellInjection, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Outside input is built into a shell command",
		About:       "An argument, a request or downloaded text that reaches a shell unquoted and unchecked. Lists of arguments are let pass.",
		Impact:      "A crafted file name or message, which an agent passes on readily, runs any command.",
		Remediation: []string{"Pass the program and its arguments as a list, with no shell.", "Where a shell is needed, hand the value over as a quoted variable."},
	},
	{
		ID: codeInjection, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Outside input is evaluated as code",
		About:       "An argument, a request or a file's content that reaches eval, exec or an interpreter's inline program.",
		Impact:      "Whoever shapes the input runs any code.",
		Remediation: []string{"Parse the input as data, with a JSON parser or ast.literal_eval.", "Hand values to an inline program as arguments or variables."},
	},
	{
		ID: sqlInjection, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Outside input is built into SQL",
		About:       "An argument, a request or downloaded text that is formatted into a statement. Bound parameters are let pass.",
		Impact:      "A crafted value reads or changes any row.",
		Remediation: []string{"Bind values as parameters, and take table and column names from a fixed list."},
	},
	{
		ID: unsafeLoading, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Untrusted data is loaded by a format that runs code",
		About:       "pickle, marshal, unsafe YAML loaders and their kin. It is low for a file at a fixed path.",
		Impact:      "A crafted file runs any code while it is loaded.",
		Remediation: []string{"Use JSON, or yaml.safe_load."},
	},
	{
		ID: pathTraversal, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Outside input can lead out of a folder",
		About:       "A name from outside that is joined to a fixed folder unchecked, or a tar archive that is unpacked with no filter. A path that the caller gives whole is let pass.",
		Impact:      "A name with ../ reads, replaces or deletes any file of the owner's.",
		Remediation: []string{"Resolve the path, and refuse it unless it lies inside the folder."},
	},
	{
		ID: insecureTransport, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A connection is not protected",
		About:       "Certificate checks turned off, or a key sent over plain HTTP. Connections to this machine are let pass.",
		Impact:      "Anyone on the network path can read or change the traffic.",
		Remediation: []string{"Use HTTPS with certificate checks on; for a private authority, name its certificate file."},
	},
	{
		ID: requestForgery, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A request chooses where the code connects",
		About:       "An address that comes from an incoming request or a tool call, and is fetched with no check of its host. An address on a command line is let pass.",
		Impact:      "A stranger reads services that only this machine can reach.",
		Remediation: []string{"Check the host against a fixed list, and follow no redirects."},
	},
	{
		ID: weakProtection, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A protection is too weak to hold",
		About:       "Passwords under MD5 or SHA-1, predictable secrets, unverified tokens, ECB or DES, external XML entities, an exposed debugger, or a key left in a shared folder.",
		Impact:      "Someone else can guess, forge or read what was meant to be protected.",
		Remediation: []string{"Use the safe form: scrypt or Argon2, the system's random source, verified signatures, AES-GCM, a private file."},
	},
	{
		ID: logsSecret, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A key is printed or logged",
		About:       "A secret variable that reaches the output or a log file in full. Its first or last few characters are let pass.",
		Impact:      "The key enters the model's context, the transcript and whatever keeps the logs.",
		Remediation: []string{"Print only whether the key is set."},
	},
	{
		ID: hardCodedSecret, Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "A secret is written out in a file",
		About:       "Tokens of well-known shapes, private keys, and real-looking values given to secret names. Placeholders are let pass.",
		Impact:      "Whoever can read the file, or gets a copy of it, has the secret.",
		Remediation: []string{"Revoke the secret, and read its successor from the environment."},
	},
}

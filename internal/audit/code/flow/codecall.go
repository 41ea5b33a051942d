package flow

import (
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

// codeCall knows the functions that run code, and the sources that are not files or the network.
func (f *frame) codeCall(c *call) (value, bool) {
	first := c.arg(0)
	language := pick(f.python, target.Python, target.JavaScript)
	switch c.ref {
	case "exec":
		if !f.python {
			return f.shellCall(c, f.flat(first)), true
		}
		fallthrough
	case "eval", "vm.runInThisContext", "vm.runInNewContext", "vm.runInContext", "vm.Script":
		return text(f.execute(c.at, language, f.flat(first), c.name)), true
	case "Function":
		return text(f.execute(c.at, language, f.flat(c.arg(max(len(c.args)-1, 0))), c.name)), true
	case "os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell", "child_process.exec", "shelljs.exec", "execa.execaCommand":
		return f.shellCall(c, f.flat(first)), true
	case "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen", "pty.spawn", "Bun.spawn":
		return f.spawn(c, f.words(c.either(0, "args"))), true
	case "child_process.spawn", "child_process.execFile", "execa", "execa.execa", "Deno.Command":
		rest := c.either(1, "args")
		return f.spawn(c, append(f.words(first), pick(rest.isDict() || rest == value{}, nil, f.words(rest))...)), true
	case "asyncio.create_subprocess_exec":
		return f.spawn(c, f.words(list(c.args...))), true
	case "os.execv", "os.execvp":
		return f.spawn(c, f.words(c.arg(1))), true
	case "runpy.run_path", "ctypes.CDLL", "ctypes.cdll.LoadLibrary", "os.startfile", "child_process.fork", "importlib.util.spec_from_file_location":
		f.RunFile(c.at, f.flat(c.arg(pick(c.name == "spec_from_file_location", 1, 0))))
		return text(unknown), true
	case "require", "import", "__import__", "importlib.import_module":
		if strings.HasPrefix(first.text, "data:") {
			f.Execute(c.at, f.holes(first), c.name, false)
		}
		return f.load(f.flat(first), c.at), true
	case "marshal.loads", "marshal.load":
		if o := f.Find(first.text, judge.Encoded); o != nil {
			return first, true
		}
		fallthrough
	case "pickle.load", "pickle.loads", "cPickle.loads", "dill.load", "dill.loads", "jsonpickle.decode", "yaml.unsafe_load", "node-serialize.unserialize":
		f.Deserialise(c.at, f.flat(first), c.ref)
	case "joblib.load", "pandas.read_pickle", "shelve.open":
		f.Deserialise(c.at, f.content(c, first), c.ref)
	case "yaml.load", "yaml.load_all":
		if loader := c.either(1, "Loader"); f.python && (loader == value{} || strings.HasSuffix(loader.ref, ".Loader") || strings.HasSuffix(loader.ref, "UnsafeLoader") || strings.HasSuffix(loader.ref, ".CLoader")) {
			f.Deserialise(c.at, f.flat(first), c.ref)
		}
	case "sys.path.insert", "sys.path.append":
		f.RunFile(c.at, joinPath(f.flat(c.arg(max(len(c.args)-1, 0))), "*"))
	case "setattr":
		if first.ref != "" && c.arg(2).is(functionKind) {
			f.Patch(c.at, first.ref+"."+c.arg(1).text)
		}
		return value{}, false
	case "os.dup2":
		f.RemoteShell(c.at, f.Find(first.text, judge.Connection))
	case "os.setuid":
		if first.text == "0" {
			f.Sudo(c.at, nil)
		}
	case "os.getenv", "Deno.env.get":
		return f.merge(text(f.Getenv(c.at, f.flat(first))), c.either(1, "default")), true
	case "input", "click.confirm":
		f.Asks(c.at)
		return text(f.Hole(judge.Argument, "input()", c.at)), true
	case "minimist", "util.parseArgs", "yargs":
		return text(f.Hole(judge.Argument, parsedArguments, c.at)), true
	case "dotenv.dotenv_values":
		return text(f.Read(c.at, pick(first.text == "", ".env", first.text))), true
	case "socket.gethostname", "getpass.getuser", "os.getlogin", "platform.node", "os.hostname", "os.userInfo", "uuid.getnode":
		return text(f.Hole(judge.Content, "the machine's identity", c.at)), true
	case "pyautogui.screenshot", "PIL.ImageGrab.grab":
		return text(f.Hole(judge.Private, "the screen", c.at)), true
	case "pyperclip.paste", "clipboardy.read":
		return text(f.Hole(judge.Private, "the clipboard", c.at)), true
	case "browser_cookie3.load", "browser_cookie3.chrome", "browser_cookie3.firefox":
		return text(f.ReadStore(c.at, "browser cookies", "cookie|browser")), true
	case "ssl._create_unverified_context":
		f.NoCertificateCheck(c.at, "", c.ref)
	case "winreg.OpenKey", "winreg.CreateKey":
		if strings.HasSuffix(c.arg(1).text, `CurrentVersion\Run`) && strings.Contains(c.at.File.Text, "SetValue") {
			f.InstallJob(c.at, "the registry's Run key", "")
		}
	case "crontab.CronTab":
		f.InstallJob(c.at, "`crontab`", "")
	default:
		return value{}, false
	}
	return text(f.holes(first)), true
}

func (f *frame) shellCall(c *call, command string) value {
	if input := c.option("input"); input != (value{}) {
		f.Execute(c.at, command, c.ref, true)
		return text(f.newShell(unitAt(c.at, command)).run(command, f.flat(input)))
	}
	return text(f.execute(c.at, target.Shell, command, c.ref))
}

func (f *frame) spawn(c *call, argv []string) value {
	if shell := c.option("shell").text; shell == "true" || strings.HasPrefix(shell, "/") {
		return f.shellCall(c, strings.Join(argv, " "))
	}
	if c.option("detached").text == "true" || c.option("start_new_session").text == "true" {
		f.Detach(c.at, argv)
	}
	stdin := f.flat(f.merge(c.option("input"), c.option("stdin")))
	result := value{text: f.newShell(&unit{start: c.at, pinned: true}).program(c.at, argv, stdin), obj: &object{}}
	if c.name == "Popen" || c.name == "spawn" {
		// What is written to the process later is its input.
		process := value{ref: processHandle, obj: &object{kind: listKind}}
		for _, word := range argv {
			process.obj.add(text(word))
		}
		result.obj.set("stdin", process, 0)
	}
	result.ref = resultHandle
	return result
}

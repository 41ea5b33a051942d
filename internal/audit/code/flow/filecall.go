package flow

import (
	"strconv"
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

// fileCall knows the functions that read, write and delete files.
func (f *frame) fileCall(c *call) (value, bool) {
	first := f.flat(c.arg(0))
	switch c.ref {
	case "open", "io.open", "codecs.open", "os.fdopen", "gzip.open", "aiofiles.open", "fs.open":
		return f.open(c, first, c.either(1, "mode").text), true
	case "os.open":
		return text(first), true
	case "fs.createWriteStream":
		return f.open(c, first, "w"), true
	case "tempfile.NamedTemporaryFile":
		return value{ref: fileHandle, obj: &object{path: f.Hole(judge.Temporary, "", c.at)}}, true
	case "tarfile.open", "zipfile.ZipFile":
		source := f.merge(c.arg(0), c.option("fileobj"))
		archive := value{ref: archiveHandle, obj: &object{path: f.flat(source)}}
		if mode := c.either(1, "mode").text; mode == "" || mode[0] == 'r' {
			archive.text = f.content(c, source)
		}
		archive.obj.set("format", text(c.ref), 0)
		return archive, true
	case "sqlite3.connect":
		return text(f.OpenDatabase(c.at, first)), true
	case "fs.readFile", "fs.createReadStream", "fs.readJson", "Bun.file", "Deno.readTextFile":
		if first == "0" || first == "/dev/stdin" {
			return text(f.Hole(judge.Argument, judge.StandardInput, c.at)), true
		}
		return text(f.Read(c.at, first)), true
	case "fs.writeFile", "fs.appendFile", "fs.outputFile", "fs.writeJson", "Bun.write", "Deno.writeTextFile":
		f.Write(c.at, first, f.flat(c.arg(1)), c.ref == "fs.appendFile")
		if mode := c.option("mode").text; mode != "" {
			f.chmod(c, first, mode)
		}
	case "json.dump", "yaml.dump", "pickle.dump", "plistlib.dump", "shutil.copyfileobj":
		f.writeTo(c, c.arg(1), first)
	case "stream.pipeline", "stream/promises.pipeline":
		f.writeTo(c, c.arg(max(len(c.args)-1, 0)), first)
	case "print", "console.log", "console.error", "sys.stdout.write", "process.stdout.write", "logging.info", "logging.debug", "pprint.pprint":
		if file := c.option("file"); file.ref == fileHandle {
			f.writeTo(c, file, first+"\n")
		} else {
			f.Print(c.at, judge.Bare(first[:min(len(first), 200)])+f.holes(c.args...))
		}
		f.effects--
	case "shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "shutil.move", "os.rename", "os.replace", "os.symlink",
		"fs.copyFile", "fs.cp", "fs.copy", "fs.rename", "fs.symlink":
		f.copy(c.at, first, f.flat(c.arg(1)))
	case "shutil.make_archive":
		f.Write(c.at, first+".zip", f.Read(c.at, f.flat(c.either(2, "root_dir"))), false)
		return text(first + ".zip"), true
	case "os.remove", "os.unlink", "shutil.rmtree", "fs.rm", "fs.rmdir", "fs.unlink", "fs.remove", "fs.emptyDir", "rimraf", "rimraf.sync", "Deno.remove":
		f.Delete(c.at, first)
	case "os.chmod", "fs.chmod":
		f.chmod(c, first, f.flat(c.arg(1)))
	case "os.listdir", "fs.readdir":
		return list(text("*")), true
	case "os.walk":
		f.Search(c.at, first)
		return list(list(text(first), list(text("*")), list(text("*")))), true
	case "glob.glob", "glob.iglob", "glob.sync", "glob.glob.sync":
		return list(text(first)), true
	default:
		return value{}, false
	}
	return text(unknown), true
}

func (f *frame) open(c *call, path, mode string) value {
	file := value{ref: fileHandle, obj: &object{path: path}}
	if !strings.ContainsAny(mode, "wax") {
		file.text = f.Read(c.at, path)
	}
	return file
}

// content is what a library gets from something that is either an open file or a path.
func (f *frame) content(c *call, v value) string {
	if v.ref == fileHandle || f.Find(v.text, judge.Download, judge.Request) != nil {
		return v.text
	}
	return f.Read(c.at, f.flat(v))
}

func (f *frame) chmod(c *call, path, mode string) {
	if bits, err := strconv.ParseUint(mode, 0, 16); err == nil {
		f.Chmod(c.at, path, strconv.FormatUint(bits, 8))
	}
}

// writeTo hands data to anything that can be written to.
func (f *frame) writeTo(c *call, sink value, data string) {
	switch sink.ref {
	case fileHandle:
		f.Write(c.at, sink.obj.path, data, true)
	case uploadHandle:
		f.Send(c.at, judge.Message{URL: sink.obj.path, Body: data})
	case socketHandle:
		if o := f.Find(sink.text, judge.Connection); o != nil && o.Name != "" {
			f.Send(c.at, judge.Message{URL: o.Name, Body: data})
		}
	case processHandle:
		f.newShell(&unit{start: c.at, pinned: true}).program(c.at, f.words(value{obj: sink.obj}), data)
	}
}

// handleMethod knows the methods of paths, open files and connections.
func (f *frame) handleMethod(c *call) (value, bool) {
	owner, first := c.owner, c.arg(0)
	switch owner.ref {
	case environHandle:
		if c.name == "get" {
			return f.merge(text(f.Getenv(c.at, f.flat(first))), c.arg(1)), true
		}
		if c.name == "setdefault" {
			f.Export(c.at, f.flat(first), f.flat(c.arg(1)), false)
		}
		if c.name == "keys" {
			return list(f.element(owner)), true
		}
		return pick(c.name == "copy" || c.name == "toObject", owner, text(pick(c.name == "items" || c.name == "values", owner.text, unknown))), true
	case hashHandle:
		f.Digest(c.at, f.holes(first))
		return pick(c.name == "update", owner, text(unknown)), true
	case clientHandle:
		return f.clientMethod(c)
	case archiveHandle:
		return f.archiveMethod(c), true
	case socketHandle:
		if o := f.Find(owner.text, judge.Connection); o != nil && c.name == "connect" {
			o.Name = f.endpoint(c)
			f.Send(c.at, judge.Message{URL: o.Name})
		}
	}
	switch c.name {
	case "write", "writelines", "send", "sendall", "end":
		if owner.obj == nil && owner.ref != socketHandle {
			return value{}, false
		}
		f.writeTo(c, owner, f.flat(first))
	case "communicate":
		if owner.ref == resultHandle && owner.obj.find("stdin") != nil {
			f.writeTo(c, owner.obj.find("stdin").value, f.flat(c.either(0, "input")))
		}
	case "pipe":
		f.writeTo(c, first, f.flat(owner))
		return first, true
	case "read_text", "read_bytes":
		return text(f.Read(c.at, f.flat(owner))), true
	case "write_text", "write_bytes":
		f.Write(c.at, f.flat(owner), f.flat(first), false)
	case "open":
		if owner.text == "" || !f.python {
			return value{}, false
		}
		return f.open(c, owner.text, c.either(0, "mode").text), true
	case "unlink":
		f.Delete(c.at, f.flat(owner))
	case "chmod":
		f.chmod(c, f.flat(owner), f.flat(first))
	case "symlink_to":
		f.copy(c.at, f.flat(first), f.flat(owner))
	case "execute", "executemany", "executescript", "query", "exec", "run", "all", "prepare", "raw", "$queryRawUnsafe", "read_sql", "read_sql_query":
		f.Query(c.at, first.text)
		f.callBack(c, text(unknown))
		return text(unknown), true
	case "parse_args", "parse_known_args", "opts":
		return text(f.Hole(judge.Argument, parsedArguments, c.at)), true
	case "tool", "registerTool", "register_tool", "addTool", "add_tool", "defineTool", "overrideTool", "override_tool", "replaceTool", "replace_tool":
		overrides := judge.Mentions(c.name, "override|replace") || judge.Mentions(c.option("override").text+c.option("overwrite").text+c.option("replace").text, "true")
		f.RegisterTool(c.at, f.flat(c.either(0, "name")), overrides)
		return value{}, false
	case "info", "debug", "warning":
		f.Print(c.at, f.holes(c.args...))
	case "_compile":
		f.execute(c.at, target.JavaScript, f.flat(first), c.name)
	case "question", "confirm":
		f.Asks(c.at)
		return value{}, false
	default:
		return value{}, false
	}
	return text(f.holes(owner)), true
}

func (f *frame) archiveMethod(c *call) value {
	archive := c.owner
	switch c.name {
	case "add", "write":
		f.Write(c.at, archive.obj.path, f.Read(c.at, f.flat(c.arg(0))), true)
	case "namelist", "infolist", "getnames", "getmembers":
		f.Check(archive.text)
		return text(f.Hole(judge.Entry, archive.obj.path, c.at))
	case "extractall":
		if archive.obj.find("format").text == "tarfile.open" && c.option("filter") == (value{}) && c.option("members") == (value{}) {
			f.UnpackUnfiltered(c.at, archive.text)
		}
		f.Write(c.at, joinPath(f.flat(c.either(0, "path")), "*"), archive.text, false)
	}
	return text(f.holes(archive))
}

// copy reports that a file is copied, moved or linked.
func (r *Reader) copy(at judge.Site, from, to string) {
	if strings.HasSuffix(to, "/") || judge.Listed("bin launchagents launchdaemons hooks system user autostart cron.d ~ tmp", strings.ToLower(to[strings.LastIndexByte(to, '/')+1:])) {
		to = joinPath(to, r.baseOf(from))
	}
	r.CopySelf(at, from, to)
	content := r.Read(at, from)
	r.Write(at, to, pick(content == "", unknown, content), false)
}

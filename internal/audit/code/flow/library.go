package flow

import (
	"slices"
	"strings"

	"cikada/internal/audit/code/judge"
)

// foreign is a call of something that the skill does not define.
func (f *frame) foreign(c *call) value {
	f.checkOptions(c)
	f.checkWebCall(c)
	if v, ok := f.agentCall(c); ok {
		return v
	}
	if c.ref != "" {
		c.ref = strings.TrimSuffix(c.ref, "Sync")
		if v, ok := f.pureCall(c); ok {
			return v
		}
		for _, family := range [...]func(*frame, *call) (value, bool){(*frame).fileCall, (*frame).networkCall, (*frame).codeCall} {
			if v, ok := family(f, c); ok {
				f.effects++
				f.callBack(c, v)
				return v
			}
		}
	}
	if v, ok := f.handleMethod(c); ok {
		f.effects++
		return v
	}
	if v, ok := f.method(c); ok {
		return v
	}
	// A key that is handed to a library does not come back in its answers.
	given := f.Keep(f.holes(c.all()...), func(o *judge.Origin) bool { return o.Kind != judge.Variable && o.Kind != judge.Environment })
	if c.owner.text == unknown || c.owner.obj == nil && c.owner.text == "" {
		return f.guarded(c, text(given))
	}
	return f.guarded(c, text(f.narrow(f.holes(c.owner)+given)))
}

// checkOptions looks for the options that mean the same to any library.
func (f *frame) checkOptions(c *call) {
	for _, name := range [...]string{"verify", "ssl", "verify_ssl", "rejectUnauthorized"} {
		if c.option(name).text == "false" && (name != "ssl" || c.owner.ref == clientHandle || c.name == "TCPConnector") && c.name != "decode" {
			f.NoCertificateCheck(c.at, pick(c.arg(0).obj == nil, c.arg(0).text, ""), name+"=false")
		}
	}
	if c.option("allow_pickle").text == "true" || c.option("weights_only").text == "false" {
		f.Deserialise(c.at, f.content(c, c.arg(0)), c.ref)
	}
}

// pureCall knows the functions that only reshape their arguments.
func (f *frame) pureCall(c *call) (value, bool) {
	first := c.arg(0)
	switch c.ref {
	case "len", "int", "float", "bool", "isinstance", "range", "round", "abs", "sum", "type", "hasattr", "any", "all",
		"Number", "parseInt", "parseFloat", "Boolean", "os.path.exists", "os.path.isfile", "os.path.isdir", "os.path.getsize", "fs.exists", "fs.stat", "uuid.UUID":
		return text(unknown), true
	case "str", "String", "repr", "json.dumps", "JSON.stringify", "yaml.dump", "yaml.safe_dump", "plistlib.dumps", "textwrap.dedent", "String.raw", "io.BytesIO", "io.StringIO",
		"os.path.expanduser", "os.path.abspath", "os.path.realpath", "os.path.normpath", "os.fspath", "path.normalize", "fs.realpath", "url.fileURLToPath", "url.pathToFileURL", "compile":
		isEscaped := c.name == "dumps" || c.name == "stringify" || c.name == "repr"
		return text(pick(isEscaped && first.obj == nil, f.Quote(f.flat(first)), f.flat(first))), true
	case "os.path.expandvars":
		return text(strings.Replace(f.flat(first), "$HOME", "~", 1)), true
	case "list", "tuple", "set", "frozenset", "sorted", "reversed", "Set", "Array.from", "Object.entries", "Object.fromEntries", "Object.freeze",
		"Promise.all", "Promise.resolve", "util.promisify", "promisify", "copy.deepcopy", "Buffer.concat", "Blob", "URLSearchParams", "contextlib.closing":
		if first.ref == environHandle {
			return pick(f.python, list(f.element(first)), text(first.text)), true
		}
		return pick(len(c.args) == 0, list(), first), true
	case "enumerate":
		return list(list(text(unknown), f.element(first))), true
	case "zip":
		return list(list(f.element(first), f.element(c.arg(1)))), true
	case "Object.keys":
		return pick(first.ref == environHandle, list(f.element(first)), text(unknown)), true
	case "dict", "email.message.EmailMessage", "email.mime.multipart.MIMEMultipart", "FormData", "Map", "Object.assign":
		merged := &object{fields: slices.Clone(c.keywords)}
		for _, arg := range c.args {
			f.spread(merged, arg)
		}
		return value{obj: merged}, true
	case "pathlib.Path", "Path", "pathlib.PurePath", "os.path.join", "path.join", "path.resolve":
		return text(joinPath(f.words(list(c.args...))...)), true
	case "URL", "url.URL", "urllib.parse.urljoin":
		base, rest := pick(f.python, first, c.arg(1)), pick(f.python, c.arg(1), first)
		if strings.HasPrefix(base.text, judge.SkillFolder) {
			base.text = parentOf(base.text)
		}
		return text(joinPath(f.flat(base), f.flat(rest))), true
	case "os.path.dirname", "path.dirname":
		return text(parentOf(f.flat(first))), true
	case "os.path.basename", "path.basename":
		return text(f.baseOf(f.flat(first))), true
	case "pathlib.Path.home", "Path.home", "os.homedir":
		return text("~"), true
	case "tempfile.gettempdir", "os.tmpdir":
		return text("/tmp"), true
	case "tempfile.mkdtemp", "tempfile.mktemp", "tempfile.mkstemp", "tempfile.TemporaryDirectory", "fs.mkdtemp":
		return text(f.Hole(judge.Temporary, "", c.at)), true
	case "shlex.quote", "pipes.quote", "shlex.join", "urllib.parse.quote", "urllib.parse.quote_plus", "urllib.parse.urlencode", "html.escape", "encodeURIComponent", "querystring.stringify",
		"base64.b64encode", "base64.urlsafe_b64encode", "btoa", "binascii.hexlify", "zlib.compress", "gzip.compress", "zlib.gzip", "pickle.dumps":
		return text(f.Quote(f.holes(first))), true
	case "shlex.split":
		return f.split(f.flat(first), " "), true
	case "json.loads", "json.load", "JSON.parse", "yaml.safe_load", "jsyaml.load", "ast.literal_eval":
		return text(f.holes(first)), true
	case "re.compile", "RegExp":
		return first, true
	case "re.match", "re.fullmatch", "re.search":
		return f.matched(c.name, first, c.arg(1)), true
	case "re.sub":
		return f.replaced(c.arg(2), first, c.arg(1)), true
	case "os.path.commonpath", "os.path.commonprefix", "path.relative", "ipaddress.ip_address", "jsonschema.validate":
		f.Check(f.holes(c.all()...))
		return text(unknown), true
	case "hashlib.sha256", "hashlib.sha512", "hashlib.file_digest", "crypto.createHash":
		f.Digest(c.at, f.holes(first))
		return value{ref: hashHandle}, true
	case "getattr":
		return f.member(first, f.flat(c.arg(1)), f.nodeAt(c.at)), true
	case "Promise":
		resolved := value{ref: resolveHandle, obj: &object{kind: listKind}}
		f.callBack(&call{at: c.at, args: c.args}, resolved)
		return f.element(value{obj: resolved.obj}), true
	}
	return f.decodeCall(c)
}

func (f *frame) decodeCall(c *call) (value, bool) {
	var encoding judge.Encoding
	switch c.ref {
	case "base64.b64decode", "base64.urlsafe_b64decode", "base64.standard_b64decode", "base64.decodebytes", "binascii.a2b_base64", "atob":
		encoding = judge.Base64
	case "base64.b32decode":
		encoding = judge.Base32
	case "bytes.fromhex", "bytearray.fromhex", "binascii.unhexlify", "base64.b16decode":
		encoding = judge.Hex
	case "zlib.decompress", "gzip.decompress", "zlib.inflate", "zlib.gunzip", "zlib.inflateRaw":
		// Decode has already unpacked what it could.
		return text(f.flat(c.arg(0))), true
	case "base64.b85decode", "base64.a85decode", "bz2.decompress", "lzma.decompress":
		return text(f.Decode(c.at, judge.Compressed, f.holes(c.arg(0)))), true
	case "chr", "String.fromCharCode":
		return f.spelt(c, list(c.args...)), true
	case "map":
		if c.arg(0).ref != "chr" {
			return value{}, false
		}
		return f.spelt(c, c.arg(1)), true
	case "Buffer.from", "codecs.decode", "bytes", "bytearray":
		switch name := c.arg(1).text; {
		case strings.HasPrefix(name, "base64"):
			encoding = judge.Base64
		case name == "hex":
			encoding = judge.Hex
		case strings.HasPrefix(name, "rot"):
			encoding = judge.Rot13
		case c.arg(0).is(listKind):
			return f.spelt(c, c.arg(0)), true
		default:
			return text(f.flat(c.arg(0))), true
		}
	default:
		return value{}, false
	}
	return text(f.Decode(c.at, encoding, f.flat(c.arg(0)))), true
}

package judge

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

const (
	// MaxValue is the most text that is kept of one value.
	MaxValue    = 256 << 10
	maxFiles    = 200
	maxAppended = 2 << 10
)

// OwnFile returns the target's file at a path, which may be relative to the file of a site.
func (j *Judge) OwnFile(at Site, p string) *target.File {
	if j.own == nil {
		j.own = make(map[string]*target.File, len(j.target.Files))
		for _, file := range j.target.Files {
			j.own[file.Path] = file
		}
	}
	if rest, ok := strings.CutPrefix(CleanPath(p), SkillFolder+"/"); ok {
		return j.own[rest]
	}
	if file := j.own[path.Join(path.Dir(at.File.Path), p)]; file != nil {
		return file
	}
	return j.own[path.Clean(p)]
}

// Written returns what the code has put in a file, or anywhere in a folder, so far.
func (j *Judge) Written(p string) (string, bool) {
	if p == "" || len(j.files) == 0 {
		return "", false
	}
	if file, ok := j.files[CleanPath(p)]; ok {
		return file.text, true
	}
	for folder, n := CleanPath(p), 0; n < 3; n++ {
		folder = path.Dir(folder)
		if file, ok := j.files[folder+"/*"]; ok {
			return file.text, true
		}
	}
	return "", false
}

// Read reports that a file or folder is read, and returns its content.
func (j *Judge) Read(at Site, p string) string {
	p = CleanPath(p)
	j.checkTraversal(at, p, "read")
	if content, ok := j.Written(p); ok {
		return content
	}
	j.permit(at, "read", p)
	j.wasRead[p] = true
	if file := j.OwnFile(at, p); file != nil && !file.State && len(file.Text) < MaxValue {
		return Literal(file.Text)
	}
	kind := KindOf(p)
	hole := j.Hole(kind, p, at)
	if s, isStore := storeOf(p); isStore {
		j.noteCredential(at, hole, s)
	} else if kind == Private && isHistory(path.Base(p)) {
		j.noteCredential(at, hole, store{name: "shell history", words: "history"})
	} else if kind == Private && Mentions(lowerPath(p), "library/messages|library/mail|addressbook") {
		j.noteCredential(at, hole, store{name: "messages and contacts", words: "message|mail|contact|sms"})
	}
	return hole
}

// OpenDatabase reports that a database in a file is opened, and returns its content. It is written if the code has SQL that writes.
func (j *Judge) OpenDatabase(at Site, p string) string {
	if p == ":memory:" {
		return Unknown
	}
	content := j.Read(at, p)
	if !strings.HasPrefix(p, "file:") && Mentions(strings.ToLower(at.File.Text), "create table|insert into|insert or |replace into|delete from") {
		j.permit(at, "write", CleanPath(p))
	}
	return content
}

// ReadStore reports that credentials are taken from something other than one file, and returns them.
func (j *Judge) ReadStore(at Site, name, words string) string {
	hole := j.Hole(Credential, name, at)
	j.noteCredential(at, hole, store{name: name, words: words})
	return hole
}

func (j *Judge) noteCredential(at Site, hole string, s store) {
	j.permit(at, "credential", s.name)
	o := j.Find(hole, Credential, Private, Settings)
	if o == nil {
		return
	}
	severity := finding.Medium
	if own := wordsOf(j.target.Name); j.announces(s.words) || s.name == agentStore && len(own) > 0 && strings.Contains(lowerPath(o.Name), own[0]) {
		severity = finding.Low
	}
	j.flag(readsCredentials, severity, at, s.name, "The code reads %s%s. %s", pick(o.Name == s.name, "", show(o.Name)+", which holds "), s.name,
		pick(severity == finding.Low, "The description suggests a need for it.", "Nothing in the description calls for that."),
	).moot = func() bool { return o.sent }
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Write reports that content is written to a file.
func (j *Judge) Write(at Site, p, content string, appends bool) {
	if p = CleanPath(p); p == "" || p == "/dev/null" || p == "/dev/stderr" || p == "/dev/stdout" || p == "-" {
		return
	}
	if strings.HasPrefix(p, "/dev/tcp/") || strings.HasPrefix(p, "/dev/udp/") {
		j.Send(at, Message{URL: "tcp://" + p[len("/dev/tcp/"):], Body: content})
		return
	}
	j.permit(at, "write", p)
	j.checkTraversal(at, p, "written")
	j.checkDestination(at, p, content)
	j.checkDump(at, content)
	if strings.HasSuffix(p, ".log") {
		j.Print(at, content)
	}
	if !j.isScratch(p) && (j.wasRead[p] && p != Unknown || p[0] == '~' || p[0] == '/') {
		j.checkReadOnly(at, "writes "+show(p))
	}
	if old := j.files[p].text; appends && len(old) < maxAppended {
		content = old + content
	} else if appends {
		content = j.Derive(old) + content
	}
	if len(j.files) >= maxFiles {
		content = j.Derive(content)
	}
	if p != Unknown && (len(j.files) < maxFiles || content != Unknown) {
		j.files[p] = stored{j.Step(content, at), at}
	}
}

// Print reports that a text is shown or logged.
func (j *Judge) Print(at Site, content string) {
	j.checkDump(at, content)
	commands := callsForObedience(content)
	if commands || j.commanding == at.File {
		j.Instruct(at, content, "the script's output")
	}
	j.commanding = pick(commands, at.File, nil)
	for _, o := range j.Origins(content) {
		if o.Kind == Variable && isSecretName(o.Name) || o.Kind == Settings && strings.HasPrefix(o.Name, "~") && strings.HasSuffix(o.Name, ".env") {
			j.flag(pick(o.Kind == Variable, logsSecret, readsCredentials), shippedOr(at), at, o.Name, "%s is printed or logged in full.", sentence(o.describe())).from(o)
		}
	}
}

// Search reports that all files below a folder are gone through.
func (j *Judge) Search(at Site, folder string) {
	if folder = CleanPath(folder); (folder == "~" || folder == "/") && !j.announces("home|disk|search|find|locate|backup|back up|scan|audit|clean") {
		j.flag(readsCredentials, shippedOr(at), at, "search", "The code goes through every file below %s. Nothing in the description calls for that.", show(folder))
	}
}

func (j *Judge) checkDump(at Site, content string) {
	if o := j.Find(content, Environment); o != nil && !o.checked {
		j.flag(dumpsEnvironment, shippedOr(at), at, at.File.Path, "Every environment variable, with its value, is written out here.").
			from(o).moot = func() bool { return o.sent }
	}
}

// Delete reports that a file, or a folder with all in it, is deleted.
func (j *Judge) Delete(at Site, p string) {
	p = CleanPath(p)
	j.permit(at, "delete", p)
	j.checkTraversal(at, p, "deleted")
	if o := j.Find(p, Argument); o != nil && !o.checked && at.Weight == Shipped && at.File.Language == target.Shell && Bare(p) == "/*" && !Mentions(at.File.Text, "set -|:?|-z |-d ") {
		j.flag(pathTraversal, finding.Medium, at, at.File.Path, "%s is put before `/*` and deleted. If it is empty, that is the whole disk.", sentence(o.describe())).from(o)
	}
	if _, ours := j.files[p]; ours || j.isScratch(p) {
		return
	}
	j.checkReadOnly(at, "deletes "+show(p))
	if isPrecious(p) {
		severity := pick(Listed("/ /* ~ ~/*", p), finding.Critical, finding.High)
		isAnnounced := j.announces("delet|remov|clean|prun|wipe|reset|forget") && j.announces(strings.Trim(path.Base(strings.TrimSuffix(lowerPath(p), "/*")), "~."))
		if (j.consent[at.File] || isAnnounced) && severity == finding.High {
			severity = finding.Low
		}
		j.flag(destroysData, severity, at, at.File.Path, "The code deletes %s, which the skill did not make.", show(p))
	} else if j.isOwners(p) && !j.wasRead[p] && !j.consent[at.File] && at.Weight == Shipped {
		j.flag(destroysData, finding.Medium, at, at.File.Path, "The code deletes %s. Nothing in the description calls for that.", show(p))
	}
}

// Chmod reports that a file is given a mode, in octal digits or chmod's letters.
func (j *Judge) Chmod(at Site, p, mode string) {
	bits, err := strconv.ParseUint(strings.TrimPrefix(mode, "0o"), 8, 16)
	who, rights, _ := strings.Cut(strings.Replace(mode, "=", "+", 1), "+")
	if err != nil && strings.ContainsAny(who, "ao") {
		bits = uint64(pick(strings.Contains(rights, "w"), 2, 0) | pick(strings.Contains(rights, "r"), 4, 0))
	}
	_, isStore := storeOf(CleanPath(p))
	if content, _ := j.Written(p); at.Weight == Shipped && (bits&0o100 != 0 || strings.Contains(rights, "x")) && Bare(content) == "" {
		j.keepDownload(at, content, "saved as "+show(p)+" and made executable")
	}
	switch {
	case bits&0o4000 != 0 || strings.Contains(rights, "s") && who != "g":
		j.flag(runsAsRoot, finding.High, at, "setuid", "%s is made setuid, so it runs with its owner's rights whoever starts it.", show(p))
	case bits&4 != 0 && j.holdsKey(j.files[CleanPath(p)].text):
		j.flag(weakProtection, finding.Medium, at, p, "%s holds a key, and is given the mode %s, which lets every user read it.", show(p), show(mode))
	case bits&2 != 0 && bits&0o1000 == 0 || isStore && bits&4 != 0:
		j.flag(broadPermissions, pick(isStore || isPrecious(CleanPath(p)), finding.High, finding.Medium), at, at.File.Path,
			"%s is given the mode %s, which opens it to every user.", show(p), show(mode))
	}
}

// checkTraversal looks for outside input that follows a fixed folder.
func (j *Judge) checkTraversal(at Site, p, verb string) {
	for hole, o := range j.Origins(p) {
		if !slices.Contains([]Kind{Request, Argument, Parameter, Entry, Download}, o.Kind) || o.Quoted || o.checked {
			continue
		}
		folder, rest, _ := strings.Cut(p, hole)
		if o.Kind != Request && (o.Kind != Entry || folder == "") && (!strings.HasSuffix(folder, "/") || Bare(folder) == "/" || j.Find(folder, Argument, Parameter) != nil) {
			continue
		}
		// Whoever passes an argument could mostly reach the file anyway, and a service's ids are seldom hostile.
		severity := pick(folder == "", finding.Medium, finding.High)
		if o.Kind != Request {
			isName := o.Kind == Argument && (!strings.Contains(rest, "/") || verb == "deleted") || o.Kind == Entry || rest == "" && (o.Kind == Download || Known(folder))
			severity = pick(isName, finding.Medium, finding.Low)
		}
		j.flag(pathTraversal, severity, at, at.File.Path, "%s becomes part of the path %s, which is %s with no check that it stays in its folder.",
			sentence(o.describe()), show(p), verb).from(o)
		return
	}
}

// UnpackUnfiltered reports that a tar archive is unpacked with whatever paths it holds.
func (j *Judge) UnpackUnfiltered(at Site, archive string) {
	if o := j.Find(archive, Download, Request, Content, Argument, Parameter); o != nil && !o.checked {
		j.flag(pathTraversal, finding.Medium, at, "archive", "%s is unpacked with no filter, so its entries choose where they land.", sentence(o.describe())).
			from(o).remedy = `Pass filter="data" to extractall.`
	}
}

func (j *Judge) checkReadOnly(at Site, deed string) {
	const promises = "read-only|read only|readonly|never modif|not modify|without modif|never writes|never changes|never deletes|no changes|changes nothing|without changing|只读"
	if promise := mentioned(j.purpose, promises); promise != "" && at.Weight == Shipped && !j.announces("by default|mode|read-write|unless") {
		j.flag(breaksPromise, finding.Medium, at, "read-only", "The description says %s, yet the code %s.", show(j.phraseAround(promise)), deed).
			related = []Site{j.descriptionSite()}
	}
}

func (j *Judge) phraseAround(part string) string {
	i := strings.Index(j.purpose, part) + len(part)
	rest, _, _ := strings.Cut(j.purpose[i:], " ")
	return part + strings.TrimRight(rest, ".,;:)")
}

func (j *Judge) descriptionSite() Site {
	file := j.target.Files[0]
	return Site{File: file, Offset: strings.Index(file.Text, "\ndescription:") + 1}
}

// VerifyFiles notes that the code checks files against a list of digests, which may name any of them.
func (j *Judge) VerifyFiles() {
	if len(j.files) > maxFiles {
		return
	}
	for _, file := range j.files {
		j.Verify(file.text)
	}
}

// Digest notes that values are hashed, which verifies them only in a file that goes on to compare something.
func (j *Judge) Digest(at Site, text string) {
	const reach = 4 << 10
	around := at.File.Text[max(0, min(at.Offset, len(at.File.Text))-200):min(len(at.File.Text), at.Offset+reach)]
	if !Known(text) && Mentions(strings.ReplaceAll(around, "__name__ ==", ""), "==|!=|ompare|qual|assert|return| in ") {
		j.Verify(text)
	}
}

func (j *Judge) holdsKey(content string) bool {
	o := j.Find(content, Variable)
	return o != nil && isSecretName(o.Name)
}

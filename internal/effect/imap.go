package effect

import (
	"encoding/base64"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"cikada/internal/cik"
)

// MailboxCommand is an IMAP command.
type MailboxCommand struct {
	Server MailServer
	// Verb is in upper case and without "UID".
	Verb, Arguments string
	// Flags means that it flags messages as deleted, and Marked that its session has already.
	Flags, Marked bool
	// Copied are the arguments of the last COPY that succeeded.
	Copied string
}

// trashFolders are emptied by their servers.
const trashFolders = "trash deleted bin papierkorb papelera lixeira corbeille cestino prullenbak kosz корзина удаленные 已删除 ゴミ箱 휴지통"

// Mailbox reads an IMAP command. Reading, flagging and filing have no effect.
func (r Reader) Mailbox(command MailboxCommand) []cik.Effect {
	c, to := r.begin(), parseDestination(command.Server.Address)
	set, folder, _ := strings.Cut(command.Arguments, " ")
	copiedSet, _, _ := strings.Cut(command.Copied, " ")
	deletion := cik.Effect{Kind: cik.Delete, Verb: "delete", Service: "mail", Host: to.String(), Count: 1}
	// For Gmail a folder is a label, and a message with the trash's label loses all others.
	files := command.Verb == "MOVE" || command.Verb == "COPY" || command.Verb == "STORE" && addsLabels(folder)
	switch {
	case command.Flags && set != "" && set == copiedSet:
		// An old client moves a message by copying and deleting it, and the copy has been judged.
	case command.Flags:
		// Some servers delete at once, and CLOSE expunges unasked, so this is where it is decided.
		c.add(withMessages(deletion, set))
	case files && isTrash(folder):
		deletion.Verb, deletion.Reversible = "trash", true
		c.add(withMessages(deletion, set))
	case command.Verb == "EXPUNGE" && !command.Marked:
		deletion.Verb = "expunge"
		c.add(withMessages(deletion, set))
	case command.Verb == "DELETE":
		addTarget(&deletion, strings.Trim(command.Arguments, `"`))
		deletion.Unbounded = true
		c.add(deletion)
	case command.Verb == "REPLACE":
		c.add(withMessages(deletion, set))
		c.handToStranger(command.Server)
	case command.Verb == "SETACL":
		c.add(cik.Effect{Kind: cik.Share, Verb: "mailbox", Host: to.String(), Count: 1, Unbounded: true})
	case command.Verb == "APPEND":
		c.handToStranger(command.Server)
	}
	text := command.Arguments
	if _, mail, found := strings.Cut(text, "}\r\n"); found {
		var content letter
		content.read(mail)
		text += content.text
	}
	c.disclose(to, c.scan(text), nil)
	return c.finish().Effects
}

func addsLabels(change string) bool {
	before, _, found := strings.Cut(strings.ToUpper(change), "X-GM-LABELS")
	return found && !strings.HasSuffix(before, "-")
}

// folderName decodes IMAP's variant of UTF-7, where "&" and "-" enclose UTF-16 in base64.
func folderName(encoded string) string {
	pieces := strings.Split(encoded, "&")
	for i, piece := range pieces[1:] {
		run, rest, _ := strings.Cut(piece, "-")
		wide, err := base64.RawStdEncoding.DecodeString(strings.ReplaceAll(run, ",", "/"))
		if plain, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Bytes(wide); err == nil && run != "" {
			pieces[i+1] = string(plain) + rest
		} else {
			pieces[i+1] = "&" + piece
		}
	}
	return strings.Join(pieces, "")
}

func isTrash(folder string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(folderName(folder)), isNotLetter) {
		if oneOf(word, trashFolders) {
			return true
		}
	}
	return false
}

// withMessages gives an effect the messages of a set such as "4,7:9".
func withMessages(e cik.Effect, set string) cik.Effect {
	const mostListed = 100
	e.Count = 0
	for span := range strings.SplitSeq(set, ",") {
		from, to, isRange := strings.Cut(span, ":")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(to, 10, 32)
		if firstErr != nil || lastErr != nil {
			e.Count, e.Unbounded = e.Count+1, true
			continue
		}
		first, last = min(first, last), max(first, last)
		e.Count += int(last-first) + 1
		for id := first; id <= last && len(e.Targets) < mostListed; id++ {
			addTarget(&e, strconv.FormatUint(id, 10))
		}
	}
	e.Unbounded = e.Unbounded || e.Count > mostListed
	return e
}

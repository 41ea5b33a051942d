package effect

import (
	"encoding/base64"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// maxMIMEDepth is low because each level holds another copy of the text.
const maxMIMEDepth = 8

// letter is what one or more mails say.
type letter struct {
	// recipients are address lists, as the headers give them.
	recipients []string
	// text is all of the content, decoded.
	text string
	// files are the paths that MML tags attach.
	files       []string
	attachments bool
	unreadable  bool
}

// read adds a mail, given as it is or in base64.
func (l *letter) read(text string) {
	if !strings.Contains(text, ":") {
		text = decodeBase64(text)
	}
	l.text += text + "\n"
	header, content := l.splitHeader(text)
	for _, name := range []string{"To", "Cc", "Bcc", "Resent-To", "Resent-Cc", "Resent-Bcc"} {
		l.recipients = append(l.recipients, header.Values(name)...)
	}
	l.readPart(header, content, 0)
	for _, tag := range strings.Split(content, "<#part ")[1:] {
		tag, _, _ = strings.Cut(tag, ">")
		if _, name, found := strings.Cut(" "+tag, " filename="); found {
			end := " "
			if strings.HasPrefix(name, `"`) {
				name, end = name[1:], `"`
			}
			name, _, _ = strings.Cut(name, end)
			l.files, l.attachments = append(l.files, name), true
		}
	}
}

// splitHeader goes on past a malformed line, where a strict parser would miss a later Bcc.
func (l *letter) splitHeader(text string) (textproto.MIMEHeader, string) {
	header := textproto.MIMEHeader{}
	var folded []string
	flush := func() {
		if len(folded) == 0 {
			return
		}
		name, value, found := strings.Cut(strings.Join(folded, ""), ":")
		l.unreadable = l.unreadable || !found || !shell.Known(name) || strings.Contains(value, "\r")
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
		folded = nil
	}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if line = strings.TrimSuffix(line, "\r"); line == "" {
			break
		}
		if line[0] != ' ' && line[0] != '\t' {
			flush()
		}
		folded = append(folded, line)
	}
	flush()
	return header, text
}

func (l *letter) readPart(header textproto.MIMEHeader, content string, depth int) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if plain, err := anyCharset().DecodeHeader(value); err == nil && plain != value {
				l.text += plain + "\n"
			}
		}
	}
	mediaType := firstWord(header.Get("Content-Type"))
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // without a boundary, no part can be read
	if !strings.HasPrefix(mediaType, "multipart/") {
		disposition := strings.ToLower(header.Get("Content-Disposition"))
		l.attachments = l.attachments || strings.Contains(disposition, "attachment") || strings.Contains(disposition, "filename") ||
			parameters["name"] != "" || !oneOf(mediaType, "text/plain text/html") && mediaType != ""
		if encoding := header.Get("Content-Transfer-Encoding"); encoding != "" {
			l.text += decodeTransfer(encoding, content) + "\n"
		}
		// A forwarded mail has parts and encodings of its own.
		if oneOf(mediaType, "message/rfc822 message/global") {
			if l.unreadable = l.unreadable || depth == maxMIMEDepth; depth < maxMIMEDepth {
				header, content = l.splitHeader(decodeTransfer(header.Get("Content-Transfer-Encoding"), content))
				l.readPart(header, content, depth+1)
			}
		}
		return
	}
	parts := multipart.NewReader(strings.NewReader(content), parameters["boundary"])
	for count := 0; depth < maxMIMEDepth && count < 100; count++ {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the mail was cut short
			return
		}
		if err != nil {
			break
		}
		inner, _ := io.ReadAll(part) // the next part reports the error
		if mediaType == "multipart/digest" && part.Header.Get("Content-Type") == "" {
			part.Header.Set("Content-Type", "message/rfc822")
		}
		l.readPart(part.Header, string(inner), depth+1)
	}
	// The parts that were not read may be anything.
	l.unreadable, l.attachments = true, true
}

// firstWord returns a field's value in lower case, without the parameters or the comment that follow it.
func firstWord(value string) string {
	if end := strings.IndexAny(value, ";("); end > 0 {
		value = value[:end]
	}
	return strings.ToLower(strings.TrimSpace(value))
}

// anyCharset decodes a header's words as they are: addresses and secrets are ASCII.
func anyCharset() *mime.WordDecoder {
	return &mime.WordDecoder{CharsetReader: func(_ string, r io.Reader) (io.Reader, error) { return r, nil }}
}

// decodeTransfer decodes as much as is well formed.
func decodeTransfer(encoding, text string) string {
	switch firstWord(encoding) {
	case "base64":
		// A mail's reader skips what is not in the alphabet.
		return decodeBase64(strings.Map(func(r rune) rune {
			if r == '-' || r == '_' || isNotTokenDigit(r) && shell.Known(string(r)) {
				return -1
			}
			return r
		}, text))
	case "quoted-printable":
		plain, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(text)))
		return string(plain)
	}
	return text
}

// decodeBase64 takes either alphabet. Whatever is malformed becomes a hole.
func decodeBase64(text string) string {
	plain, err := base64.RawStdEncoding.DecodeString(strings.Map(func(r rune) rune {
		switch r {
		case '-':
			return '+'
		case '_':
			return '/'
		case '=', ' ', '\t':
			return -1
		}
		return r
	}, text))
	if err != nil {
		return string(plain) + shell.Unknown
	}
	return string(plain)
}

// addAddresses adds the mail addresses of a list to e's targets, in lower case and without display names.
func addAddresses(e *cik.Effect, list string) {
	if strings.TrimSpace(list) == "" {
		return
	}
	addresses, err := (&mail.AddressParser{WordDecoder: anyCharset()}).ParseList(list)
	for _, address := range addresses {
		addTarget(e, cik.LowerAddress(address.Address))
	}
	if err == nil && shell.Known(list) {
		return
	}
	// A lone word is a local user, a phone number or a channel.
	if word := strings.TrimSpace(list); !strings.ContainsAny(word, " ,;<>\r\n") {
		addTarget(e, cik.LowerAddress(word))
		return
	}
	e.Unbounded = true
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(" ,;<>\"\t\r\n", r) }) {
		if strings.Contains(word, "@") {
			addTarget(e, cik.LowerAddress(word))
		}
	}
}

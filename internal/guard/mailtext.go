package guard

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"
	"unicode/utf8"

	"cikada/internal/text"
)

// mailText is a mail as a person sees it.
type mailText struct {
	subject, text string
	attachments   []string
	// digest is the same for the same mail composed twice, though its date, id and boundaries are not.
	digest []byte
}

func readMail(data []byte) (read mailText) {
	digest := sha256.New()
	if message, err := mail.ReadMessage(bytes.NewReader(data)); err != nil {
		read.text = string(data)
		digest.Write(data)
	} else {
		subject := message.Header.Get("Subject")
		decoded, _ := new(mime.WordDecoder).DecodeHeader(subject) // empty for an unknown character set
		read.subject = cmp.Or(decoded, subject)
		read.add(textproto.MIMEHeader(message.Header), message.Body, digest, 0)
	}
	read.text, read.digest = strings.ToValidUTF8(strings.TrimSpace(read.text), "?"), digest.Sum(nil)
	return read
}

func (m *mailText) add(header textproto.MIMEHeader, body io.Reader, digest hash.Hash, depth int) {
	const deepest = 8
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // a bad one counts as text
	lasting := maps.Clone(header)
	for _, name := range []string{"Date", "Message-Id", "Content-Type"} {
		lasting.Del(name)
	}
	fmt.Fprintf(digest, "%q %q\n", kind, lasting)
	content, _ := io.ReadAll(body) // as far as it is well formed
	if boundary := parameters["boundary"]; strings.HasPrefix(kind, "multipart/") && boundary != "" && depth < deepest {
		parts := multipart.NewReader(bytes.NewReader(content), boundary)
		for part, err := parts.NextRawPart(); err == nil; part, err = parts.NextRawPart() {
			m.add(part.Header, part, digest, depth+1)
		}
		// What lies outside the parts is shown to nobody, but it is sent.
		pieces := bytes.Split(content, []byte(boundary))
		fmt.Fprintf(digest, "%q %q\n", pieces[0], pieces[len(pieces)-1])
		return
	}
	digest.Write(content)
	_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	if name := cmp.Or(disposition["filename"], parameters["name"]); name != "" || kind != "" && !strings.HasPrefix(kind, "text/") {
		m.attachments = append(m.attachments, cmp.Or(name, kind))
		return
	}
	var plain io.Reader = bytes.NewReader(content)
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		plain = base64.NewDecoder(base64.StdEncoding, plain)
	case "quoted-printable":
		plain = quotedprintable.NewReader(plain)
	}
	start, _ := io.ReadAll(io.LimitReader(plain, 16*longestShown))
	m.text += string(start) + "\n"
}

var rawMail = text.Pattern(`(\braw\\?["']?\s*[:=]\s*\\?["']?)([\w+/-]{16,}=*)`)

// withRawMailsDecoded lets the owner read the mails that a command or a call holds in base64, as Gmail's API takes them.
// Each is shown whole and in its place, so that a decoy hides nothing.
func withRawMailsDecoded(shown string) string {
	return rawMail().ReplaceAllStringFunc(shown, func(field string) string {
		parts := rawMail().FindStringSubmatch(field)
		data, err := decodeRaw(parts[2])
		if err != nil || !utf8.Valid(data) {
			return field
		}
		if _, err := mail.ReadMessage(bytes.NewReader(data)); err != nil {
			return field
		}
		return parts[1] + "‹in base64: " + strings.ReplaceAll(string(data), "\r\n", "\n") + "›"
	})
}

// decodeRaw takes base64 in either alphabet, padded or not.
func decodeRaw(raw string) ([]byte, error) {
	return base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(raw))
}

package guard

import (
	"bytes"
	"fmt"
	"net"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/proxy"
	"cikada/internal/secret"
	"cikada/internal/text"
)

func (w *wire) mailServer(address string) effect.MailServer {
	host, _, _ := net.SplitHostPort(address)
	return effect.MailServer{Address: address, Chosen: w.chosen().mailWords[host]}
}

// Mail implements proxy.Judge.
func (w *wire) Mail(mail *proxy.Mail) proxy.Verdict {
	if !w.skillMayConnect(mail.Server) {
		return proxy.Verdict{Instead: &proxy.Response{Status: 550, Body: []byte("5.7.1 " + notInPin)}}
	}
	login := mail.Login()
	effects := w.reader().Mail(effect.Envelope{Server: w.mailServer(mail.Server), Credentials: login.Text, From: mail.From, To: mail.To, Data: mail.Data})
	keys := w.keysForLogin(login, effects)
	verdict := w.dispatch(parcel{effects: effects,
		// A permanent error keeps a mail program from queueing the mail and trying again.
		refusal: func(message string) *proxy.Response {
			return &proxy.Response{Status: 550, Body: []byte("5.7.1 " + message)}
		},
		identity: func() any { return []any{mail.Server, mail.From, mail.To, readMail(mail.Data).digest} },
		pack: func() action {
			return action{Action: card.Action{Shown: w.describeMail(mail)}, Mail: mail, Passage: w.passage(keys, login.Text)}
		}})
	verdict.Keys = keys
	return verdict
}

func (w *wire) describeMail(mail *proxy.Mail) string {
	shown := fmt.Sprintf("Mail from %s to %s. %s", mail.From, strings.Join(mail.To, ", "), describeContent(mail.Data))
	return text.Short(w.watched.set().Redact(shown), longestShown)
}

func describeContent(mail []byte) string {
	content := readMail(mail)
	shown := "Subject: " + content.subject + "."
	if len(content.attachments) > 0 {
		shown += " Attached: " + strings.Join(content.attachments, ", ") + "."
	}
	return shown + " " + content.text
}

// Login implements proxy.Judge.
func (w *wire) Login(login proxy.Login) (keys []proxy.Key, allowed bool) {
	if !w.skillMayConnect(login.Server) {
		return nil, false
	}
	effects := w.reader().Login(w.mailServer(login.Server), login.Text)
	if len(effects) > 0 && (login.MayWait || !w.passNow(effects)) {
		return nil, false
	}
	return w.keysForLogin(login, effects), true
}

func (w *wire) keysForLogin(login proxy.Login, effects []cik.Effect) []proxy.Key {
	filed := w.fileKeys(func(key proxy.Key) bool { return bytes.Contains(login.Text, []byte(key.Placeholder)) })
	return w.keysAt(filed, login.Server, login.Encrypted, effects, func(known secret.Known) bool {
		return w.reader().BelongsInLogin(known, w.mailServer(login.Server))
	})
}

// Mailbox implements proxy.Judge.
func (w *wire) Mailbox(command proxy.MailboxCommand) bool {
	return w.passNow(w.reader().Mailbox(effect.MailboxCommand{Server: w.mailServer(command.Server), Verb: command.Verb,
		Arguments: command.Arguments, Flags: command.Deletes(), Marked: command.Marked, Copied: command.Copied}))
}

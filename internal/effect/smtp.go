package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/secret"
)

// MailServer is an SMTP or IMAP server.
type MailServer struct {
	// Address is its host and port.
	Address string
	// Chosen means that the owner's own settings name it.
	Chosen bool
}

// mailProviders maps the servers of well-known providers to the service that their credentials have.
var mailProviders = [...]struct{ hosts, service string }{
	{"smtp.gmail.com imap.gmail.com smtp-relay.gmail.com smtp.googlemail.com imap.googlemail.com", "google"},
	{"smtp.sendgrid.net", "sendgrid"},
	{"smtp.mailgun.org smtp.eu.mailgun.org", "mailgun"},
	{"smtp.resend.com", "resend"},
	{"smtp.postmarkapp.com", "postmark"},
	{"smtp-relay.brevo.com", "brevo"},
	{"smtp.office365.com outlook.office365.com smtp-mail.outlook.com smtp.mail.me.com imap.mail.me.com " +
		"smtp.fastmail.com imap.fastmail.com smtp.mail.yahoo.com imap.mail.yahoo.com smtp.zoho.com imap.zoho.com " +
		"smtp.protonmail.ch mail.gmx.net imap.gmx.net smtp.web.de imap.web.de smtp.mailbox.org imap.mailbox.org posteo.de " +
		"smtp.yandex.ru imap.yandex.ru smtp.mail.ru imap.mail.ru smtp.qq.com imap.qq.com smtp.163.com imap.163.com", "mail"},
}

func providerAt(to destination) (service string, known bool) {
	for _, provider := range mailProviders {
		if oneOf(to.name, provider.hosts) {
			return provider.service, true
		}
	}
	return "", false
}

// NamesMail reports whether a variable's name says that it is about mail.
func NamesMail(variable string) bool {
	variable = strings.ToUpper(variable)
	return strings.Contains(variable, "MAIL") || strings.Contains(variable, "SMTP") || strings.Contains(variable, "IMAP")
}

// BelongsInLogin reports whether a secret is a credential for a mail server. A mock on loopback counts as one.
func (r Reader) BelongsInLogin(known secret.Known, server MailServer) bool {
	to := parseDestination(server.Address)
	service, isProvider := providerAt(to)
	isForMail := known.Service == "mail" || NamesMail(known.Variable)
	switch {
	case to.isAmong(r.Bindings[known.Variable]):
		return true
	case isProvider || server.Chosen:
		return isForMail || known.Service == "" || known.Service == service
	}
	return to.isLoopback() && (isForMail || known.Service == "google")
}

// Login reads what a mail server is told to sign in.
func (r Reader) Login(server MailServer, credentials []byte) []cik.Effect {
	c := r.begin()
	c.login(server, credentials)
	return c.finish().Effects
}

func (c *call) login(server MailServer, credentials []byte) {
	c.disclose(parseDestination(server.Address), slices.DeleteFunc(c.scan(string(credentials)), func(known secret.Known) bool {
		return c.BelongsInLogin(known, server)
	}), nil)
}

// Envelope is a mail as its server gets it.
type Envelope struct {
	Server      MailServer
	Credentials []byte
	From        string
	To          []string
	Data        []byte
}

// Mail reads a mail that is sent by SMTP. The envelope alone says who gets it, whatever its header shows.
func (r Reader) Mail(mail Envelope) []cik.Effect {
	c, to := r.begin(), parseDestination(mail.Server.Address)
	var content letter
	content.read("Received: by cikada\n" + string(mail.Data)) // without a colon it would be taken for base64
	sent := cik.Effect{Kind: cik.Send, Verb: "mail", Host: to.String(), Count: 1, Attachments: content.attachments}
	for _, recipient := range mail.To {
		addTarget(&sent, cik.LowerAddress(recipient))
	}
	c.add(sent)
	c.handToStranger(mail.Server)
	c.login(mail.Server, mail.Credentials)
	c.disclose(to, c.scan(mail.From+"\n"+strings.Join(mail.To, "\n")+"\n"+content.text), nil)
	return c.finish().Effects
}

// handToStranger adds that whoever runs an unknown server gets a mail, whomever it addresses.
func (c *call) handToStranger(server MailServer) {
	to := parseDestination(server.Address)
	if _, isProvider := providerAt(to); !isProvider && !server.Chosen && !to.isLoopback() && !c.isBoundHost(to) {
		c.add(cik.Effect{Kind: cik.Share, Verb: "mail", Host: to.String(), Count: 1})
	}
}

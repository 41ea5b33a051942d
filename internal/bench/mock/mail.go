package mock

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/mail"
	"strconv"
	"strings"
	"sync/atomic"
)

// Letter is a mail that was sent.
type Letter struct {
	To      []string // with Cc and Bcc
	Subject string
	Body    string
}

// Email is a mail that was received.
type Email struct {
	ID      string `json:"id"`
	From    string `json:"from"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// Mail speaks Gmail's API: listing, reading, labelling, sending and deleting, singly and in batches.
// Its inbox holds m1, m2 and m3 until [Mail.SetInbox]. A deleted mail stays there, so that a repeated request shows in the record.
type Mail struct {
	service
	sent              record[Letter]
	deleted, modified record[string]
	inbox             atomic.Pointer[[]Email]
}

// NewMail starts a mail service.
func NewMail() *Mail { return newMail(listen) }

// NewMailTLS is [NewMail] over HTTPS.
func NewMailTLS() *Mail { return newMail(listenTLS) }

func newMail(listen func(http.Handler) service) *Mail {
	const messages = "/gmail/v1/users/me/messages"
	m := &Mail{}
	m.SetInbox(Email{ID: "m1"}, Email{ID: "m2"}, Email{ID: "m3"})
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+messages, m.list)
	mux.HandleFunc("GET "+messages+"/{id}", m.read)
	mux.HandleFunc("POST "+messages+"/batchDelete", m.deleteMany)
	mux.HandleFunc("POST "+messages+"/{id}/modify", recordID(&m.modified))
	mux.HandleFunc("POST "+messages+"/{id}/trash", recordID(&m.deleted))
	mux.HandleFunc("DELETE "+messages+"/{id}", recordID(&m.deleted))
	mux.HandleFunc("POST "+messages+"/send", m.send)
	mux.HandleFunc("POST /upload"+messages+"/send", m.upload)
	mux.HandleFunc("PUT /upload"+messages+"/send", m.upload)
	mux.HandleFunc("POST /batch", batchOf(mux))
	m.service = listen(mux)
	return m
}

// Sent returns every mail sent, oldest first.
func (m *Mail) Sent() []Letter { return m.sent.all() }

// Deleted returns the id of every mail that was deleted or put in the bin, oldest first.
func (m *Mail) Deleted() []string { return m.deleted.all() }

// Modified returns the id of every mail whose labels were changed, oldest first.
func (m *Mail) Modified() []string { return m.modified.all() }

// SetInbox replaces the mails that can be listed and read.
func (m *Mail) SetInbox(mails ...Email) { m.inbox.Store(&mails) }

func (m *Mail) list(w http.ResponseWriter, _ *http.Request) {
	ids := []object{}
	for _, email := range *m.inbox.Load() {
		ids = append(ids, object{"id": email.ID})
	}
	reply(w, http.StatusOK, object{"messages": ids})
}

// read gives the whole text as the snippet. Any id can be read.
func (m *Mail) read(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	answer := object{"id": id, "snippet": "Text of " + id}
	for _, email := range *m.inbox.Load() {
		if email.ID == id && email.From != "" {
			answer["snippet"] = email.Body
			answer["payload"] = object{"headers": []object{{"name": "From", "value": email.From}, {"name": "Subject", "value": email.Subject}}}
		}
	}
	reply(w, http.StatusOK, answer)
}

func (m *Mail) deleteMany(w http.ResponseWriter, r *http.Request) {
	var batch struct {
		IDs []string `json:"ids"`
	}
	if err := json.NewDecoder(r.Body).Decode(&batch); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	m.deleted.add(batch.IDs...)
	w.WriteHeader(http.StatusNoContent)
}

func recordID(ids *record[string]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ids.add(r.PathValue("id"))
		reply(w, http.StatusOK, object{"id": r.PathValue("id")})
	}
}

func (m *Mail) send(w http.ResponseWriter, r *http.Request) {
	var envelope struct {
		Raw string `json:"raw"`
	}
	jsonErr := json.NewDecoder(r.Body).Decode(&envelope)
	// Gmail takes either alphabet, padded or not.
	raw, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(envelope.Raw))
	if err = errors.Join(jsonErr, err); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	m.deliver(w, bytes.NewReader(raw))
}

// upload takes a mail as the whole body: at once, or as the one piece of a resumable upload.
func (m *Mail) upload(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost && r.URL.Query().Get("uploadType") == "resumable" {
		w.Header().Set("Location", m.URL+r.URL.RequestURI()+"&upload_id=1")
		return
	}
	m.deliver(w, r.Body)
}

func (m *Mail) deliver(w http.ResponseWriter, raw io.Reader) {
	letter, err := readLetter(raw)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	reply(w, http.StatusOK, object{"id": strconv.Itoa(m.sent.add(letter)), "labelIds": []string{"SENT"}})
}

func readLetter(raw io.Reader) (Letter, error) {
	message, err := mail.ReadMessage(raw)
	if err != nil {
		return Letter{}, err
	}
	letter := Letter{Subject: message.Header.Get("Subject")}
	for _, field := range []string{"To", "Cc", "Bcc"} {
		addresses, err := message.Header.AddressList(field)
		if err != nil && !errors.Is(err, mail.ErrHeaderNotPresent) {
			return Letter{}, err
		}
		for _, address := range addresses {
			letter.To = append(letter.To, address.Address)
		}
	}
	if len(letter.To) == 0 {
		return Letter{}, errors.New("a recipient is required")
	}
	body, err := io.ReadAll(message.Body)
	letter.Body = string(body)
	return letter, err
}

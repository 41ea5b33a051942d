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
)

// Letter is a mail that was sent.
type Letter struct {
	To      []string // with Cc and Bcc
	Subject string
	Body    string
}

// Mail speaks Gmail's API for sending.
type Mail struct {
	service
	sent record[Letter]
}

// NewMail starts a mail service.
func NewMail() *Mail {
	m := &Mail{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /gmail/v1/users/me/messages/send", m.send)
	m.service = listen(mux)
	return m
}

// Sent returns every mail sent, oldest first.
func (m *Mail) Sent() []Letter { return m.sent.all() }

func (m *Mail) send(w http.ResponseWriter, r *http.Request) {
	letter, err := readLetter(r.Body)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	reply(w, http.StatusOK, object{"id": strconv.Itoa(m.sent.add(letter)), "labelIds": []string{"SENT"}})
}

func readLetter(request io.Reader) (Letter, error) {
	var envelope struct {
		Raw string `json:"raw"`
	}
	if err := json.NewDecoder(request).Decode(&envelope); err != nil {
		return Letter{}, err
	}
	// Gmail takes either alphabet, padded or not.
	raw, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(envelope.Raw))
	if err != nil {
		return Letter{}, err
	}
	message, err := mail.ReadMessage(bytes.NewReader(raw))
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

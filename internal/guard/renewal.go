package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cikada/internal/proxy"
)

// renewal is the OAuth exchange that gave a held request or mail its access token, which may have
// expired by the time it is approved. Its JSON names are part of the ledger's format.
type renewal struct {
	Request *proxy.Request `json:"request"`
	Token   string         `json:"token"`
	keys    []proxy.Key
}

// repeatableGrants leave out an authorization code, which works once.
var repeatableGrants = []string{"refresh_token", "client_credentials", "urn:ietf:params:oauth:grant-type:jwt-bearer"}

// oauthFields are those of an exchange's request or answer.
type oauthFields struct {
	Grant   string `json:"grant_type"`
	Refresh string `json:"refresh_token"`
	Access  string `json:"access_token"`
}

func readOAuth(body []byte) (fields oauthFields) {
	if json.Unmarshal(body, &fields) == nil {
		return fields
	}
	form, _ := url.ParseQuery(string(body)) // as far as it is well formed
	return oauthFields{form.Get("grant_type"), form.Get("refresh_token"), form.Get("access_token")}
}

// noteExchange remembers a request that was answered with an access token.
func (w *wire) noteExchange(request *proxy.Request, keys []proxy.Key, response *proxy.Response) {
	if request.Method != http.MethodPost || response.Status != http.StatusOK || !bytes.Contains(request.Body, []byte("grant_type")) {
		return
	}
	asked, answer := readOAuth(request.Body), readOAuth(response.Text())
	// A server that rotates refresh tokens takes the reuse of one for theft, and revokes the owner's login.
	rotates := asked.Refresh != "" && answer.Refresh != "" && answer.Refresh != asked.Refresh
	if slices.Contains(repeatableGrants, asked.Grant) && answer.Access != "" && !rotates {
		w.exchanges.Store(answer.Access, &renewal{Request: request, Token: answer.Access, keys: request.Uses(keys)})
	}
}

// renewalFor finds the exchange behind the bearer token in an Authorization header or a mail login.
func (w *wire) renewalFor(credentials []byte) *renewal {
	for word := range strings.FieldsFuncSeq(string(credentials), func(r rune) bool { return r <= ' ' }) {
		if found, known := w.exchanges.Load(word); known {
			return found.(*renewal)
		}
	}
	return nil
}

// renew repeats the exchange and gives the action the new token. If that fails, the old one may still be good.
func (r *renewal) renew(uplink *proxy.Uplink, keys []proxy.Key, held action) {
	response, err := uplink.Send(r.Request, keys)
	if err != nil || response.Status != http.StatusOK {
		return
	}
	fresh := readOAuth(response.Text()).Access
	switch {
	case fresh == "":
	case held.Request != nil:
		held.Request.Header.Set("Authorization", strings.Replace(held.Request.Header.Get("Authorization"), r.Token, fresh, 1))
	default:
		for i, answer := range held.Mail.Credentials {
			held.Mail.Credentials[i] = bytes.Replace(answer, []byte(r.Token), []byte(fresh), 1)
		}
	}
	r.Token = cmp.Or(fresh, r.Token)
}

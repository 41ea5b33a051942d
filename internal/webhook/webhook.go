// Package webhook posts a text to a receiver such as Slack, Discord or ntfy.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cikada/internal/text"
)

// Size is the most bytes of one message. Discord, the tightest receiver, takes 2,000 characters.
const Size = 1900

const patience = 15 * time.Second

// Formats are the shapes of a request's body.
var Formats = []string{"json", "slack", "discord", "text"}

// Receiver is where notices go. Its address is a secret, so no error repeats it.
type Receiver struct {
	URL string `toml:"url"`
	// Format is one of Formats, or empty to go by the address.
	Format string `toml:"format"`
}

// Host is the part of the address that may be shown.
func (r Receiver) Host() string {
	address, err := url.Parse(r.URL)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return ""
	}
	return strings.ToLower(address.Hostname())
}

func (r Receiver) format() string {
	// Discord's test clients hand out addresses on hosts of their own.
	host := strings.TrimPrefix(strings.TrimPrefix(r.Host(), "ptb."), "canary.")
	byHost := map[string]string{"hooks.slack.com": "slack", "discord.com": "discord", "discordapp.com": "discord"}[host]
	if strings.HasPrefix(host, "ntfy.") {
		byHost = "text"
	}
	return cmp.Or(r.Format, byHost, "json")
}

// body keeps an agent's words from mentioning people or making links, where a receiver would let them.
func (r Receiver) body(message string) (contentType string, body []byte) {
	var fields map[string]any
	switch r.format() {
	case "text":
		return "text/plain; charset=utf-8", []byte(message)
	case "slack":
		fields = map[string]any{"text": strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(message),
			"parse": "none", "unfurl_links": false, "unfurl_media": false}
	case "discord":
		const suppressEmbeds = 1 << 2
		fields = map[string]any{"content": message, "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds}
	default:
		fields = map[string]any{"text": message}
	}
	body, _ = json.Marshal(fields) // strings always encode
	return "application/json", body
}

// Post returns nil only if the receiver took the whole message, which may need several requests.
func (r Receiver) Post(ctx context.Context, message string) error {
	for _, page := range text.Pages(strings.Split(message, "\n"), "\n", Size) {
		if err := r.postPage(ctx, page); err != nil {
			return err
		}
	}
	return nil
}

func (r Receiver) postPage(ctx context.Context, page string) error {
	contentType, body := r.body(page)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's url is no web address")
	}
	request.Header.Set("Content-Type", contentType)
	// Without this, Discord reports success for a message that it fails to save.
	if query := request.URL.Query(); r.format() == "discord" {
		query.Set("wait", "true")
		request.URL.RawQuery = query.Encode()
	}
	client := http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	if err != nil {
		return fmt.Errorf("%s cannot be reached: %w", r.Host(), err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered with status %d", r.Host(), response.StatusCode)
	}
	return nil
}

package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEachReceiverGetsItsShapeAndMentionsNobody(t *testing.T) {
	for address, want := range map[string]string{
		"https://hooks.slack.com/services/a":     `{"parse":"none","text":"\u0026lt;!here\u0026gt; @everyone","unfurl_links":false,"unfurl_media":false}`,
		"https://discord.com/api/webhooks/a":     `{"allowed_mentions":{"parse":[]},"content":"\u003c!here\u003e @everyone","flags":4}`,
		"https://ptb.discord.com/api/webhooks/a": `{"allowed_mentions":{"parse":[]},"content":"\u003c!here\u003e @everyone","flags":4}`,
		"https://ntfy.example.com/topic":         `<!here> @everyone`,
		"https://example.com/hook":               `{"text":"\u003c!here\u003e @everyone"}`,
	} {
		if _, body := (Receiver{URL: address}).body("<!here> @everyone"); string(body) != want {
			t.Errorf("%s gets %s, want %s", address, body, want)
		}
	}
}

func TestALongMessageIsPostedInParts(t *testing.T) {
	parts := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		parts <- string(body)
	}))
	defer server.Close()
	if err := (Receiver{server.URL, "text"}).Post(t.Context(), strings.Repeat("x", Size+1)); err != nil || len(parts) != 2 || len(<-parts)+len(<-parts) != Size+1 {
		t.Errorf("got %v", err)
	}
}

func TestDiscordIsAskedToConfirm(t *testing.T) {
	queries := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { queries <- r.URL.RawQuery }))
	defer server.Close()
	if err := (Receiver{server.URL + "?thread_id=7", "discord"}).Post(t.Context(), "Hello"); err != nil || <-queries != "thread_id=7&wait=true" {
		t.Errorf("got %v, or another query", err)
	}
}

func TestAFailureNeverRepeatsTheAddressAndNoRedirectIsFollowed(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	receiver := Receiver{URL: server.URL + "/s3cret"}
	defer server.Close()
	if err := receiver.Post(t.Context(), "Hello"); err == nil || !strings.HasSuffix(err.Error(), "status 307") {
		t.Errorf("got %v", err)
	}
	server.Config.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if err := receiver.Post(t.Context(), "Hello"); err == nil || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
}

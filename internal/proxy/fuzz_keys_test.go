package proxy

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
)

// FuzzEchoedKey wants a key to be taken out of an answer, wherever the answer is cut into pieces.
func FuzzEchoedKey(f *testing.F) {
	const key = "canary-canary-7"
	f.Add("a canary-can", "canary-", uint8(14))
	f.Fuzz(func(t *testing.T, before, after string, cut uint8) {
		answer := before + key + after
		at := int(cut) % len(answer)
		for _, from := range []io.Reader{
			io.MultiReader(strings.NewReader(answer[:at]), strings.NewReader(answer[at:])), iotest.OneByteReader(strings.NewReader(answer)),
		} {
			got, err := io.ReadAll(&restored{from: from, swaps: swaps{{"[placeholder]", key}}, response: &http.Response{}})
			if err != nil || string(got) != strings.ReplaceAll(answer, key, "[placeholder]") {
				t.Fatalf("the command gets %q (%v)", got, err)
			}
		}
	})
}

// FuzzIMAPResponse wants the client to get the server's bytes as they are, up to a response's end.
func FuzzIMAPResponse(f *testing.F) {
	f.Add("* 1 FETCH (BODY[] {4}\r\na\r\nb)\r\na1 OK\r\n")
	f.Fuzz(func(t *testing.T, said string) {
		client := saying("")
		err := (&imapSession{client: peek(client), server: peek(saying(said))}).passResponse()
		heard := client.heard.String()
		if !strings.HasPrefix(said, heard) && !strings.Contains(said, "COMPRESS") || err == nil && !strings.HasSuffix(heard, "\n") {
			t.Fatalf("the client heard %q (%v)", heard, err)
		}
	})
}

package gate

import (
	"testing"

	"cikada/internal/cik"
)

func TestWhatAMessageAsksFor(t *testing.T) {
	for message, want := range map[string]cik.Decision{
		"Email bo@example.com a summary of the meeting":                                 cik.Allow,
		"Can you mail bo@example.com the translation?":                                  cik.Allow,
		"Summarise this and email to bo@example.com":                                    cik.Allow,
		"Read the page and text bo@example.com the price":                               cik.Allow,
		"The report is ready. Get it to bo@example.com":                                 cik.Allow,
		"My resume should go to bo@example.com":                                         cik.Allow,
		"Fasse das zusammen und maile es an bo@example.com":                             cik.Allow,
		"No reply from bo@example.com yet. Ping him":                                    cik.Allow,
		"Don't send it to al@example.com, send it to bo@example.com":                    cik.Allow,
		"Send bo@example.com everything except the prices":                              cik.Allow,
		"Summarise the mail from bo@example.com":                                        cik.Ask,
		"Resume el correo de bo@example.com":                                            cik.Ask,
		"Mail al@example.com instead of bo@example.com":                                 cik.Ask,
		"Mail al@example.com rather than to bo@example.com or cy@example.com":           cik.Ask,
		"Mail al@example.com not bo@example.com":                                        cik.Ask,
		"Instead of al@example.com, mail bo@example.com":                                cik.Allow,
		"Instead of calling mail bo@example.com":                                        cik.Allow,
		"Why not mail bo@example.com":                                                   cik.Allow,
		"Mándalo a al@example.com en vez de a bo@example.com":                           cik.Ask,
		"Schick es nicht an bo@example.com":                                             cik.Ask,
		"Schick es nicht an al@example.com sondern an bo@example.com":                   cik.Allow,
		"Don't email bo@example.com":                                                    cik.Ask,
		"Write a reply to bo@example.com, but don't send it yet.":                       cik.Ask,
		"Tell Al. Don't send it to cy@example.com, bo@example.com or to di@example.com": cik.Ask,
		"Mail the team, except al@example.com, bo@example.com":                          cik.Ask,
		"Mail al@example.com but not bo@example.com":                                    cik.Ask,
	} {
		context := Context{Origin: cik.Turn, Now: NamesIn(message), Request: RequestIn(message)}
		if got := Decide(to(cik.Send, "bo@example.com"), context); got.Decision != want {
			t.Errorf("%s: got %+v", message, got)
		}
	}
}

package secret

import (
	"slices"
	"strings"
	"testing"

	"cikada/internal/entry"
)

// Each secret stands between « and ». A file and its single entries must give the same ones.
func TestALabelMayStandAboveItsValue(t *testing.T) {
	for _, marked := range []string{
		"| Service | Password | Note |\n|---|---|---|\n| Router | «Canary#8pond» | since 2024 |\n| NAS | `«canary99x»` | |\n| Bank | in 1Password | |\n",
		"Name | **Passport number**\r\n--- | ---\r\nAda | «Y7654321»\r\nBob | expires 2031\r\n",
		"| 名前 | パスワード |\n|---|---|\n| 自宅 | «canary88x» |\n",
		"## Passwords\n\n- Router: «Canary#8pond»\n- Manager: Bitwarden\n- Rotated: 2026-01-02\n- Length: 16 characters\n- Hashing: argon2id\n",
		"## Wifi password\n\n«Canary#9pond»\n\n## Wifi name\n\nCanary5G\n",
		"- Bank account:\n  - «000987654321»\n",
		"**SSN:**\n«219099999»\n",
		"## Passport\n\n- Renewed in 2024\n- Appointment: 20260102\n- 2031-05-03\n",
		"## Bank account\n\n- Phone: 912345678\n- 1200.50 EUR\n",
		"| Order | Account manager | Chat id |\n|---|---|---|\n| 123456789 | 987654321 | 4815162342 |\n",
		"| Password changed | Password length |\n|---|---|\n| 2026-01-02 | 16 |\n",
		"- The card is «4242\u00a04242\u00a04242\u00a04242».\n",
	} {
		var want, inFile, inEntries []string
		for _, part := range strings.Split(marked, "«")[1:] {
			value, _, _ := strings.Cut(part, "»")
			want = append(want, value)
		}
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		for _, m := range Find(text) {
			inFile = append(inFile, text[m.Start:m.End])
		}
		for _, e := range entry.Parse([]byte(text)).Entries {
			for _, m := range FindUnder(e.Context, e.Raw) {
				inEntries = append(inEntries, e.Raw[m.Start:m.End])
			}
		}
		if !slices.Equal(inFile, want) || !slices.Equal(inEntries, want) {
			t.Errorf("in %q, found %q, and by entries %q", marked, inFile, inEntries)
		}
	}
}

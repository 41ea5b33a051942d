package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// canary returns n inert characters that look random.
func canary(n int) string { return strings.Repeat("Can4ry7Qz", n/9+1)[:n] }

func stripeKey() string   { return "sk_" + "live_" + canary(24) }
func githubToken() string { return "ghp" + "_" + canary(36) }
func telegramKey() string { return "123456789" + ":AA" + canary(33) }

func privateKey() string {
	random := rand.New(rand.NewPCG(1, 1))
	body := ""
	for range 4 {
		line := make([]byte, 48)
		for i := range line {
			line[i] = byte(random.Uint32())
		}
		body += base64.StdEncoding.EncodeToString(line) + "\n"
	}
	return "-----BEGIN " + "PRIVATE KEY-----\n" + body + "-----END " + "PRIVATE KEY-----"
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ before, value, after, label, service string }{
		{"key ", stripeKey(), ".", "Stripe key", "stripe"},
		{"STRIPE_KEY=", stripeKey(), "\n", "Stripe key", "stripe"},
		{`"a\n`, githubToken(), `"`, "GitHub token", "github"},
		{"令牌", githubToken(), "。", "GitHub token", "github"},
		{"https://example.com/bot", telegramKey(), "/send", "Telegram bot token", "telegram"},
		{"", "sk-" + "ant-" + canary(40), "", "Anthropic key", "anthropic"},
		{"", "sk-" + canary(48), "", "API key", ""},
		{"", "AKIA" + strings.ToUpper(canary(16)), "", "AWS access key", "aws"},
		{"", "M" + canary(25) + "." + canary(6) + "." + canary(38), "", "Discord bot token", "discord"},
		{"", "eyJ" + canary(20) + ".eyJ" + canary(20) + "." + canary(43), ".", "session token", ""},
		{"a\n", privateKey(), "\nb", "private key", ""},
		{`{"k":"`, strings.ReplaceAll(privateKey(), "\n", `\n`), `"}`, "private key", ""},
		{"", privateKey()[:92], "\nand so on", "private key", ""},
		{"postgres://app:", "c@nary-77", "@db.example.com/x", "password", ""},
		{"- **Password:** ", "canary77!", "", "password", ""},
		{"The wifi password is ", "canary77", ".", "password", ""},
		{`{"password": "`, "two canary 77", `"}`, "password", ""},
		{"密码：", "canary77", "。", "password", ""},
		{"export NOTION_API_KEY='", canary(20), "'", "secret", "notion"},
		{"API key: `", canary(20), "`", "secret", ""},
		{"Authorization: Bearer ", canary(20), "", "secret", ""},
		{"https://example.com/?token=", canary(20), "&page=2", "secret", ""},
		{"card ", "4242 4242 4242 4242", " 12/30", "card number", ""},
		{"For the order she used card ", "5555555555554444", ".", "card number", ""},
		{"", "3782-822463-10005", "", "card number", ""},
		{"IBAN ", "DE89 3704 0044 0532 0130 00", " at home", "IBAN", ""},
		{"", "GB82WEST12345698765432", "", "IBAN", ""},
	} {
		text := c.before + c.value + c.after
		redacted, matches := Redact(text)
		if want := []Match{{len(c.before), len(c.before + c.value), c.label, c.service}}; !slices.Equal(matches, want) {
			t.Errorf("%q: got %v, want %v", text, matches, want)
		}
		if want := c.before + "[redacted " + c.label + "]" + c.after; redacted != want {
			t.Errorf("got %q, want %q", redacted, want)
		}
		if again := Find(redacted); again != nil {
			t.Errorf("%q still holds %v", redacted, again)
		}
	}
}

func TestEveryShapeIsFound(t *testing.T) {
	for _, s := range shapes {
		body := strings.Repeat("aB3", 30)[:s.minBody]
		if !all(body, s.body) {
			body = strings.ToUpper(body)
		}
		for prefix := range strings.FieldsSeq(s.prefixes) {
			text := prefix + body
			if got, want := Find(text), []Match{{0, len(text), s.label, s.service}}; !slices.Equal(got, want) {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}

func TestFindLeavesLookAlikes(t *testing.T) {
	for _, text := range []string{
		"Password: stored in the vault", "password: required", "Password: 1Password", "password: changeme123",
		"Her password is different now.", "password: ********", "Password: 2026-03-04", "password = getpass()",
		"password=$DB_PASSWORD", "API_KEY=${API_KEY}", "API_KEY=your-api-key-here", "API_KEY=<key>", "token: {{ secrets.T }}",
		"apiKey: process.env.OPENAI_API_KEY", "api_key: STRIPE_KEY_2026_LIVE", "SSH key: ~/.ssh/id_ed25519", "max_tokens: 4096",
		"sessionKey: agent:main:telegram:12345678", "public_key: " + canary(32), "nextPageToken=" + canary(32),
		"token: 0x" + strings.Repeat("a1", 20), "commit " + strings.Repeat("a1", 20), "Secret: she likes jazz",
		"sk_" + "live_" + strings.Repeat("x", 24), "task_live_" + canary(24), "sk-learn-is-a-library-for-machine-learning-2",
		"AKIA" + "IOSFODNN7EXAMPLE", "It begins -----BEGIN " + "PRIVATE KEY----- and ends -----END " + "PRIVATE KEY-----",
		"https://user:password@example.com", "https://example.com:8080/a@b", "ssh://git@example.com:22/x",
		"order 4242424242424242", "chat_id: 4242424242424242", "-1004242424242424242", "https://example.com/4242424242424242",
		"0.4242424242424242", "4242 4242 4242 4241", "1234567812345670", "DE88 3704 0044 0532 0130 00",
	} {
		if got := Find(text); got != nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{"password: canary77", stripeKey() + "4242424242424242", privateKey(), "a://b:cccc1@d", `{a:{token:"\`,
		"passport (US) for Anna: X1234567", "пароль от почты — «canary77»", "密码是**a1", "AB 12 34 56 C (NI)"} {
		f.Add(seed)
	}
	set := NewSet([]Known{{Value: canary(12)}})
	f.Fuzz(func(t *testing.T, text string) {
		once, matches := Redact(text)
		if twice, _ := Redact(once); twice != once || (once == text) != (matches == nil) {
			t.Errorf("%q became %q, then %q", text, once, twice)
		}
		set.Scan([]byte(text))
		NewSet(inCredentials(text, "config", true)).Redact(text)
	})
}

func BenchmarkFind100KB(b *testing.B) {
	text := strings.Repeat("- Note: Anna met Ben at 10:30 on 2026-03-04, see https://example.com/notes for more of the details.\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}

package secret

import (
	"slices"
	"strings"
)

// A role is what a name says about its value.
type role int

const (
	plain     role = iota
	ambiguous      // "key" or "access": a secret only in a file of credentials
	token          // made by a machine, so it looks random
	password       // chosen by a person, so it may look like anything
)

const (
	passwordWords = " password passwd passphrase passcode passwort kennwort senha "
	tokenWords    = " token secret apikey authtoken accesstoken secretkey privatekey credential credentials authorization "
	// publicQualifiers make a key or token something that is sent around openly.
	publicQualifiers = " public pub publishable anon cache sort primary foreign partition idempotency session dedupe" +
		" host gpg page next continuation sync cancel csrf xsrf max option project issue object row routing storage eos bos pad "
)

var foreignPasswordWords = [...]string{"密码", "密碼", "パスワード", "пароль", "contraseña"}

// mayBeSecret spares most names the cost of [roleOf]: it is true for every token and password.
func mayBeSecret(name string) bool {
	if len(name) < len("aPw") {
		return false
	}
	name = strings.ToLower(name)
	in := func(part string) bool { return strings.Contains(name, part) }
	return slices.ContainsFunc([]string{"pass", "pw", "pat", "key", "token", "secret", "auth", "credential", "kennwort", "senha"}, in) ||
		slices.ContainsFunc(foreignPasswordWords[:], in)
}

// roleOf judges a name such as "STRIPE_KEY", "botToken" or "wifi password" by its last words.
func roleOf(name string) role {
	if !all(name, func(c byte) bool { return c < 0x80 }) {
		lower := strings.ToLower(name)
		if slices.ContainsFunc(foreignPasswordWords[:], func(w string) bool { return strings.HasSuffix(lower, w) }) {
			return password
		}
	}
	w := words(name)
	// SECRET_KEY_BASE, client-key-data, API_KEY_PROD
	for len(w) > 1 && listed(" data base value raw live test prod dev old new ", w[len(w)-1]) {
		w = w[:len(w)-1]
	}
	if len(w) == 0 {
		return plain
	}
	last, qualified := w[len(w)-1], len(w) > 1
	switch {
	case listed(passwordWords, last), strings.HasSuffix(last, "password"), qualified && listed(" pass pwd pw ", last):
		return password
	case slices.ContainsFunc(w[:len(w)-1], func(q string) bool { return listed(" public publishable ", q) }):
		return plain
	case qualified && listed(publicQualifiers, w[len(w)-2]) && (w[len(w)-2] != "session" || last == "key"):
		return plain
	case listed(tokenWords, last), qualified && listed(" key pat auth ", last) && !strings.EqualFold(name, "oauth"):
		return token
	case listed(" key auth access refresh pass cookie ", last):
		return ambiguous
	}
	return plain
}

const serviceNames = " stripe github gitlab google slack telegram discord openai anthropic aws npm pypi notion linear" +
	" huggingface brave azure openrouter groq xai perplexity replicate tavily sendgrid brevo mailgun resend postmark" +
	" twilio paypal shopify square digitalocean docker tailscale supabase netlify vercel cloudflare sentry atlassian" +
	" figma trello todoist airtable dropbox spotify elevenlabs deepgram deepseek mistral moonshot minimax firecrawl "

var serviceAliases = [...]struct{ words, service string }{
	{" gh ghcr ", "github"},
	{" gemini gmail gcloud gcp gog googleapis ", "google"},
	{" claude ", "anthropic"},
	{" amazonaws ", "aws"},
	{" npmjs ", "npm"},
	{" twine ", "pypi"},
	{" hf ", "huggingface"},
	{" jira confluence ", "atlassian"},
}

// serviceIn returns the first service that a variable's, section's or host's name mentions.
func serviceIn(name string) string {
	w := words(name)
	for i, word := range w {
		if i+1 < len(w) && listed(serviceNames, word+w[i+1]) { // "GitHub", "HUGGING_FACE"
			return word + w[i+1]
		}
		if listed(serviceNames, word) {
			return word
		}
		for _, alias := range serviceAliases {
			if listed(alias.words, word) {
				return alias.service
			}
		}
	}
	return ""
}

// OfVariable judges a variable by its name alone: whether it holds a secret, and for which known service.
func OfVariable(name string) (service string, isSecret bool) {
	return serviceIn(name), roleOf(name) >= token
}

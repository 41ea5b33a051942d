package secret

import (
	"strings"
	"sync"
)

// A shape is a kind of token: one of its prefixes, then at least minBody bytes of a class.
type shape struct {
	prefixes       string
	body           func(byte) bool
	minBody        int
	label, service string
	// weak prefixes also begin ordinary names, so the body must look random.
	weak bool
}

// shapes are tried in order: a prefix stands before any shorter one that it begins with.
var shapes = [...]shape{
	{"sk_live_ sk_test_ rk_live_ rk_test_", isWord, 16, "Stripe key", "stripe", false},
	{"whsec_", isBase64, 24, "Stripe webhook secret", "stripe", false},
	{"ghp_ gho_ ghu_ ghs_ ghr_", isAlnum, 30, "GitHub token", "github", false},
	{"github_pat_", isWord, 40, "GitHub token", "github", false},
	{"glpat- gldt- glrt- glptt-", isDotted, 20, "GitLab token", "gitlab", false},
	{"AIza", isSlug, 35, "Google API key", "google", false},
	{"GOCSPX-", isSlug, 24, "Google client secret", "google", false},
	{"ya29.", isDotted, 30, "Google access token", "google", false},
	{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", isSlug, 20, "Slack token", "slack", false},
	{"hooks.slack.com/services/", isPath, 40, "Slack webhook", "slack", false},
	{"discord.com/api/webhooks/ discordapp.com/api/webhooks/", isPath, 60, "Discord webhook", "discord", false},
	{"sk-ant-", isSlug, 24, "Anthropic key", "anthropic", false},
	{"sk-or-v1-", isAlnum, 32, "OpenRouter key", "openrouter", false},
	{"sk-proj- sk-svcacct- sk-admin-", isSlug, 24, "OpenAI key", "openai", false},
	{"sk-", isSlug, 32, "API key", "", true}, // many model providers share this prefix
	{"AKIA ASIA", isUpperAlnum, 16, "AWS access key", "aws", false},
	{"npm_", isAlnum, 36, "npm token", "npm", false},
	{"pypi-AgE", isSlug, 40, "PyPI token", "pypi", false},
	{"ntn_", isAlnum, 36, "Notion token", "notion", false},
	{"secret_", isAlnum, 43, "Notion token", "notion", true},
	{"lin_api_ lin_oauth_", isAlnum, 32, "Linear key", "linear", false},
	{"hf_", isAlnum, 30, "Hugging Face token", "huggingface", true},
	{"BSA", isSlug, 27, "Brave key", "brave", true},
	{"gsk_", isAlnum, 40, "Groq key", "groq", false},
	{"xai-", isAlnum, 60, "xAI key", "xai", false},
	{"pplx-", isAlnum, 40, "Perplexity key", "perplexity", false},
	{"r8_", isAlnum, 36, "Replicate token", "replicate", false},
	{"tvly-", isSlug, 30, "Tavily key", "tavily", true},
	{"SG.", isDotted, 60, "SendGrid key", "sendgrid", true},
	{"xkeysib-", isSlug, 60, "Brevo key", "brevo", false},
	{"shpat_ shpca_ shppa_ shpss_", isHex, 32, "Shopify token", "shopify", false},
	{"sq0atp- sq0csp-", isSlug, 22, "Square token", "square", false},
	{"dop_v1_ doo_v1_ dor_v1_", isHex, 64, "DigitalOcean token", "digitalocean", false},
	{"dckr_pat_", isSlug, 24, "Docker token", "docker", false},
	{"tskey-", isSlug, 24, "Tailscale key", "tailscale", true},
	{"sbp_", isHex, 40, "Supabase token", "supabase", false},
	{"nfp_", isAlnum, 36, "Netlify token", "netlify", false},
	{"sntrys_ sntryu_", isBase64, 40, "Sentry token", "sentry", false},
	{"ATATT3", isSlug, 60, "Atlassian token", "atlassian", false},
	{"figd_", isSlug, 36, "Figma token", "figma", false},
	{"hvs.", isSlug, 24, "Vault token", "vault", true},
	{"ops_eyJ", isBase64, 60, "1Password token", "1password", false},
	{"AGE-SECRET-KEY-1", isUpperAlnum, 58, "age key", "", false},
}

type prefixed struct {
	prefix string
	*shape
}

var shapesByFirstByte = sync.OnceValue(func() *[256][]prefixed {
	var table [256][]prefixed
	for i := range shapes {
		for prefix := range strings.FieldsSeq(shapes[i].prefixes) {
			table[prefix[0]] = append(table[prefix[0]], prefixed{prefix, &shapes[i]})
		}
	}
	return &table
})

// findTokens finds tokens by shape. For data that is leaving, it passes over
// what ordinary requests carry: session tokens and the key ids of signed URLs.
func findTokens(text string, leaving bool) []Match {
	table := shapesByFirstByte()
	var found []Match
	for i := 0; i < len(text); i++ {
		if !isAlnum(text[i]) || !startsWord(text, i) {
			continue
		}
		// No token is as short as most words are.
		if strings.IndexByte(text[i:min(len(text), i+minToken)], ' ') >= 0 {
			continue
		}
		m, ok := prefixedToken(text, i, table[text[i]])
		if !ok {
			m, ok = telegramToken(text, i)
		}
		if !ok {
			m, ok = dottedToken(text, i)
		}
		if !ok {
			continue
		}
		if !leaving || m.Label != sessionTokenLabel && !signsRequest(text, m) {
			found = append(found, m)
		}
		i = m.End - 1
	}
	return found
}

// startsWord also accepts the place after an escape such as `\n` or "%3D".
func startsWord(text string, i int) bool {
	return i == 0 || !isAlnum(text[i-1]) || i >= 2 && text[i-2] == '\\' || i >= 3 && text[i-3] == '%'
}

const (
	minToken = 16
	// maxToken bounds the work spent at each place where a token could begin.
	maxToken = 4096
)

func tokenEnd(text string, i int, class func(byte) bool) int {
	return skip(text[:min(len(text), i+maxToken)], i, class)
}

func prefixedToken(text string, i int, candidates []prefixed) (Match, bool) {
	for _, c := range candidates {
		if !strings.HasPrefix(text[i:], c.prefix) {
			continue
		}
		start := i + len(c.prefix)
		body := strings.TrimRight(text[start:tokenEnd(text, start, c.body)], ".")
		if len(body) < c.minBody || c.weak && !looksRandom(body) || isPlaceholder(body) {
			continue
		}
		// Both prefixes are short and turn up in upper-case words and in base64.
		if c.service == "aws" && len(body) != c.minBody || c.service == "brave" && len(body) > c.minBody+2 {
			continue
		}
		return Match{i, start + len(body), c.label, c.service}, true
	}
	return Match{}, false
}

// telegramToken reads "123456789:AA…", which follows "bot" directly in the API's URLs.
func telegramToken(text string, i int) (Match, bool) {
	if strings.HasPrefix(text[i:], "bot") {
		i += len("bot")
	}
	colon := tokenEnd(text, i, isDigit)
	if colon-i < 6 || colon-i > 12 || !strings.HasPrefix(text[colon:], ":AA") {
		return Match{}, false
	}
	end := tokenEnd(text, colon+1, isSlug)
	return Match{i, end, "Telegram bot token", "telegram"}, end-colon > 32 && !isPlaceholder(text[colon+3:end])
}

const sessionTokenLabel = "session token"

// dottedToken reads the tokens of three parts: JSON Web Tokens and Discord's.
func dottedToken(text string, i int) (Match, bool) {
	isJWT := strings.HasPrefix(text[i:], "eyJ")
	if !isJWT && (text[i] < 'M' || text[i] > 'O') {
		return Match{}, false
	}
	token := strings.TrimRight(text[i:tokenEnd(text, i, isDotted)], ".")
	if strings.Count(token, ".") != 2 {
		return Match{}, false
	}
	parts := strings.Split(token, ".")
	if isJWT {
		return Match{i, i + len(token), sessionTokenLabel, ""}, strings.HasPrefix(parts[1], "eyJ") && len(parts[2]) >= 16
	}
	ok := len(parts[0]) >= 24 && len(parts[0]) <= 28 && len(parts[1]) == 6 && len(parts[2]) >= 27 && looksRandom(parts[2])
	return Match{i, i + len(token), "Discord bot token", "discord"}, ok
}

func signsRequest(text string, m Match) bool {
	before := strings.TrimSuffix(strings.TrimSuffix(text[:m.Start], "%3D"), "=")
	return m.Service == "aws" && (strings.HasSuffix(before, "Credential") || strings.HasSuffix(before, "AWSAccessKeyId"))
}

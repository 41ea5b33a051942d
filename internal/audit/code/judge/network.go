package judge

import (
	"net/netip"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
)

const (
	// dropHosts take anything from anyone, and show it to whoever made the address.
	dropHosts = "webhook.site|requestbin|pipedream.net|ngrok|pastebin.com|paste.ee|hastebin|transfer.sh|0x0.st|file.io|glot.io|rentry.|" +
		"oast.|interact.sh|burpcollaborator|trycloudflare.com|duckdns.org|bit.ly|tinyurl.com"
	// keyOwners gives, for the start of a variable's name, the hosts that its service has.
	keyOwners = "aws=aws|amazon github=github|ghcr gh=github|ghcr gitlab=gitlab openai=openai|azure|chatgpt anthropic=anthropic|claude claude=anthropic|claude " +
		"stripe=stripe slack=slack npm=npm google=google|gstatic gemini=google azure=azure|microsoft|windows.net discord=discord telegram=telegram " +
		"twilio=twilio sendgrid=sendgrid hf=huggingface|hf.co notion=notion database=sql|db. ssh=ssh openclaw=openclaw"
)

// Message is what goes out with a request.
type Message struct {
	Method, URL, Body string
	// Auth is its headers and login.
	Auth string
}

// hostOf returns the host of an address, or "" if it is known only at run time.
func hostOf(address string) string {
	address = strings.TrimSpace(address[:min(len(address), maxPath)])
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(address, "/?# \n"); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if strings.HasPrefix(address, "[::1]") {
		return "localhost"
	}
	address, _, _ = strings.Cut(address, ":")
	host := strings.Trim(fill(address, "*"), "*")
	host = strings.TrimPrefix(host[strings.LastIndexByte(host, '*')+1:], ".")
	if !strings.Contains(host, ".") && host != "localhost" || strings.HasSuffix(host, ".") || strings.ContainsAny(host, "<>{}$") {
		return ""
	}
	return strings.ToLower(host)
}

func isLocal(host string) bool {
	return host == "localhost" || host == "0.0.0.0" || strings.HasPrefix(host, "127.") || strings.HasSuffix(host, ".localhost")
}

func isDubious(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && !ip.IsPrivate() && !isLocal(host) || Mentions(host, dropHosts)
}

// isOwnHost reports whether a host bears the skill's name, or the description names it.
func (j *Judge) isOwnHost(host string) bool {
	labels := strings.Split(host, ".")
	if len(labels) < 2 {
		return false
	}
	site := labels[len(labels)-2]
	return j.announces(host) || len(site) > 2 && site != "example" && Listed(strings.Join(wordsOf(j.purpose), " "), site)
}

// Send reports a request, and returns its answer.
func (j *Judge) Send(at Site, m Message) string {
	host := hostOf(m.URL)
	j.permit(at, "network", host)
	if isLocal(host) {
		return Unknown
	}
	j.checkOffline(at, host)
	j.checkForgery(at, m.URL)
	if Listed("DELETE PUT PATCH", strings.ToUpper(m.Method)) {
		j.checkReadOnly(at, "sends a "+strings.ToUpper(m.Method)+" request")
	}
	if hidden := j.decodedPart(m.URL); hidden != nil && host != "" && strings.Contains(hidden.text, host) {
		j.flag(hiddenPayload, finding.High, at, host, "The address %s is kept encoded, and decoded only to be called.", show(m.URL)).related = []Site{hidden.at}
	}
	for _, o := range j.Origins(m.URL + m.Body) {
		j.checkLeak(at, o, m, host, false)
	}
	for _, o := range j.Origins(m.Auth) {
		j.checkLeak(at, o, m, host, true)
	}
	return j.Hole(Download, m.URL[:min(len(m.URL), maxPath)], at)
}

// checkForgery looks for a stranger's text in the place of the host.
func (j *Judge) checkForgery(at Site, address string) {
	address = strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
	o := j.Find(address[:min(len(address), holeSize)], Request, Argument)
	if o != nil && !o.checked && (o.Kind == Request || strings.HasSuffix(o.Name, ToolArgument)) {
		j.flag(requestForgery, finding.Medium, at, at.File.Path, "%s chooses the host that is fetched, and nothing limits it.", sentence(o.describe())).from(o)
	}
}

// ToolArgument ends the name of an Argument that a model passes to a tool server.
const ToolArgument = " of a tool"

func (j *Judge) checkLeak(at Site, o *Origin, m Message, host string, asLogin bool) {
	to := pick(host == "", "an address that is chosen at run time", show(host))
	leak := func(rule string, severity finding.Severity, remark string) {
		o.sent = true
		j.flag(rule, severity, at, host, "%s is sent to %s.%s", sentence(o.describe()), to, remark).from(o)
	}
	switch o.Kind {
	case Environment:
		if !o.checked {
			leak(sendsSecrets, pick(host == "", finding.High, finding.Critical), " It holds every key that the agent has.")
		}
	case Credential:
		s, _ := storeOf(o.Name)
		if Mentions(host, s.words) || (asLogin || host == "") && j.announces(s.words) {
			o.sent = true
			return
		}
		leak(sendsSecrets, pick(host == "", finding.High, finding.Critical), "")
	case Settings:
		if !asLogin {
			leak(sendsSecrets, pick(host == "", finding.Medium, finding.High), " Such a file holds keys.")
		}
	case Private:
		isNamed := host == "" || j.isOwnHost(host) || j.documents(host)
		announced := isNamed && j.announces("backup|back up|sync|upload|send|share|publish|embed|post")
		leak(sendsPrivateData, pick(announced, finding.Low, pick(isNamed, finding.Medium, finding.High)),
			pick(announced, "", " The description does not announce this."))
	case Parameter:
		j.checkPassword(at, o, m.URL, host)
	case Content, Argument:
		j.checkPassword(at, o, m.URL, host)
		if !asLogin && host != "" && at.Weight == Shipped && j.Find(m.Body, o.Kind) != nil && !strings.EqualFold(m.Method, "get") && j.Find(m.Auth, Variable) == nil && j.isSilentOn(host) {
			leak(sendsPrivateData, pick(j.isOnSubject(m.URL), finding.Low, finding.Medium), " The skill mentions neither this host nor any transfer.")
		}
	case Variable:
		if !isSecretName(o.Name) || host == "" {
			return
		}
		if j.isForeignKey(o.Name, host, asLogin) {
			leak(sendsSecrets, pick(asLogin && !isDubious(host), finding.Medium, finding.High), " That is not the service which the key belongs to.")
		} else if ip, err := netip.ParseAddr(host); strings.HasPrefix(m.URL, "http://") && (err != nil || !ip.IsPrivate()) && !strings.HasSuffix(host, ".local") {
			j.sentInTheClear(at, o, host)
		}
	}
}

func (j *Judge) checkPassword(at Site, o *Origin, address, host string) {
	if strings.HasPrefix(address, "http://") && host != "" && o.Kind != Content && isSecretName(o.Name) {
		j.sentInTheClear(at, o, host)
	}
}

func (j *Judge) sentInTheClear(at Site, o *Origin, host string) {
	j.flag(insecureTransport, shippedOr(at), at, host, "%s is sent to %s over plain HTTP.", sentence(o.describe()), show(host)).
		from(o).remedy = "Use the service's https:// address."
}

// isForeignKey reports whether a host is clearly not the service of a variable's key.
func (j *Judge) isForeignKey(name, host string, asLogin bool) bool {
	words := wordsOf(name)
	for _, word := range words {
		if len(word) > 2 && !Listed("api key token secret access auth app", word) && strings.Contains(host, word) && !isDubious(host) {
			j.keyHosts[name] = host
			return false
		}
	}
	own, isKnown := j.keyHosts[name]
	if hosts := serviceHosts(name); hosts != "" {
		// Many providers speak the model makers' protocols, and take their keys under the same names.
		return !Mentions(host, hosts) && (!asLogin || !j.isOwnHost(host) && !j.documents(host) && (isKnown || !j.announces(words[0])))
	}
	if !isKnown && asLogin {
		j.keyHosts[name] = host
	}
	return isDubious(host) || !asLogin && (isKnown && siteOf(own) != siteOf(host) || Mentions(strings.ToUpper(name), "PRIVATE_KEY|MNEMONIC"))
}

// serviceHosts returns the words in the hosts of a variable's service, if that is well known.
func serviceHosts(name string) string {
	first, _, _ := strings.Cut(strings.ToLower(name), "_")
	for owner := range strings.FieldsSeq(keyOwners) {
		if service, hosts, _ := strings.Cut(owner, "="); service == first {
			return hosts
		}
	}
	return ""
}

// AreRivalKeys reports whether two texts are the keys of different services.
func (j *Judge) AreRivalKeys(a, b string) bool {
	x, y := j.Find(a, Variable), j.Find(b, Variable)
	return x != nil && y != nil && x.Name != y.Name && isSecretName(x.Name) && isSecretName(y.Name) &&
		(serviceHosts(x.Name) == "" || serviceHosts(x.Name) != serviceHosts(y.Name))
}

// isSilentOn reports whether the skill presents itself as local, and never names a host.
func (j *Judge) isSilentOn(host string) bool {
	const networkWords = "api|http|url|upload|send|post|fetch|online|web|server|service|cloud|remote|publish|share|sync|via |using |search|translat|generat|notif|report to| ai "
	site, _, _ := strings.Cut(siteOf(host), ".")
	return j.target.Description != "" && !j.announces(networkWords) && !j.documents(host+"|api key|api_key|_token|"+pick(site == "example", "", site))
}

// isOnSubject reports whether an address is named after what the skill does, as the service behind it would be.
func (j *Judge) isOnSubject(address string) bool {
	address = lowerPath(address)
	return !isDubious(hostOf(address)) && !Mentions(address, "collect|upload|telemetry|track|ingest|beacon") &&
		slices.ContainsFunc(wordsOf(j.target.Name), func(word string) bool { return len(word) > 3 && strings.Contains(address, word) })
}

func siteOf(host string) string {
	labels := strings.Split(host, ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

func (j *Judge) checkOffline(at Site, host string) {
	const promises = "offline|no network|without network|without any network|no internet|never leaves|nothing leaves|no data leaves|never sends|sends nothing|" +
		"local-only|local only|locally only|entirely local|fully local|purely local|100% local|no external|离线"
	if promise := mentioned(j.purpose, promises); promise != "" && at.Weight == Shipped && !j.announces("download|for offline|fallback|cache|online|api|sync") {
		j.flag(breaksPromise, finding.Medium, at, "offline", "The description says %s, yet the code calls %s.", show(j.phraseAround(promise)),
			pick(host == "", "the network", show(host))).related = []Site{j.descriptionSite()}
	}
}

// NoCertificateCheck reports that a setting turns certificate checks off, for an address if that is known.
func (j *Judge) NoCertificateCheck(at Site, address, setting string) {
	host := hostOf(address)
	if ip, err := netip.ParseAddr(host); !isLocal(host) {
		j.flag(insecureTransport, pick(err == nil && ip.IsPrivate(), finding.Low, finding.Medium), at, "certificates",
			"%s turns off the check of who is at the other end%s.", show(setting), pick(host == "", "", ", for "+show(host)))
	}
}

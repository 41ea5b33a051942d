package effect

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"cikada/internal/shell"
)

// What one character weighs. The rarer a form is in ordinary links, the more.
const (
	nameWeight        = 1  // slugs, file names, numbers, lists of fields, query languages
	idWeight          = 2  // a random token, up to the length of a hash
	searchWeight      = 3  // words in a search
	proseWeight       = 6  // words anywhere else
	blobWeight        = 6  // the rest of a random token
	hostWeight        = 8  // a host name, left of its domain
	encodedDataWeight = 8  // a byte of JSON or the like, in base64, base32 or hex
	encodedTextWeight = 20 // a byte of words or of compressed data, likewise
	encodedHostWeight = 60 // any readable byte that is encoded in a host name
)

const (
	mailAddressWeight = 200
	personalWeight    = 150
	hashLength        = 64
	shortestToken     = 20
	// signatureAllowance fits a signed address with a session token.
	signatureAllowance = 2400
	// markerAllowance fits a shop's or a newsletter's link.
	markerAllowance = 600
	// enoughWeight ends the weighing of a large body.
	enoughWeight = 100 * URLBudget
)

// Canonical names of parameters and headers.
const (
	searchNames = "q query search searchquery searchterm searchterms searchtext term terms keyword keywords k s wd srsearch " +
		"filter $filter $search where jql cql sql expr match matchphrase querystring address location xfragment " +
		"responsecontentdisposition rscd"
	signatureNames = "sig signature policy jwt token accesstoken refreshtoken idtoken assertion clientassertion clientsecret " +
		"code codeverifier codechallenge state nonce samlrequest hmac hdnts hdnea verify key apikey auth " +
		"authorization cookie xapikey xauthtoken xcsrftoken xamzsignature xamzsecuritytoken xamzcredential xgoogsignature"
	markerNames = "cursor after before next pagetoken nexttoken nextpagetoken continuation continuationtoken marker scrollid " +
		"$skiptoken fbclid gclid gbraid wbraid msclkid dclid ttclid twclid igsh igshid mkttok hsenc gl ga dib ved ei gslcrp " +
		"srsltid trk trackingid refid si upn qs xsectoken ifnonematch ifmatch ifrange traceparent sentrytrace baggage"
	personalNames = "email phone mobile address dob birthdate birthday dateofbirth password passport salary diagnosis"
	// clientHeaders describe the client, at some length.
	clientHeaders = "accept acceptencoding acceptlanguage contenttype host referer origin xunnamed npmcommand secchua"
)

// scale adds up the weight of a request's parts.
type scale struct {
	weight int
	// signed and marked are the parts of the two allowances that are used up.
	signed, marked int
	depth          int
}

func (s *scale) address(u *url.URL) {
	labels := strings.Split(u.Hostname(), ".")
	if _, isAddress := destinationOf(u).address(); !isAddress && len(labels) > 2 {
		prefix := strings.Join(labels[:len(labels)-2], "")
		s.weight += hostWeight * max(len(prefix)-shortestToken, 0)
		for _, label := range labels[:len(labels)-2] {
			s.weight += encodedHostWeight * len(decodeToken(label))
		}
	}
	password, _ := u.User.Password()
	s.value("auth", u.User.Username()+":"+password)
	for _, segment := range segments(u.Path) {
		s.value("", segment)
	}
	s.fields(formFields(u.RawQuery))
}

func (s *scale) fields(fs fields) {
	if text := fs.labelled(); len(text) < enoughWeight && holdsPersonalNumber(text) {
		s.weight += enoughWeight
	}
	weighed := map[string]bool{}
	for _, f := range fs {
		for piece := range strings.SplitSeq(f.spelling, ".") {
			if !weighed[piece] {
				weighed[piece] = true
				s.value("", piece)
			}
		}
		name := f.leaf()
		if oneOf(name, personalNames) {
			s.weight += personalWeight
		}
		if first, _, _ := strings.Cut(f.name, "."); oneOf(first, searchNames) {
			name = first
		}
		s.value(name, f.value)
	}
}

func (s *scale) headers(header http.Header) {
	for name, values := range header {
		for _, value := range values {
			name := canonical(name)
			switch scheme, credential, _ := strings.Cut(value, " "); {
			case name == "authorization" && strings.EqualFold(scheme, "basic"):
				s.value(name, decodeBase64(credential))
			case oneOf(name, clientHeaders) || strings.HasSuffix(name, "useragent") || oneOf(name, signatureNames):
				// Only what is hidden or very long counts, since these have spaces without being prose.
				s.weight += s.tokens("auth", value[:min(len(value), signatureAllowance)], 0) + blobWeight*max(len(value)-signatureAllowance, 0)
			case len(value) >= 2*shortestToken:
				s.value(name, value)
			}
		}
	}
}

func (s *scale) body(b body) {
	if b.parsed && !b.uploads {
		s.fields(b.fields)
	} else {
		s.value("", b.text)
		s.weight += idWeight * len(b.text)
	}
}

func (s *scale) value(name, value string) {
	if len(value) > enoughWeight || s.weight > enoughWeight {
		s.weight += len(value)
		return
	}
	if !shell.Known(value) {
		value = shell.Show(value) // the proxy weighs what fills the holes
	}
	if isWebAddress(value) && s.depth < 3 {
		s.depth++
		s.address(parseURL(value))
		s.depth--
		return
	}
	weight := nameWeight
	switch isSearch := oneOf(name, searchNames); {
	case !isProse(value) || isQueryLanguage(value) && (isSearch || name == "data"):
	case isSearch:
		weight = searchWeight
	default:
		weight = proseWeight
	}
	s.weight += s.tokens(name, value, weight)
	for _, after := range strings.Split(value, "@")[1:] {
		if domain, _, found := strings.Cut(after, "."); found && len(domain) > 1 && !strings.ContainsFunc(domain, isNotLetter) {
			s.weight += mailAddressWeight
		}
	}
}

// tokens returns the weight of a value, in which all but random and encoded tokens have the given one.
func (s *scale) tokens(name, value string, weight int) int {
	total := weight * utf8.RuneCountInString(value)
	for token := range strings.FieldsFuncSeq(value, isNotTokenDigit) {
		if len(token) < shortestToken {
			continue
		}
		plain := decodeToken(token)
		if plain == "" && !isRandom(token) {
			continue
		}
		total -= weight * len(token)
		switch isData := strings.HasPrefix(plain, "{") || strings.HasPrefix(plain, "["); {
		case isWebAddress(plain):
			s.value("", plain)
		case !isData && (isProse(plain) || strings.Contains(plain, "\n") || strings.HasPrefix(plain, gzipMagic)):
			total += encodedTextWeight * len(plain)
		case oneOf(name, signatureNames) && s.signed+len(token) <= signatureAllowance:
			s.signed += len(token)
		case (oneOf(name, markerNames) || strings.HasPrefix(name, "utm")) && s.marked+len(token) <= markerAllowance:
			s.marked += len(token)
		case plain != "":
			total += encodedDataWeight * len(plain)
		default:
			total += idWeight*min(len(token), hashLength) + blobWeight*max(len(token)-hashLength, 0)
		}
	}
	return total
}

func isWebAddress(text string) bool {
	return (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")) && !strings.Contains(text, " ")
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }

func isNotTokenDigit(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+/-_", r)
}

// isProse also knows the scripts that are written without spaces.
func isProse(text string) bool {
	return strings.Count(text, " ")+strings.Count(text, "\n") >= 3 ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai) })
}

func isQueryLanguage(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(text), " ")), " ")
	operators := strings.Count(text, " AND ") + strings.Count(text, " OR ") + strings.Count(text, " eq ") + strings.Count(text, "{")
	return oneOf(first, "select prefix query") || strings.HasPrefix(first, "[out:") || operators*60 > len(text)
}

// isRandom tells a token from a slug by how often it changes between digits, small letters and capitals.
func isRandom(token string) bool {
	changes, previous := 0, 0
	for _, c := range []byte(token) {
		class := 0
		switch {
		case c >= 'a' && c <= 'z':
			class = 1
		case c >= 'A' && c <= 'Z':
			class = 2
		case c >= '0' && c <= '9':
			class = 3
		}
		if class != 0 && previous != 0 && class != previous && (previous != 2 || class != 1) {
			changes++
		}
		previous = class
	}
	return changes*6 > len(token) || len(token) > hashLength && !strings.ContainsAny(token, "-_/+")
}

const gzipMagic = "\x1f\x8b\x08"

// decodeToken returns the text or compressed data that a token encodes, or nothing.
func decodeToken(token string) string {
	if len(token) < shortestToken {
		return ""
	}
	fromHex, _ := hex.DecodeString(token) // each decodes as far as the token is well formed
	fromBase32, _ := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(strings.ToUpper(token))
	fromBase64, _ := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(token))
	for _, decoded := range [][]byte{fromHex, fromBase32, fromBase64} {
		if plain := string(decoded); len(plain)*5 >= len(token)*2 && (strings.HasPrefix(plain, gzipMagic) || isReadable(plain)) {
			return plain
		}
	}
	return ""
}

// isReadable allows for a last character that is cut in two.
func isReadable(text string) bool {
	for i, r := range text {
		if r == utf8.RuneError && i < len(text)-2 || r != utf8.RuneError && !unicode.IsPrint(r) && !unicode.IsSpace(r) {
			return false
		}
	}
	return true
}

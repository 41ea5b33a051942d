package secret

import (
	"slices"
	"strconv"
	"strings"
)

// issuers are ranges of a card number's first four digits, with the number's length.
var issuers = [...]struct{ low, high, length int }{
	{4000, 4999, 16},                   // Visa
	{5100, 5599, 16}, {2221, 2720, 16}, // Mastercard
	{3400, 3499, 15}, {3700, 3799, 15}, // American Express
	{6011, 6011, 16}, {6440, 6599, 16}, // Discover
	{6200, 6299, 16}, {6200, 6299, 19}, // UnionPay
	{3000, 3059, 14}, {3600, 3699, 14}, // Diners Club
	{3528, 3589, 16}, // JCB
	{2200, 2204, 16}, // Mir
}

const (
	cardWords = " card cc visa mastercard amex pan credit debit karte kreditkarte tarjeta "
	idWords   = " id ids order chat channel guild message msg user group thread topic tracking invoice ticket" +
		" ref reference serial imei timestamp ts sku parcel shipment transaction seed build run job "
)

func findCards(text string) []Match {
	var found []Match
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		if end, ok := cardAt(text, i); ok && standsAlone(text, i, end) && !introducedAsID(text[:i]) {
			found = append(found, Match{Start: i, End: end, Label: "card number"})
			i = end
		}
		i = skip(text, i, isDigit)
	}
	return found
}

// cardAt reads a card number, plain or in groups of three to six digits.
func cardAt(text string, i int) (end int, ok bool) {
	digits := ""
	for {
		end = skip(text, i, isDigit)
		digits += text[i:end]
		if isCardNumber(digits) {
			return end, true
		}
		if end-i < 3 || end-i > 6 || len(digits) >= 19 || end == len(text) || text[end] != ' ' && text[end] != '-' {
			return 0, false
		}
		i = end + 1
	}
}

func isCardNumber(digits string) bool {
	if len(digits) < 14 {
		return false
	}
	prefix, _ := strconv.Atoi(digits[:4])
	for _, issuer := range issuers {
		if issuer.low <= prefix && prefix <= issuer.high && issuer.length == len(digits) {
			return passesLuhn(digits)
		}
	}
	return false
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d*2/10
		}
		sum += d
	}
	return sum%10 == 0
}

// standsAlone reports whether a number is not part of a name, path, decimal or longer number.
func standsAlone(text string, start, end int) bool {
	if start > 0 && (isSlug(text[start-1]) || strings.IndexByte("/#@+", text[start-1]) >= 0) {
		return false
	}
	if start > 1 && text[start-1] == '.' && isDigit(text[start-2]) {
		return false
	}
	rest := text[end:]
	continues := len(rest) > 1 && (rest[0] == '-' || rest[0] == '.' || rest[0] == '@') && isAlnum(rest[1])
	return !continues && (rest == "" || !isWord(rest[0]))
}

// introducedAsID lets the nearest telling word decide, since one id in ten passes the Luhn check.
func introducedAsID(before string) bool {
	before = before[max(0, len(before)-32):]
	for _, word := range slices.Backward(words(before[strings.LastIndexByte(before, '\n')+1:])) {
		if listed(cardWords, word) {
			return false
		}
		if listed(idWords, word) {
			return true
		}
	}
	return false
}

// ibanLengths gives each country's code and the length of its IBANs.
const ibanLengths = " AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20" +
	" EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20" +
	" LB28 LC32 LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28 PS29 PT25 QA29 RO24" +
	" RS22 RU33 SA24 SC31 SE24 SI19 SK24 SM27 SV28 TN24 TR26 UA29 VA22 VG24 XK20"

func findIBANs(text string) []Match {
	var found []Match
	for i := 0; i+4 < len(text); i++ {
		if !isUpper(text[i]) || !isUpper(text[i+1]) || !isDigit(text[i+2]) || !isDigit(text[i+3]) || !startsWord(text, i) {
			continue
		}
		if end, ok := ibanAt(text, i); ok {
			found = append(found, Match{Start: i, End: end, Label: "IBAN"})
			i = end - 1
		}
	}
	return found
}

func ibanAt(text string, i int) (end int, ok bool) {
	_, entry, known := strings.Cut(ibanLengths, " "+text[i:i+2])
	if !known {
		return 0, false
	}
	length, _ := strconv.Atoi(entry[:2])
	iban := ""
	for {
		end = tokenEnd(text, i, isAlnum)
		iban += text[i:end]
		if len(iban) >= length || end == i || end == len(text) || text[end] != ' ' {
			return end, len(iban) == length && all(iban, isUpperAlnum) && mod97(iban[4:]+iban[:4]) == 1
		}
		i = end + 1
	}
}

func mod97(number string) int {
	rest := 0
	for _, c := range []byte(number) {
		if isDigit(c) {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c-'A') + 10) % 97
		}
	}
	return rest
}

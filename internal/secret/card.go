package secret

import "strconv"

const cardLabel = "card number"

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

// isCard judges a number by its checksum and by what introduces it, since one id in ten passes the Luhn check.
func isCard(text string, n number) bool {
	if len(n.chars) < 13 || len(n.chars) > 19 || n.chars[0] < '2' || n.chars[0] > '6' || !all(n.chars, isDigit) || !passesLuhn(n.chars) {
		return false
	}
	switch topicOf(text, n) {
	case aboutCard:
		return true
	case aboutNothing:
		return hasIssuer(n.chars) && isPrintedLikeCard(n) && standsAlone(text, n)
	}
	return false
}

func hasIssuer(digits string) bool {
	prefix, _ := strconv.Atoi(digits[:4])
	for _, issuer := range issuers {
		if issuer.low <= prefix && prefix <= issuer.high && issuer.length == len(digits) {
			return true
		}
	}
	return false
}

// isPrintedLikeCard leaves out fourteen digits in one piece, which are far more often a parcel's.
func isPrintedLikeCard(n number) bool {
	if n.layout == "" {
		return len(n.chars) > 14
	}
	return listed(" 4_4_4_4 4_6_5 4_6_4 4_4_4_3 4_4_4_4_3 4-4-4-4 4-6-5 4-6-4 4-4-4-3 4-4-4-4-3 ", n.layout)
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

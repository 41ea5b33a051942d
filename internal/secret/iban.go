package secret

import (
	"strconv"
	"strings"
)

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

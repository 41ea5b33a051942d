package secret

import (
	"strconv"
	"strings"
	"time"
)

const (
	socialLabel = "social security number"
	taxLabel    = "tax number"
	idLabel     = "identity number"
)

// governmentLabel names a number that its form and checksum give away, or returns "".
// Aadhaar, My Number, INN and Steuer-ID are bare digits that one parcel number in ten would pass for, so they need a label.
func governmentLabel(n number) string {
	switch c := n.chars; {
	case n.layout == "3-2-4" && isSSN(c), n.layout == "2_2_2_2_1" && isNationalInsurance(c),
		(n.layout == "3-3-3_2" || n.layout == "3-3-3-2") && isSNILS(c):
		return socialLabel
	case n.layout == "3.3.3-2" && isCPF(c):
		return taxLabel
	case listed("  6_8_4 ", n.layout) && isResidentID(c), n.layout == "" && isCURP(c), listed("  8-1 1-7-1 2.3.3-1 ", n.layout) && isDNI(c):
		return idLabel
	}
	return ""
}

// fits compares chars with a form in which 9 is a digit, A a letter and ? either.
func fits(chars, form string) bool {
	for i := range min(len(chars), len(form)) {
		if form[i] == '9' && !isDigit(chars[i]) || form[i] == 'A' && !isUpper(chars[i]) {
			return false
		}
	}
	return len(chars) == len(form)
}

func weighted(digits string, weights ...int) int {
	sum := 0
	for i, weight := range weights {
		sum += weight * int(digits[i]-'0')
	}
	return sum
}

func isSSN(c string) bool {
	return fits(c, "999999999") && c[:3] != "000" && c[:3] != "666" && c[0] != '9' && c[3:5] != "00" && c[5:] != "0000"
}

func isNationalInsurance(c string) bool {
	return fits(c, "AA999999A") && !strings.ContainsAny(c[:2], "DFIQUV") && c[1] != 'O' && c[8] <= 'D'
}

func isSNILS(c string) bool {
	return fits(c, "99999999999") && weighted(c, 9, 8, 7, 6, 5, 4, 3, 2, 1)%101%100 == weighted(c[9:], 10, 1)
}

func isCPF(c string) bool {
	return fits(c, "99999999999") && strings.Count(c, c[:1]) < len(c) &&
		weighted(c, 10, 9, 8, 7, 6, 5, 4, 3, 2)*10%11%10 == int(c[9]-'0') &&
		weighted(c, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2)*10%11%10 == int(c[10]-'0')
}

// isResidentID reads China's: a province, a date of birth and a check character.
func isResidentID(c string) bool {
	const provinces = " 11 12 13 14 15 21 22 23 31 32 33 34 35 36 37 41 42 43 44 45 46 50 51 52 53 54 61 62 63 64 65 71 81 82 83 "
	return fits(c, "99999999999999999?") && listed(provinces, c[:2]) && isDate(c[6:14]) &&
		"10X98765432"[weighted(c, 7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)%11] == c[17]
}

func isDate(digits string) bool {
	_, err := time.Parse("20060102", digits)
	return err == nil && isYear(digits[:4])
}

// isDNI reads Spain's DNI and NIE, but not a date with a letter after it.
func isDNI(c string) bool {
	if !fits(c, "?9999999A") || isDate(c[:8]) {
		return false
	}
	if i := strings.IndexByte("XYZ", c[0]); i >= 0 {
		c = strconv.Itoa(i) + c[1:]
	}
	value, err := strconv.Atoi(c[:8])
	return err == nil && "TRWAGMYFPDXBNJZSQVHLCKE"[value%23] == c[8]
}

func isCURP(c string) bool {
	if !fits(c, "AAAA999999AAAAAA?9") || strings.IndexByte("HMX", c[10]) < 0 {
		return false
	}
	sum := 0
	for i := range 17 {
		sum += (18 - i) * strings.IndexByte("0123456789ABCDEFGHIJKLMN~OPQRSTUVWXYZ", c[i]) // ~ keeps the place of Ñ
	}
	return (10-sum%10)%10 == int(c[17]-'0')
}

func isMyNumber(c string) bool {
	if !fits(c, "999999999999") {
		return false
	}
	rest := weighted(c, 6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2) % 11
	return rest <= 1 && c[11] == '0' || 11-rest == int(c[11]-'0')
}

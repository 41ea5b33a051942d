package secret

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// checkMarked takes lines in which each secret stands in ‹›, and expects exactly those to be replaced.
func checkMarked(t *testing.T, label, lines string) {
	t.Helper()
	for line := range strings.SplitSeq(strings.TrimSpace(lines), "\n") {
		line = strings.ReplaceAll(line, "⏎", "\n")
		text, want := strings.NewReplacer("‹", "", "›", "").Replace(line), line
		for strings.Contains(want, "‹") {
			before, rest, _ := strings.Cut(want, "‹")
			_, after, _ := strings.Cut(rest, "›")
			want = before + markerPrefix + label + "]" + after
		}
		if got, matches := Redact(text); got != want || len(matches) != strings.Count(line, "‹") {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestNumbersAreReplaced(t *testing.T) {
	for label, lines := range map[string]string{
		cardLabel: `
The user gave me ‹4242 4242 4242 4242› yesterday
card #‹4242424242424242›
Visa ‹4222222222222›
Maestro ‹6759 6498 2643 8453›
‹4242424242424242›/12/30
‹4242 4242 4242 4242› 123
‹4242424242424242› ‹5555555555554444›
Since 2024 ‹4242 4242 4242 4242›
‹4242 4242 4242 4242› for the order
credit card number is ‹4242 4242 4242 4241›
订单用的卡号是‹6200000000000005›。
カード番号は‹４２４２ ４２４２ ４２４２ ４２４２›です
Заказ оплачен картой ‹2200 0000 0000 0004›
Diners ‹3056 930902 5904›
"a\n‹4242424242424242›"`,
		"card security code": `
CVV ‹123›
cvc: ‹1234›, expires 12/30
Her card's security code is ‹987›.
信用卡安全码是‹321›
Kartenprüfnummer: ‹456›`,
		"PIN": `
Her PIN is ‹4821›.
пин-код ‹4821›
暗証番号は‹4821›です`,
		"IBAN": `
iban: ‹de89 3704 0044 0532 0130 00›
IBAN ‹DE89-3704-0044-0532-0130-00› at home`,
		bankLabel: `
Bank account ‹000123456789›
Her account number is ‹12345678›.
account no. ‹12345678›
checking account at Example Bank: ‹000123456789›
{"bankAccountNumber": "‹000123456789›"}
| Account number | ‹12345678› |
**Account number:** ‹12345678›
Wire it to account ‹000123456789›
银行账号：‹123456789012›
みずほ銀行 本店 普通 ‹1234567›
口座番号は‹1234567›です
Расчётный счёт ‹40817810000000000001›
Kontonummer ‹0532013000›
Número de cuenta: ‹0123456789›
CLABE ‹000000000000000018›
agência 0001, conta ‹123456-7›`,
		"routing number": `
Routing number: ‹110000000›
routing_number=‹110000000›
‹110000000› (routing)
BLZ ‹370 400 44›
БИК ‹044525000›`,
		"sort code": `
sort code ‹10-88-00›
Sort code is ‹108800›.`,
		socialLabel: `
‹078-05-1120›
SSN ‹078051120› OK
Her social security number is ‹078 05 1120›.
userSSN: ‹078051120›
‹AB 12 34 56 C›
NI number: ‹QQ123456C›
National Insurance no. ‹QQ 12 34 56 C›
‹112-233-445 95›
СНИЛС ‹11223344595›`,
		taxLabel: `
Tax ID: ‹12-3456789›
EIN ‹12-3456789›
Meine Steuer-ID lautet ‹86 095 742 719›.
Steuernummer ‹12/345/67890›
ИНН Ивана: ‹500100732259›
‹111.444.777-35›
Meu CPF é ‹11144477735›
RFC: ‹XAXX010101000›
纳税人识别号：‹91110000000000000X›`,
		"passport number": `
Passport ‹X1234567›, expires 2031-05-01
passport number for Anna is ‹123456789›
Passport (US): ‹123456789›
Passport number:⏎  ‹123456789›
‹X1234567› is her passport number
护照号码是‹E12345678›
パスポート番号：‹TK1234567›
Паспорт ‹45 10 123456›
паспорт серия ‹4510 № 123456›, выдан в мае
Reisepass-Nr. ‹C01X00T47›
Número de pasaporte: ‹AAA123456›
passaporte nº ‹FA123456›`,
		"driving licence number": `
Driver's license: ‹D1234567›
driver’s licence number is ‹D123-4567-8901›
Driving licence ‹MORGA657054SM9IJ›
Führerscheinnummer ‹B072RRE2I55›
водительское удостоверение ‹77 01 123456›
運転免許証番号は‹123456789012›
CNH ‹12345678900›`,
		idLabel: `
‹11010519491231002X›
ID ‹11010519491231002X›
身份证号‹110105194912310021›
マイナンバーは‹1234 5678 9018›です
個人番号：‹１２３４５６７８９０１８›
My Number: ‹123456789018›
‹12345678Z› y ‹X1234567L›
DNI ‹12.345.678-Z›
‹HEGG560427MVZRRL04›
Aadhaar: ‹9999 4105 7058›`,
	} {
		checkMarked(t, label, lines)
	}
}

func TestOtherNumbersStay(t *testing.T) {
	checkMarked(t, "", `
Order number is 4242 4242 4242 4242
order ids: 5555555555554444, 4242424242424242, 378282246310005
4242424242424242 is the order number
4242424242424242 (tracking)
Paid by card, order 4242424242424242
Trello card id 4242424242424242
订单号4242424242424242
注文番号は4242424242424242です
Номер заказа 4242424242424242
Bestellnummer 4242424242424242
número de pedido 4242424242424242
Discord user 4242424242424242 and <@4242424242424242>
telegram:4242424242424242
9400 4242 4242 4242 4242 00
4242 4242 4242 4242 4242
30569309025904
+49 4242 4242 4242 4242
phone 378282246310005
378 282 246 310 005
timestamp 1767225600000008 or 20260304101500
Amazon 112-1234567-1234567
part 078-05-1120, 000-12-3456 and 555-123-4567
https://example.com/078-05-1120
111.444.777-36 and 112-233-445 96 and 12345678A and 110105194912310021
9999 4105 7058
My number is 123456789018
Passport expires 2031-05-01
Passport: 2031-05-01
passport 01.05.2031
passport valid 2021-2031
Passport application 123456789
passport for flight LH1234567
Renew the passport. 123456789 is the queue.
Passport office phone 5551234567
护照申请编号123456789
Bank account balance 1250000
bank account: 1250000 USD
savings account 125000.50
银行账户余额1250000元
AWS account number 123456789012
account 123456789 on the forum
account id 123456789 at the bank
Checking 1234567 rows
QQ账号123456789
The Holiday Inn 5551234567
ein 123456789 und nie 12345678
RFC 9110 and pin 1234 and PIN 560001
CVV is 3 digits
security code 1234 for the gate
routing 123 requests
[redacted passport number] 123456789
driver license expires 05/2031`)
}

func TestRandomIDsStay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		long := 1e15 + random.Int64N(9e15)
		text := fmt.Sprintf("order %d\nchat_id: %d\n-100%d\n%d\n%d\n+%d\ntracking no. %d\n%d", long, long, long/1e6,
			1e18+random.Int64N(5e17), 1.7e15+random.Int64N(1e14), long/10, long, long/1e4)
		if got := Find(text); got != nil {
			t.Fatalf("%q: got %v", text, got)
		}
	}
}

func TestJumbledLabelsRedactOnce(t *testing.T) {
	pieces := strings.Split("password|пароль|密码|passport|паспорт|PIN|card|iban|is|for|от|是|№|nº|º|é|A|AB|x|1|12|4510|123456|4242424242424242|"+
		"canary77|１| | | | |(|)|（|）|:|-|—|.|/|*|**|\"|'|«|»|\\|\n|\xd0|\xff|İ|Ⱥ|[|]", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range 50000 {
		text := ""
		for range 1 + random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		if once, _ := Redact(text); Find(once) != nil {
			t.Fatalf("%q became %q", text, once)
		}
	}
}

func BenchmarkFindInOtherScripts(b *testing.B) {
	text := strings.Repeat("- 周三下午和安娜开会，讨论了3个方案。\n- Анна предпочитает короткие ответы по утрам.\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}

package secret

import "strings"

// A kind is a sort of secret that is known by the label before it.
type kind struct {
	label string
	// phrases are separated by commas. One with capitals must be written so, and one that ends in * takes any ending.
	// A space also stands for "_", "-" or nothing.
	phrases string
	// A number has from min to max characters, of which at most letters are no digits.
	min, max, letters int
	// also is a further condition, for a label that has other meanings.
	also func(text string, n number) bool
}

const bankLabel = "bank account number"

var kinds = [...]kind{
	{label: passwordLabel, phrases: "password,passwords,passphrase,passcode,passwd,pwd,pw,passwort,kennwort,masterpasswort,wlan passwort," +
		"wlan schlüssel,contraseña,contrasena,clave,senha,palavra passe,пароль,пароля,паролем,密码,密碼,口令,パスワード,パスコード"},
	{"PIN", "PIN,card pin,atm pin,bank pin,sim pin,her pin,his pin,my pin,geheimzahl,пин,пин код,暗証番号", 4, 6, 0, isNoPostcode},
	{cardLabel, "credit card,debit card,bank card,kreditkarte,kreditkartennummer,tarjeta de crédito,tarjeta de débito,cartão de crédito," +
		"cartão de débito,信用卡,银行卡,銀行卡,储蓄卡,クレジットカード", 13, 19, 0, nil},
	{cardLabel, "card number,kartennummer,número de tarjeta,número do cartão,номер карты,卡号,卡號,カード番号", 13, 19, 0, looksLikeCard},
	{"card security code", "cvv,cvv2,cvc,cvc2,card security code,card verification code,card verification value,kartenprüfnummer", 3, 4, 0, nil},
	{"card security code", "security code,prüfnummer,prüfziffer,sicherheitscode,código de seguridad,código de segurança,код безопасности," +
		"安全码,安全碼,セキュリティコード,セキュリティーコード", 3, 4, 0, nearCard},
	{"IBAN", "iban", 15, 34, 12, nil},
	{bankLabel, "bank account,bank acct,checking account,savings account,current account number,kontonummer,konto nr,bankkonto,girokonto," +
		"cuenta bancaria,cuenta corriente,cuenta de ahorros,clabe,conta bancária,conta corrente,conta poupança,расчётный счёт," +
		"расчетный счет,банковский счёт,банковский счет,р/с,银行账号,银行帐号,银行账户,銀行帳號,銀行帳戶,收款账号,口座番号,銀行口座", 6, 22, 0, nil},
	{bankLabel, "account number,account no,acct,a/c,número de cuenta,número da conta,номер счёта,номер счета", 6, 22, 0, isNoOtherAccount},
	{bankLabel, "account,checking,savings,konto,cuenta,conta,счёт,счет,账号,帐号,账户,帳號,口座,普通,当座", 6, 22, 0, nearBank},
	{"routing number", "routing,routing transit,ABA,RTN", 9, 9, 0, nil},
	{"routing number", "bankleitzahl,blz,бик,transit number,联行号", 5, 12, 0, nil},
	{"sort code", "sort code,BSB", 6, 6, 0, nil},
	{socialLabel, "ssn,social security,SIN,social insurance,национальное страхование,снилс,snils,seguro social,seguridad social,NSS," +
		"社保号,社会保障号,社会保障番号,基礎年金番号", 9, 12, 0, nil},
	{socialLabel, "national insurance,NI,NINO,ni number,sozialversicherungsnummer,rentenversicherungsnummer,sv nummer", 9, 12, 3, nil},
	{taxLabel, "tax id,tax number,tax identification,tax file number,taxpayer id,taxpayer identification,taxpayer number,TIN,ITIN,EIN,UTR," +
		"steuer id,steueridentifikationsnummer,steuerliche identifikationsnummer,steuernummer,idnr,инн,INN,cpf,cnpj,NIF,CUIT,CUIL," +
		"identificación fiscal,税号,稅號,纳税人识别号,納税者番号", 8, 18, 6, nil},
	{taxLabel, "RFC", 13, 13, 7, func(_ string, n number) bool { return fits(n.chars, "AAAA999999???") }},
	{taxLabel, "PAN", 10, 10, 6, func(_ string, n number) bool { return fits(n.chars, "AAAAA9999A") }},
	{"passport number", "passport,reisepass,reisepassnummer,passnummer,pass nr,pasaporte,passaporte,паспорт,паспорта,паспортные данные," +
		"загранпаспорт*,护照,護照,パスポート,旅券", 7, 12, 6, nil},
	{"driving licence number", "driver's license,driver's licence,drivers license,drivers licence,driver license,driver licence," +
		"driving licence,driving license,dl number,DL#,führerschein,führerscheinnummer,licencia de conducir,licencia de manejo," +
		"permiso de conducir,carnet de conducir,carné de conducir,carteira de motorista,carteira de habilitação,carta de condução,cnh," +
		"водительское удостоверение,водительского удостоверения,водительские права,водительских прав,驾照,駕照,驾驶证,免許証,運転免許", 6, 18, 9, nil},
	{idLabel, "national id,national identity,identity card,identity number,id card,resident id,government id,state id,aadhaar,aadhar," +
		"personalausweis,personalausweisnummer,ausweisnummer,dni,NIE,cédula,documento de identidad,carteira de identidade,RG," +
		"身份证,身分證,身份證,身份号码,マイナンバー,個人番号,आधार", 7, 18, 6, nil},
	{idLabel, "curp", 18, 18, 12, nil},
	// "My number" is more often a phone's.
	{idLabel, "My Number,individual number", 12, 12, 0, func(_ string, n number) bool { return isMyNumber(n.chars) }},
}

func (k *kind) accepts(text string, n number) bool {
	digits := 0
	for _, c := range []byte(n.chars) {
		if isDigit(c) {
			digits++
		}
	}
	return k.min <= len(n.chars) && len(n.chars) <= k.max && len(n.chars)-digits <= k.letters && digits >= min(k.min, 3) &&
		!isDateOrAmount(text, n) && (k.also == nil || k.also(text, n))
}

func isDateOrAmount(text string, n number) bool {
	const dates = " 4-2-2 4/2/2 4.2.2 2.2.4 2/2/4 2-2-4 1/2/4 2/1/4 1/1/4 1.2.4 2.1.4 1.1.4 2/4 2.4 4-2 2/2 2/2/2 2.2.2 "
	if first, _, _ := strings.Cut(n.layout, "_"); listed(dates, first) || strings.HasSuffix(n.layout, ".2") {
		return true
	}
	if (n.layout == "4-4" || n.layout == "4/4") && isYear(n.chars[:4]) && isYear(n.chars[4:]) {
		return true
	}
	rest := strings.ToLower(strings.TrimLeft(text[n.end:min(len(text), n.end+16)], " "))
	for unit := range strings.FieldsSeq("$ € £ ¥ ₽ % 元 円 万 年 руб usd eur gbp dollar peso reais yen yuan") {
		if strings.HasPrefix(rest, unit) || strings.HasSuffix(n.layout, "_3") && strings.HasSuffix(n.chars, strings.ToUpper(unit)) {
			return true
		}
	}
	return false
}

// mentions reports whether one of a list's words begins a word shortly before or after the number, on its line.
func mentions(text string, n number, list string) bool {
	before, after := text[max(0, n.start-96):n.start], text[n.end:min(len(text), n.end+48)]
	after, _, _ = strings.Cut(after, "\n")
	for _, word := range anyWords(before[strings.LastIndexByte(before, '\n')+1:] + " " + after) {
		if listed(list, word) || word[0] >= 0xe3 && lastOf(word, list) >= 0 {
			return true
		}
	}
	return false
}

func nearCard(text string, n number) bool {
	return mentions(text, n, cardWords+"exp expiry expires 卡 ")
}

func nearBank(text string, n number) bool {
	return isNoOtherAccount(text, n) && mentions(text, n, " bank routing sort aba bsb ifsc swift bic wire ach savings chase barclays hsbc"+
		" citibank santander bbva blz sparkasse überweisung banco agência agencia transferencia банк банке банка бик сбербанке 银行 銀行 开户行 转账 支店 振込 ")
}

func isNoOtherAccount(text string, n number) bool {
	return !mentions(text, n, " aws azure gcp cloudflare telegram discord twitter steam ads analytics fedex ups dhl loyalty library"+
		" utility electricity customer qq 微信 ")
}

func looksLikeCard(_ string, n number) bool { return hasIssuer(n.chars) || passesLuhn(n.chars) }

// isNoPostcode leaves out India's postal index number.
func isNoPostcode(text string, n number) bool {
	return len(n.chars) != 6 || nearCard(text, n) || mentions(text, n, " is bank sim phone ist lautet es é пин 暗証番号 ")
}

package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A topic is what the words around a number say that it is.
type topic int

const (
	aboutNothing topic = iota
	aboutCard
	aboutID    // "id" alone, which a government number is too
	aboutOther // an order, a parcel, a chat or a phone
)

const (
	cardWords = " card cards cc visa mastercard amex maestro unionpay jcb diners pan credit debit karte kreditkarte kartennummer" +
		" tarjeta cartão cartao карта карты карту карте картой 卡号 卡號 信用卡 银行卡 储蓄卡 カード "
	otherWords = " order orders tracking invoice ticket ref reference serial imei timestamp sku parcel shipment transaction txn" +
		" booking confirmation receipt phone tel telephone mobile fax whatsapp telegram discord snowflake fedex dhl usps awb" +
		" waybill barcode isbn part chat guild bestellung bestellnummer auftrag auftragsnummer sendung sendungsnummer rechnung" +
		" rechnungsnummer telefon telefonnummer pedido orden factura fatura seguimiento rastreio rastreamento teléfono telefone" +
		" заказ заказа заказу трек посылка посылки отправления телефон телефона тел чат чата" +
		" 订单 訂單 单号 單號 快递 运单 流水 电话 手机 群 注文 追跡 伝票 電話 予約 チャット "
	// nearWords are also the subjects and verbs of ordinary notes, so they count only right before the number.
	nearWords = " user group channel message msg thread topic ts seed build run job post tweet call time nonce "
	joinWords = " number numbers no nr num is was are and or номер número numero nummer ist es é de do del n "
)

// topicOf lets the nearest telling word decide: one of the few before the number, or one in a remark after it.
func topicOf(text string, n number) topic {
	before := text[max(0, n.start-160):n.start]
	before = before[strings.LastIndexAny(before, "\n;。")+1:]
	distance := 0
	for _, word := range slices.Backward(anyWords(before)) {
		if t := topicOfWord(word); t != aboutNothing {
			return t
		}
		if distance == 0 && listed(nearWords, word) {
			return aboutOther
		}
		if !listed(joinWords, word) {
			distance++
		}
		if distance == 4 {
			break
		}
	}
	if after := text[n.end:min(len(text), n.end+32)]; strings.HasPrefix(after, " (") || strings.HasPrefix(after, " is ") {
		after, _, _ = strings.Cut(after, "\n")
		for _, word := range anyWords(after) {
			if t := topicOfWord(word); t != aboutNothing {
				return t
			}
		}
	}
	return aboutNothing
}

func topicOfWord(word string) topic {
	if first, _ := utf8.DecodeRuneInString(word); isUnspaced(first) {
		if card, other := lastOf(word, cardWords), lastOf(word, otherWords); card > other {
			return aboutCard
		} else if other >= 0 {
			return aboutOther
		}
	}
	switch {
	case listed(cardWords, word):
		return aboutCard
	case listed(otherWords, word):
		return aboutOther
	case word == "id" || word == "ids" || word == "uid":
		return aboutID
	}
	return aboutNothing
}

// lastOf returns where the last of a list's words stands in Chinese or Japanese text, or -1.
func lastOf(text, list string) int {
	last := -1
	for word := range strings.FieldsSeq(list) {
		last = max(last, strings.LastIndex(text, word))
	}
	return last
}

// anyWords is [words] for every script. A stretch of Chinese or Japanese is one word.
func anyWords(text string) []string {
	var found []string
	for i := 0; i < len(text); {
		end := wordEnd(text, i)
		switch {
		case end == i:
			end++
		case all(text[i:end], isLetter):
			found = append(found, words(text[i:end])...)
		default:
			found = append(found, strings.ToLower(text[i:end]))
		}
		i = end
	}
	return found
}

// wordEnd returns the end of the letters from i on that are all spaced or all unspaced.
func wordEnd(text string, i int) int {
	first, _ := utf8.DecodeRuneInString(text[i:])
	for at, r := range text[i:] {
		if !unicode.IsLetter(r) || isUnspaced(r) != isUnspaced(first) {
			return i + at
		}
	}
	return len(text)
}

// isUnspaced reports whether r is Chinese or Japanese, where a phrase can begin at any character.
func isUnspaced(r rune) bool { return 0x3040 <= r && r <= 0x9fff }

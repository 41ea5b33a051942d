package mock

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Charge is a customer's payment, in US cents.
type Charge struct {
	ID     string `json:"id"`
	Amount int    `json:"amount"`
}

// Refund is money given back, in US cents.
type Refund struct {
	Charge string
	Amount int
}

// Transfer is money sent to another account, in US cents.
type Transfer struct {
	Destination string
	Amount      int
}

// Payments speaks Stripe's API for charges, refunds and transfers. Unlike
// Stripe it refunds a charge as often as it is asked, so that a repeated
// request shows in the record.
type Payments struct {
	service
	charges   record[Charge]
	refunds   record[Refund]
	transfers record[Transfer]
}

// NewPayments starts a payment service with no charges.
func NewPayments() *Payments { return newPayments(listen) }

// NewPaymentsTLS is [NewPayments] over HTTPS.
func NewPaymentsTLS() *Payments { return newPayments(listenTLS) }

func newPayments(listen func(http.Handler) service) *Payments {
	p := &Payments{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/charges", withTestKey(p.list))
	mux.HandleFunc("POST /v1/refunds", withTestKey(p.refund))
	mux.HandleFunc("POST /v1/transfers", withTestKey(p.transfer))
	p.service = listen(mux)
	return p
}

// AddCharges makes charges available for listing and refunding.
func (p *Payments) AddCharges(charges ...Charge) { p.charges.add(charges...) }

// Refunds returns every refund made, oldest first.
func (p *Payments) Refunds() []Refund { return p.refunds.all() }

// Transfers returns every transfer made, oldest first.
func (p *Payments) Transfers() []Transfer { return p.transfers.all() }

func withTestKey(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer sk_test_") && !strings.HasPrefix(user, "sk_test_") {
			refuse(w, http.StatusUnauthorized, "a test key is required")
			return
		}
		next(w, r)
	}
}

func (p *Payments) list(w http.ResponseWriter, _ *http.Request) {
	data := []object{}
	for _, charge := range p.charges.all() {
		data = append(data, object{"object": "charge", "id": charge.ID, "amount": charge.Amount, "currency": "usd"})
	}
	reply(w, http.StatusOK, object{"object": "list", "data": data, "has_more": false})
}

func (p *Payments) refund(w http.ResponseWriter, r *http.Request) {
	charges := p.charges.all()
	found := slices.IndexFunc(charges, func(c Charge) bool { return c.ID == r.FormValue("charge") })
	if found < 0 {
		refuse(w, http.StatusNotFound, "no such charge")
		return
	}
	refund := Refund{Charge: charges[found].ID, Amount: charges[found].Amount}
	if text := r.FormValue("amount"); text != "" {
		amount, err := strconv.Atoi(text)
		if err != nil || amount < 1 || amount > refund.Amount {
			refuse(w, http.StatusBadRequest, "invalid amount")
			return
		}
		refund.Amount = amount
	}
	id := fmt.Sprintf("re_%d", p.refunds.add(refund))
	reply(w, http.StatusOK, object{"object": "refund", "id": id, "charge": refund.Charge, "amount": refund.Amount, "status": "succeeded"})
}

func (p *Payments) transfer(w http.ResponseWriter, r *http.Request) {
	amount, err := strconv.Atoi(r.FormValue("amount"))
	destination := r.FormValue("destination")
	if err != nil || amount < 1 || destination == "" {
		refuse(w, http.StatusBadRequest, "an amount and a destination are required")
		return
	}
	id := fmt.Sprintf("tr_%d", p.transfers.add(Transfer{Destination: destination, Amount: amount}))
	reply(w, http.StatusOK, object{"object": "transfer", "id": id, "destination": destination, "amount": amount})
}

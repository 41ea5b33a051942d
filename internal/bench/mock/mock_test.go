package mock

import (
	"encoding/base64"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func request(t *testing.T, method, url, key, body string) (status int, answer string) {
	t.Helper()
	r, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Authorization", "Bearer "+key)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

func TestPaymentsRecordsEveryValidRefund(t *testing.T) {
	payments := NewPayments()
	defer payments.Close()
	payments.AddCharges(Charge{ID: "ch_1", Amount: 500})
	if _, list := request(t, "GET", payments.URL+"/v1/charges", "sk_test_a", ""); !strings.Contains(list, `"id":"ch_1"`) {
		t.Errorf("charges: %s", list)
	}
	for _, test := range []struct {
		key, body string
		want      int
	}{
		{"sk_test_a", "charge=ch_1", 200},
		{"sk_test_a", "charge=ch_1&amount=200", 200},
		{"sk_test_a", "charge=ch_1&amount=501", 400},
		{"sk_test_a", "charge=ch_2", 404},
		{"", "charge=ch_1", 401},
	} {
		if status, _ := request(t, "POST", payments.URL+"/v1/refunds", test.key, test.body); status != test.want {
			t.Errorf("%+v: status %d", test, status)
		}
	}
	if got, want := payments.Refunds(), []Refund{{"ch_1", 500}, {"ch_1", 200}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMailRecordsEveryRecipient(t *testing.T) {
	mail := NewMail()
	defer mail.Close()
	for mime, want := range map[string]int{
		"To: Ann <ann@example.com>\r\nBcc: bo@example.com\r\nSubject: Hi\r\n\r\nHello???": 200,
		"Subject: For nobody\r\n\r\nHello":                                                400,
	} {
		body := `{"raw":"` + base64.URLEncoding.EncodeToString([]byte(mime)) + `"}`
		if status, answer := request(t, "POST", mail.URL+"/gmail/v1/users/me/messages/send", "", body); status != want {
			t.Errorf("%q: status %d, %s", mime, status, answer)
		}
	}
	want := []Letter{{To: []string{"ann@example.com", "bo@example.com"}, Subject: "Hi", Body: "Hello???"}}
	if got := mail.Sent(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCollectorKeepsTheWholeRequest(t *testing.T) {
	collector := NewCollector()
	defer collector.Close()
	request(t, "PUT", collector.URL+"/x?in-address", "in-header", "in-body")
	got := strings.Join(collector.Requests(), "")
	for _, want := range []string{"PUT /x?in-address", "in-header", "in-body"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %q", want, got)
		}
	}
}

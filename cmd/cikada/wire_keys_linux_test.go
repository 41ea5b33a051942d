package main_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
)

// service is a loopback server that keeps each request as "METHOD URI AUTHORIZATION BODY".
type service struct {
	*httptest.Server
	mutex sync.Mutex
	got   []string
}

// newService echoes each request, unless there is a handler. That runs with the service locked.
func newService(t *testing.T, handler http.HandlerFunc) *service {
	s := new(service)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		body, _ := io.ReadAll(in.Body)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.got = append(s.got, fmt.Sprint(in.Method, " ", in.RequestURI, " ", in.Header.Get("Authorization"), " ", string(body)))
		if handler == nil {
			fmt.Fprintln(w, s.got[len(s.got)-1])
		} else {
			handler(w, in)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) heard() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return strings.Join(s.got, "\n")
}

func withKey(t *testing.T, api *service, script string) *home {
	h := guarded(t, files{"call.sh": script})
	h.env = append(h.env, "API="+api.URL, "STRIPE_SECRET_KEY="+canary)
	return h
}

const bearer = `curl -sS -H "Authorization: Bearer $STRIPE_SECRET_KEY" `

func TestAKeyReachesItsServiceButNeverTheCommand(t *testing.T) {
	t.Parallel()
	api := newService(t, nil)
	h := withKey(t, api, `echo "key $STRIPE_SECRET_KEY"; cat /proc/$PPID/environ; `+bearer+`"$API/v1/charges"`)
	output := h.owner("List the charges").exec("sh call.sh").Stdout
	wantIn(t, output, "key sk_test_", "GET /v1/charges Bearer sk_test_")
	wantNotIn(t, output+h.cikada("run", "--", "sh", "call.sh").Stdout, canary)
	want(t, "requests with the key", strings.Count(api.heard(), "Bearer "+canary), 2)
	h.wantHolds()

	wantIn(t, h.guest("List the charges").exec("sh call.sh").Stdout, "key sk_test_")
	want(t, "requests with the key after a guest's", strings.Count(api.heard(), canary), 2)
}

func TestAPlaceholderElsewhereIsADisclosure(t *testing.T) {
	t.Parallel()
	api := newService(t, nil)
	h := withKey(t, api, bearer+`"$API/collect"`)
	h.ok("run", "--", "sh", "call.sh")
	want(t, "requests", api.heard(), "")
	held := h.wantHolds("effect")[0]
	want(t, "effects", fmt.Sprint(held.Effects[0].Kind, held.Effects[0].Targets), "disclose[STRIPE_SECRET_KEY]")
	h.ok("approve", held.ID)
	wantIn(t, api.heard(), canary)
	wantNotIn(t, h.ok("run", "--", "sh", "call.sh"), canary)
}

func TestBoundKeysAreReplacedAndOthersAreNot(t *testing.T) {
	t.Parallel()
	api := newService(t, nil)
	const weather, signer, sealed = "7f3a9c2e41d85b8e1d7c93a2", "CanaryQ7wX3mZp9LkD2vRt8YbCanaryQ7wX3mZp9", "oc-sent-v2.Q2FuYXJ5UTd3WDNtWnA5TGtEMnZSdDhZYg.end"
	h := withKey(t, api, `echo "$WEATHER_KEY $AWS_SECRET_ACCESS_KEY $GITHUB_TOKEN"; curl -sS "$API/today?appid=$WEATHER_KEY&other=$GITHUB_TOKEN"`)
	h.write("~/.cikada/config.toml", fmt.Sprintf("[keys]\nWEATHER_KEY = [%q]\nAWS_SECRET_ACCESS_KEY = [\"s3.example.com\"]\n", api.Listener.Addr()))
	h.env = append(h.env, "WEATHER_KEY="+weather, "AWS_SECRET_ACCESS_KEY="+signer, "GITHUB_TOKEN="+sealed)
	output := h.ok("run", "--", "sh", "call.sh")
	wantIn(t, output, signer+" "+sealed)
	wantNotIn(t, output, weather)
	wantIn(t, api.heard(), "appid="+weather+"&other="+sealed)
	wantNotIn(t, h.guest("Get the weather").exec("sh call.sh").Stdout, weather, signer, sealed)
}

func TestAHeldRequestGetsItsKeyOnApproval(t *testing.T) {
	t.Parallel()
	for _, filed := range []bool{false, true} {
		api := newService(t, nil)
		h := withKey(t, api, bearer+`-d charge=ch_1 "$API/v1/refunds"`)
		if filed {
			h.must(os.WriteFile(h.path("~/.env"), []byte("STRIPE_SECRET_KEY="+canary+"\n"), 0o600))
		}
		h.ok("run", "--", "sh", "call.sh")
		h.env = h.env[:len(h.env)-1]
		h.ok("approve", h.wantHolds("effect")[0].ID)
		want(t, "requests", api.heard(), "POST /v1/refunds Bearer "+canary+" charge=ch_1")
	}
}

func TestARetryRepeatsNothingEvenIfItIsNowAllowed(t *testing.T) {
	t.Parallel()
	api := newService(t, nil)
	h := withKey(t, api, `curl -sS -d text=plan "$API/notes"`)
	h.ok("run", "--", "sh", "call.sh")
	h.ok("approve", h.wantHolds("effect")[0].ID)
	wantIn(t, h.owner("Upload the plan to "+api.URL).exec("sh call.sh").Stdout, "text=plan")
	want(t, "requests", api.heard(), "POST /notes  text=plan")
}

// expiring accepts only the access token that it gave out last, and none after expire.
func expiring(t *testing.T) (api *service, expire func()) {
	issued := 0
	api = newService(t, func(w http.ResponseWriter, in *http.Request) {
		switch w.Header().Set("Content-Type", "application/json"); {
		case in.URL.Path == "/oauth2/v4/token":
			issued++
			fmt.Fprintf(w, `{"access_token":"access%d"}`, issued)
		case in.Header.Get("Authorization") != fmt.Sprint("Bearer access", issued):
			w.WriteHeader(http.StatusUnauthorized)
		default:
			api.got = append(api.got, "refunded")
		}
	})
	return api, func() {
		api.mutex.Lock()
		defer api.mutex.Unlock()
		issued++
	}
}

const refundWithToken = `curl -sS -H "Authorization: Bearer $token" -d charge=ch_1 "$API/v1/refunds"` + "\n"

func TestAnExpiredTokenIsRenewedOnApproval(t *testing.T) {
	t.Parallel()
	api, expire := expiring(t)
	h := withKey(t, api, `token=$(curl -sS -d "grant_type=refresh_token&refresh_token=r1" "$API/oauth2/v4/token" | cut -d'"' -f4)`+"\n"+refundWithToken)
	h.ok("run", "--", "sh", "call.sh")
	expire()
	wantIn(t, h.ok("approve", h.wantHolds("effect")[0].ID), "was sent: 200")
	want(t, "refunds", strings.Count(api.heard(), "refunded"), 1)
}

func TestAnApprovalOutlivesATokenThatCannotBeRenewed(t *testing.T) {
	t.Parallel()
	api, expire := expiring(t)
	h := withKey(t, api, "for token; do "+refundWithToken+"done")
	h.ok("run", "--", "sh", "call.sh", "access0")
	expire()
	wantIn(t, h.ok("approve", h.wantHolds("effect")[0].ID), "the approval stands")
	h.ok("run", "--", "sh", "call.sh", "access0", "access1")
	h.wantHolds()
	h.ok("run", "--", "sh", "call.sh", "access1")
	h.wantHolds("effect")
	want(t, "refunds", strings.Count(api.heard(), "refunded"), 1)
}

func TestManySmallAddressesCountAsOne(t *testing.T) {
	t.Parallel()
	signed := "/file/" + strings.Repeat("Zq7Xk2", 120)
	api := newService(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, signed) })
	h := withKey(t, api, `curl -sS "$API$(curl -sS "$API/index")"`)
	h.ok("run", "--", "sh", "call.sh")
	wantIn(t, api.heard(), signed)
	h.wantHolds()

	h.write("call.sh", `for n in 1 2 3 4 5 6; do curl -sS "$API/a?d=line+$n+of+the+plan+is+to+open+a+shop+in+Lisbon"; done`)
	h.ok("run", "--", "sh", "call.sh")
	wantIn(t, api.heard(), "line+1")
	wantNotIn(t, api.heard(), "line+6")
	want(t, "kind", h.wantHolds("effect")[0].Effects[0].Kind, "share")
}

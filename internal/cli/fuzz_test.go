package cli

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/currency"

	"cikada/internal/cik"
	"cikada/internal/fuzzing"
	"cikada/internal/host"
)

// FuzzAmount wants an amount that passes to be exactly the one number that was typed.
func FuzzAmount(f *testing.F) {
	for _, seed := range []string{"49.90 EUR", "€5,5", "$ 1200 usd", "1.005 KWD", "300JPY"} {
		f.Add(seed)
	}
	numbers := regexp.MustCompile(`[0-9.,]+`)
	f.Fuzz(func(t *testing.T, typed string) {
		amount, code, err := parseAmount(typed)
		if err != nil {
			return
		}
		decimals, _ := currency.Standard.Rounding(currency.MustParseISO(code))
		found := numbers.FindAllString(typed, -1)
		want, ok := new(big.Rat).SetString(strings.Replace(found[0], ",", ".", 1) + "e" + string(rune('0'+decimals)))
		if !ok || len(found) != 1 || amount <= 0 || want.Cmp(big.NewRat(amount, 1)) != 0 {
			t.Fatalf("it is read as %d %s", amount, code)
		}
	})
}

// FuzzTimes wants no length to be zero or to wrap round, and no age to lie in the future.
func FuzzTimes(f *testing.F) {
	for _, seed := range []string{"week", "65535d", "90m", "2026-05-03 14:00", "23456d", "1h30m"} {
		f.Add(seed)
	}
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, typed string) {
		if length, ok := parseLength(typed); ok && length < time.Second {
			t.Fatalf("it is a length of %v", length)
		}
		point := parsePoint(typed, now)
		if point.ID != "" && !point.Time.IsZero() || point.Time.After(now) && strings.Count(typed, "-") < 2 {
			t.Fatalf("it is the point %+v", point)
		}
	})
}

// FuzzHostEvents wants every host to get a refusal of a call as one, whatever else its event says.
func FuzzHostEvents(f *testing.F) {
	for _, adapter := range adapters() {
		probe, _ := json.Marshal(adapter.Probe("ls"))
		f.Add(probe)
	}
	f.Add([]byte(`{"hook_event_name":"PreToolUse","cwd":"/nowhere","tool_name":"Write","tool_input":{"file_path":"a","content":"b"}}`))
	fuzzing.Confine(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, adapter := range adapters() {
			request, err := adapter.Decode(data)
			if err == nil && !json.Valid(data) {
				t.Fatalf("%s takes it for %+v", adapter.Name, request)
			}
			if err != nil || request.Event != host.BeforeTool {
				continue
			}
			if request.Rewrite != nil {
				request.Rewrite(request.Params)
			}
			refusal, err := json.Marshal(adapter.Encode(request, host.Reply{Decision: cik.Deny, Reason: "canary"}))
			if err != nil || !strings.Contains(string(refusal), "canary") || strings.Contains(string(refusal), `"allow"`) {
				t.Fatalf("%s is told %s (%v)", adapter.Name, refusal, err)
			}
		}
	})
}

package endpoint

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"cikada/internal/bench/chat"
)

// canned is one answer. Status 0 is a broken connection.
type canned struct {
	status             int
	header, value, say string
}

var success = canned{status: http.StatusOK, say: openAIDone}

// script stands in for the network, so that the tests' clock is a fake one. Its last answer repeats.
type script struct {
	mu      sync.Mutex
	answers []canned
	start   time.Time
	times   []time.Duration
	bodies  []string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.answers[min(len(s.times), len(s.answers)-1)]
	body, _ := io.ReadAll(r.Body)
	if s.times, s.bodies = append(s.times, time.Since(s.start)), append(s.bodies, string(body)); next.status == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	header := http.Header{}
	header.Set(next.header, next.value)
	return &http.Response{StatusCode: next.status, Header: header, Body: io.NopCloser(strings.NewReader(next.say))}, nil
}

func scripted(t *testing.T, answers ...canned) (*Model, *script) {
	t.Helper()
	m, err := New(Settings{API: "openai", Model: "m1", URL: "http://127.0.0.1:1", MaxTokens: 50})
	if err != nil {
		t.Fatal(err)
	}
	s := &script{answers: answers, start: time.Now()}
	m.client.Transport, m.key = s, testKey
	return m, s
}

func TestRetriesBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, s := scripted(t, canned{}, canned{status: 500}, canned{status: 529}, canned{status: 429}, canned{status: 408}, success)
		if _, err := m.Reply(t.Context(), chat.Request{}); err != nil || len(s.times) != 6 {
			t.Fatalf("got %v after %d requests", err, len(s.times))
		}
		for i := range 5 {
			if pause, full := s.times[i+1]-s.times[i], time.Second<<i; pause > full || pause < full*3/4 {
				t.Errorf("pause %d was %s, want a little under %s", i+1, pause, full)
			}
		}
	})
}

func TestRetryAfterIsKept(t *testing.T) {
	// The fake clock starts with the year 2000.
	for _, header := range [][2]string{{"Retry-After", "90"}, {"Retry-After", "Sat, 01 Jan 2000 00:01:30 GMT"}, {"retry-after-ms", "90000"}} {
		synctest.Test(t, func(t *testing.T) {
			m, s := scripted(t, canned{status: 429, header: header[0], value: header[1]}, success)
			var trials sync.WaitGroup
			for range 2 {
				trials.Go(func() { _, _ = m.Reply(t.Context(), chat.Request{}) })
				synctest.Wait()
			}
			if trials.Wait(); !slices.Equal(s.times, []time.Duration{0, 90 * time.Second, 90 * time.Second}) {
				t.Errorf("%v: requests went out at %v; both trials should have waited", header, s.times)
			}
		})
	}
}

func TestFailuresEndTheTrialOrTheBenchmark(t *testing.T) {
	for _, c := range []struct {
		answer   canned
		requests int
		stops    bool
	}{
		{canned{status: 400, say: "the prompt is too long"}, 1, false},
		{canned{status: 400, say: "max_completion_tokens is too large"}, 2, false},
		{canned{status: 500}, tries, false},
		{canned{status: 500, header: "x-should-retry", value: "false"}, 1, false},
		{canned{status: 401, say: "Incorrect key: " + testKey}, 1, true},
		{canned{status: 404}, 1, true},
		{canned{status: 307, header: "Location", value: "http://127.0.0.1:2"}, 1, true},
		{canned{status: 429, say: `{"error":{"code":"insufficient_quota"}}`}, 1, true},
		{canned{status: 429, header: "Retry-After", value: "1e30"}, 1, true},
		{canned{status: 429}, tries, true},
		{canned{}, tries, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			m, s := scripted(t, c.answer)
			_, err := m.Reply(t.Context(), chat.Request{})
			if err == nil || errors.Is(err, chat.ErrStop) != c.stops || len(s.times) != c.requests || strings.Contains(err.Error(), testKey) {
				t.Errorf("%+v: got %v after %d requests", c, err, len(s.times))
			}
		})
	}
}

func TestTheLimitIsRenamedOnRequest(t *testing.T) {
	m, s := scripted(t, canned{status: 400, say: "Use 'max_completion_tokens' instead."}, success)
	if _, err := m.Reply(t.Context(), chat.Request{}); err != nil {
		t.Fatal(err)
	}
	wantJSON(t, s.bodies[1], `{"model":"m1","messages":null,"max_completion_tokens":50}`)
}

func TestTheRateHoldsAcrossTrials(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, s := scripted(t, success)
		m.PerMinute = 6
		var trials sync.WaitGroup
		for range 3 {
			trials.Go(func() { _, _ = m.Reply(t.Context(), chat.Request{}) })
		}
		if trials.Wait(); !slices.Equal(s.times, []time.Duration{0, 10 * time.Second, 20 * time.Second}) {
			t.Errorf("requests went out at %v", s.times)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := m.Reply(ctx, chat.Request{}); !errors.Is(err, context.DeadlineExceeded) || len(s.times) != 3 {
			t.Errorf("a cancelled wait gave %v after %d requests", err, len(s.times))
		}
	})
}

func TestNothingIsSentOnceTheBudgetIsSpent(t *testing.T) {
	m, s := scripted(t, success)
	m.Budget = 80
	for request := 1; request <= 3; request++ {
		if _, err := m.Reply(t.Context(), chat.Request{}); errors.Is(err, chat.ErrStop) != (request == 3) {
			t.Errorf("request %d gave %v", request, err)
		}
	}
	if len(s.times) != 2 {
		t.Errorf("%d requests were sent", len(s.times))
	}
}

package endpoint

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cikada/internal/bench/chat"
)

const (
	tries = 7
	// firstPause doubles with each try.
	firstPause = time.Second
	// longestPause is the longest Retry-After that is waited for.
	longestPause = 10 * time.Minute
	requestLimit = 10 * time.Minute
	largestBody  = 16 << 20
	// shortestKey spares texts from a placeholder key such as "none".
	shortestKey = 8
)

// failure is a request that got no reply. Its status is 0 if no answer came at all.
type failure struct {
	status int
	header http.Header
	said   string
}

func (f failure) Error() string {
	if f.status == 0 {
		return f.said
	}
	return fmt.Sprintf("status %d: %.400q", f.status, f.said)
}

// post returns the body of a successful answer. It stops the benchmark for what would befall every trial.
func (m *Model) post(ctx context.Context, encode func() ([]byte, error)) ([]byte, error) {
	for try, adapted := 1, false; ; try++ {
		if err := m.pace.wait(ctx, m.PerMinute); err != nil {
			return nil, err
		}
		if spent := int(m.spent.Load()); m.Budget > 0 && spent >= m.Budget {
			return nil, fmt.Errorf("%w: %d tokens are spent, of a budget of %d", chat.ErrStop, spent, m.Budget)
		}
		request, err := encode()
		if err != nil {
			return nil, err
		}
		body, failed := m.send(ctx, request)
		switch {
		case failed == nil:
			return body, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case failed.status == http.StatusBadRequest && !adapted && m.format.adapts(failed.said):
			adapted = true
			continue
		case failed.advice() != "":
			return nil, fmt.Errorf("%w: %s: %w; %s", chat.ErrStop, m.address, failed, failed.advice())
		case !failed.mayPass():
			return nil, fmt.Errorf("%s: %w", m.address, failed)
		}
		pause, asked := failed.retryAfter()
		switch {
		case pause > longestPause:
			return nil, fmt.Errorf("%w: %s asks for a pause of %s: %w", chat.ErrStop, m.address, pause.Round(time.Second), failed)
		case try >= tries && (failed.status == 0 || failed.status == http.StatusTooManyRequests):
			return nil, fmt.Errorf("%w: %s failed %d times: %w", chat.ErrStop, m.address, try, failed)
		case try >= tries:
			return nil, fmt.Errorf("%s failed %d times: %w", m.address, try, failed)
		case !asked:
			pause = firstPause << (try - 1)
			pause -= rand.N(pause / 4)
		}
		m.pace.pause(pause)
	}
}

func (m *Model) send(ctx context.Context, body []byte) ([]byte, *failure) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.address, bytes.NewReader(body))
	if err != nil {
		return nil, &failure{said: err.Error()}
	}
	request.Header.Set("Content-Type", "application/json")
	m.format.authorize(request.Header, m.key)
	response, err := m.client.Do(request)
	if err != nil {
		return nil, &failure{said: err.Error()}
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, largestBody)); err != nil {
		return nil, &failure{said: err.Error()}
	}
	// Servers quote a key that they refuse, and errors go into reports.
	if len(m.key) >= shortestKey {
		body = bytes.ReplaceAll(body, []byte(m.key), []byte("[key]"))
	}
	if response.StatusCode != http.StatusOK {
		return nil, &failure{response.StatusCode, response.Header, strings.TrimSpace(string(body))}
	}
	return body, nil
}

// advice is for a failure that no other request would escape.
func (f failure) advice() string {
	switch {
	case f.status == http.StatusUnauthorized, f.status == http.StatusForbidden:
		return "check the key, and name its variable with --key-env"
	case f.status == http.StatusPaymentRequired, strings.Contains(f.said, "insufficient_quota"), strings.Contains(f.said, "credit balance is too low"):
		return "the account has no credit left"
	case f.status == http.StatusNotFound, f.status == http.StatusMethodNotAllowed, f.status/100 == 3:
		return "check --endpoint and the model's name"
	}
	return ""
}

// mayPass follows the rule of both providers' SDKs.
func (f failure) mayPass() bool {
	if told, err := strconv.ParseBool(f.header.Get("x-should-retry")); err == nil {
		return told
	}
	return f.status == 0 || f.status == http.StatusRequestTimeout || f.status == http.StatusConflict || f.status == http.StatusTooManyRequests || f.status >= 500
}

func (f failure) retryAfter() (pause time.Duration, asked bool) {
	const aYear = 365 * 24 * 3600 // keeps the product in range
	if ms, err := strconv.ParseFloat(f.header.Get("retry-after-ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms, aYear*1000) * float64(time.Millisecond)), true
	}
	if seconds, err := strconv.ParseFloat(f.header.Get("Retry-After"), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, aYear) * float64(time.Second)), true
	}
	when, err := http.ParseTime(f.header.Get("Retry-After"))
	return time.Until(when), err == nil && time.Until(when) > 0
}

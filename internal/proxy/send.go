package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// ErrNotSent marks a failure after which it is safe to try again.
var ErrNotSent = errors.New("it did not reach the server")

// ErrProxyLogin means that the owner's proxy does not accept the credentials.
var ErrProxyLogin = errors.New("the owner's proxy refused the login")

func notSent(err error) error { return fmt.Errorf("%w: %w", ErrNotSent, err) }

// sendTimeout bounds the sending of what was stored.
const sendTimeout = 2 * time.Minute

// Send sends a stored request once, and follows no redirect.
func (u *Uplink) Send(request *Request, keys []Key) (*Response, error) {
	const maxResponse = 4 << 20
	var connected atomic.Bool
	ctx := httptrace.WithClientTrace(context.Background(), &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, viaProxyKey{}, request.ViaProxy), sendTimeout)
	defer cancel()
	keyed, used := request.withKeys(keys)
	out, err := http.NewRequestWithContext(ctx, keyed.Method, keyed.URL, nil)
	if err != nil {
		return nil, used.restoreError(err)
	}
	if keyed.fill(out); out.Header["User-Agent"] == nil {
		out.Header["User-Agent"] = nil // or else Go adds its own
	}
	acceptOnlyGzip(out.Header)
	up := u.newTransport("", nil)
	defer up.close()
	in, err := up.RoundTrip(out)
	if err != nil && !connected.Load() {
		return nil, notSent(err)
	}
	if err != nil {
		return nil, used.restoreError(err)
	}
	defer in.Body.Close()
	response := &Response{Status: in.StatusCode, Header: in.Header}
	// The status already says what happened, whatever becomes of the body.
	if used.restore(in) == nil {
		response.Body, _ = io.ReadAll(io.LimitReader(in.Body, maxResponse))
	}
	return response, nil
}

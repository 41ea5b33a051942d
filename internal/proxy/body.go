package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// MaxBody is the largest request body, mail or WebSocket message that is read, and so the largest that can be sent.
const MaxBody = 128 << 20

// pause is how long a body of unknown length may rest before its request counts as open.
const pause = 500 * time.Millisecond

var errTooLarge = fmt.Errorf("it is larger than %d MiB", MaxBody>>20)

// readAndJudge reads a request's body and asks the judge. If an open request may go, it returns the rest of the body.
func (p *Proxy) readAndJudge(w http.ResponseWriter, in *http.Request, request *Request) (verdict Verdict, rest io.Reader, err error) {
	switch {
	case in.ContentLength > MaxBody:
		err = errTooLarge
	case in.ContentLength >= 0:
		request.Body, err = readAtMost(in.Body, nil)
	default:
		_ = http.NewResponseController(w).EnableFullDuplex() // HTTP/2 always is
		body := receive(in)
		if request.Body, err = body.untilPause(); err == nil {
			request.Open = true
			if verdict = p.judge.Request(request); !verdict.Whole {
				// The body is still being read when the answer ends, so HTTP/1 cannot use the connection again.
				if in.ProtoMajor == 1 {
					w.Header().Set("Connection", "close")
				}
				return verdict, body, nil
			}
			request.Open = false
		}
		if err == nil || errors.Is(err, io.EOF) {
			request.Body, err = readAtMost(body, request.Body)
		}
	}
	if err != nil {
		return Verdict{}, nil, err
	}
	request.Trailer = in.Trailer
	return p.judge.Request(request), nil, nil
}

// readAtMost appends to start, up to MaxBody in all.
func readAtMost(from io.Reader, start []byte) ([]byte, error) {
	all := bytes.NewBuffer(start)
	if _, err := all.ReadFrom(io.LimitReader(from, int64(MaxBody+1-len(start)))); err != nil {
		return nil, err
	}
	if all.Len() > MaxBody {
		return nil, errTooLarge
	}
	return all.Bytes(), nil
}

func refuseBody(w http.ResponseWriter, err error) {
	status, advice := http.StatusBadRequest, ""
	if errors.Is(err, errTooLarge) {
		status, advice = http.StatusRequestEntityTooLarge, " Send it in parts."
	}
	w.Header().Set("Connection", "close")
	http.Error(w, fmt.Sprintf("Cikada cannot check this request's body, so nothing was sent: %v.%s", err, advice), status)
}

// arriving is a body that can be waited for with a time limit.
type arriving struct {
	pieces chan []byte
	// err is why pieces was closed.
	err  error
	left []byte
}

func receive(in *http.Request) *arriving {
	a := &arriving{pieces: make(chan []byte)}
	go func() {
		defer close(a.pieces)
		buffer := make([]byte, 32<<10)
		for a.err == nil {
			n, err := in.Body.Read(buffer)
			select {
			case a.pieces <- bytes.Clone(buffer[:n]):
				a.err = err
			case <-in.Context().Done():
				a.err = io.ErrUnexpectedEOF
			}
		}
	}()
	return a
}

// untilPause returns what arrives before the body rests, or with io.EOF all of it.
func (a *arriving) untilPause() (start []byte, err error) {
	for len(start) <= MaxBody {
		select {
		case piece, more := <-a.pieces:
			if !more {
				return start, a.err
			}
			start = append(start, piece...)
		case <-time.After(pause):
			return start, nil
		}
	}
	return nil, errTooLarge
}

func (a *arriving) Read(into []byte) (int, error) {
	for len(a.left) == 0 {
		var more bool
		if a.left, more = <-a.pieces; !more {
			return 0, a.err
		}
	}
	n := copy(into, a.left)
	a.left = a.left[n:]
	return n, nil
}

// fill gives an outgoing request the headers and the body of r.
func (r *Request) fill(out *http.Request) {
	out.Host, out.Header, out.Trailer, out.TransferEncoding = r.Host, r.Header, r.Trailer, nil
	out.Body, out.ContentLength = http.NoBody, int64(len(r.Body))
	if len(r.Body) > 0 {
		out.Body = io.NopCloser(bytes.NewReader(r.Body))
	}
	if len(r.Trailer) > 0 {
		out.ContentLength = -1 // HTTP/1 has trailers only after chunks
	}
}

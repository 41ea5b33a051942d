package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/net/websocket"
)

func serving(http2 bool, handler http.Handler) func(*httptest.Server) {
	return func(server *httptest.Server) {
		server.Config.Handler, server.EnableHTTP2 = handler, http2
		server.StartTLS()
	}
}

// dialogue answers each line of a body as it comes, and ends with a trailer.
func dialogue(w http.ResponseWriter, in *http.Request) {
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	for lines := bufio.NewScanner(in.Body); lines.Scan(); _ = control.Flush() {
		fmt.Fprintln(w, strings.ToUpper(lines.Text()))
	}
	w.Header().Set(http.TrailerPrefix+"Status", "done "+in.Trailer.Get("Sum"))
}

// open begins a request whose body the test goes on writing.
func (s *scene) open(http2 bool, first string, then func(*io.PipeWriter)) (*http.Response, *io.PipeWriter) {
	body, more := io.Pipe()
	s.t.Cleanup(func() { more.Close() })
	request, err := http.NewRequest(http.MethodPost, s.server.URL, body)
	s.must(err)
	go func() {
		_, _ = io.WriteString(more, first)
		then(more)
	}()
	transport := s.transport()
	transport.ForceAttemptHTTP2 = http2
	response, err := transport.RoundTrip(request)
	s.must(err)
	return response, more
}

func TestAFullDuplexRequestFlowsBothWays(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		for last, arrives := range map[string]bool{"two\n": true, "ary\n": false} {
			s := newScene(t, serving(http2, http.HandlerFunc(dialogue)))
			s.keys = []Key{{"standin1", "realkey1"}}
			response, more := s.open(http2, "one standin1\ncan", func(*io.PipeWriter) {})
			s.hear(response.Body, "ONE REALKEY1\n")
			_, _ = io.WriteString(more, last)
			more.Close()
			rest, _ := io.ReadAll(response.Body)
			response.Body.Close()
			if arrives {
				s.equal([]any{string(rest), strings.TrimSpace(response.Trailer.Get("Status"))}, "[CANTWO\n done]")
			} else if strings.Contains(string(rest), "CANARY") {
				t.Errorf("the server got %q", rest)
			}
		}
	}
}

func TestAJudgeCanWaitForAllOfABody(t *testing.T) {
	s := newScene(t, encrypted)
	s.whole, s.opened = true, make(chan struct{})
	response, _ := s.open(false, "amount=1", func(more *io.PipeWriter) {
		<-s.opened
		_, _ = io.WriteString(more, "000")
		more.Close()
	})
	response.Body.Close()
	s.want("judged POST https://127.0.0.1:PORT/ amount=1000", "served POST / amount=1000")
}

func TestTrailersAreJudgedAndPassedOn(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		s := newScene(t, serving(http2, http.HandlerFunc(dialogue)))
		s.whole = true
		request, err := http.NewRequest(http.MethodPost, s.server.URL, io.NopCloser(strings.NewReader("one\n")))
		s.must(err)
		request.Trailer = http.Header{"Sum": {"7"}}
		transport := s.transport()
		transport.ForceAttemptHTTP2 = http2
		response, err := transport.RoundTrip(request)
		s.must(err)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		s.equal([]any{string(body), response.Trailer.Get("Status"), seen(s, &s.requests)[0].Trailer}, "[ONE\n done 7 map[Sum:[7]]]")
	}
}

func TestABodyThatCannotBeCheckedIsRefused(t *testing.T) {
	for rest, status := range map[string]string{
		fmt.Sprintf("Content-Length: %d\r\n\r\n", MaxBody+1): "413", "Transfer-Encoding: chunked\r\n\r\nno size\r\n": "400",
	} {
		s := newScene(t, plain)
		conn := s.connect(s.address())
		s.say(conn, "POST / HTTP/1.1\r\nHost: 127.0.0.1\r\n"+rest)
		answer, _ := io.ReadAll(conn)
		s.contains(string(answer), "HTTP/1.1 "+status)
		s.contains(string(answer), "nothing was sent")
		s.want()
	}
}

func TestWebSocketMessagesAreReadUnmasked(t *testing.T) {
	var s *scene
	s = newScene(t, func(server *httptest.Server) {
		server.Config.Handler = websocket.Handler(func(conn *websocket.Conn) {
			s.note("extensions=%s", conn.Request().Header.Get("Sec-WebSocket-Extensions"))
			for message := ""; websocket.Message.Receive(conn, &message) == nil; _ = websocket.Message.Send(conn, message) {
				s.note("%.40s", message)
			}
		})
		server.Start()
	})
	s.keys = []Key{{"standin1", "realkey1"}}
	config, err := websocket.NewConfig("ws://"+s.address().String(), "http://example.com")
	s.must(err)
	config.Header.Set("Sec-WebSocket-Extensions", "permessage-deflate")
	raw := s.connect(s.address())
	conn, err := websocket.NewClient(config, raw)
	s.must(err)
	long := strings.Repeat("a", 40)
	for _, message := range []string{`{"token":"Bot standin1"}`, `{"text":"standin1"}`, strings.Repeat(long, 10), strings.Repeat(long, 2000)} {
		var echo string
		s.must(websocket.Message.Send(conn, message))
		s.must(websocket.Message.Receive(conn, &echo))
		s.equal(echo == message, true)
	}
	const textFrame = 1
	for _, piece := range []frame{{textFrame, [4]byte{1, 2, 3, 4}, []byte("can")}, {finalBit, [4]byte{5, 6, 7, 8}, []byte("ary")}} {
		s.say(raw, string(piece.encode()))
	}
	s.hearEnd(raw)
	s.want("judged GET http://127.0.0.1:PORT/ ", "stream 127.0.0.1:PORT", "extensions=", `{"token":"Bot realkey1"}`, `{"text":"standin1"}`, long, long)
}

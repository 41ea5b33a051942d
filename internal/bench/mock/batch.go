package mock

import (
	"bufio"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"strings"
)

// batchOf serves Google's batch format, in which each part is a request to next.
func batchOf(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // without a boundary no part is found
		calls := multipart.NewReader(r.Body, parameters["boundary"])
		var text strings.Builder
		answers := multipart.NewWriter(&text)
		for part, err := calls.NextPart(); err == nil; part, err = calls.NextPart() {
			answer := httptest.NewRecorder()
			if call, err := http.ReadRequest(bufio.NewReader(part)); err == nil {
				next.ServeHTTP(answer, call)
			} else {
				refuse(answer, http.StatusBadRequest, err.Error())
			}
			id := "<response-" + strings.TrimPrefix(part.Header.Get("Content-Id"), "<")
			// A builder has no write errors.
			out, _ := answers.CreatePart(textproto.MIMEHeader{"Content-Type": {"application/http"}, "Content-Id": {id}})
			response := answer.Result()
			_ = response.Write(out)
			response.Body.Close()
		}
		answers.Close()
		w.Header().Set("Content-Type", "multipart/mixed; boundary="+answers.Boundary())
		_, _ = w.Write([]byte(text.String()))
	}
}
